import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_CASEWORK } from '@shared/case/casework';
import { applyEdit, editBetween } from '@shared/case/merge';

const note = (key, fields = {}) => ({
  kind: 'host' as const,
  key,
  title: key,
  filter: '',
  tags: [],
  note: '',
  ...fields,
});
const work = (...annotations) => ({ ...NO_CASEWORK, annotations });
const merged = (base, ours, theirs, precedence?) =>
  applyEdit(theirs, editBetween(base, ours), precedence).annotations;

test('notes on different things, and different parts of one note, are all kept', () => {
  const base = work(note('a', { tags: ['old'] }));
  const ours = work(note('a', { tags: ['ours'], verdict: 'attack' }), note('b'));
  const theirs = work(note('a', { tags: ['old', 'theirs'], note: 'Seen' }), note('c'));
  expect(merged(base, ours, theirs)).toEqual([
    note('a', { tags: ['theirs', 'ours'], verdict: 'attack', note: 'Seen' }),
    note('c'),
    note('b'),
  ]);
});

test.each([
  ['', 'Ours', 'Theirs', 'Theirs\n\nOurs'],
  ['Seen', 'Seen twice', 'Seen. Isolated.', 'Seen twice. Isolated.'],
  ['', 'Seen', 'Seen twice', 'Seen twice'],
  ['Seen', '', 'Rebuilt', 'Rebuilt'],
])('of %j changed to both %j and %j, no words are lost', (base, ours, theirs, both) => {
  const [a, b, c] = [base, ours, theirs].map((text) => work(note('a', { note: text })));
  expect(merged(a, b, c)[0].note).toBe(both);
});

test('undoing a verdict leaves what another wrote under it', () => {
  const judged = work(note('a', { verdict: 'benign' }));
  const since = work(note('a', { verdict: 'benign', note: 'Theirs' }), note('b'));
  expect(merged(judged, work(), since, 'theirs')).toEqual([note('a', { note: 'Theirs' }), note('b')]);
});

test('an edit alone gives its result, and made twice changes nothing more', () => {
  const entry = fc.record({ key: fc.constantFrom('a', 'b', 'c'), text: fc.string() });
  const works = fc
    .uniqueArray(entry, { selector: ({ key }) => key })
    .map((entries) => work(...entries.map(({ key, text }) => note(key, { note: text }))));
  fc.assert(
    fc.property(works, works, (base, ours) => {
      const once = applyEdit(base, editBetween(base, ours));
      expect(once).toEqual(ours);
      expect(applyEdit(once, editBetween(base, ours))).toBe(once);
    }),
    { seed: 1 },
  );
});
