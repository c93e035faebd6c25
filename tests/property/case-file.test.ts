import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CASE_FORMAT } from '@engine/app/case/case-file';
import { decodeStored, encodeStored } from '@engine/base/stored/stored-file';
import { UserError } from '@shared/base/errors';
import { DEFAULT_SETTINGS, NO_CASEWORK } from '@shared/case/casework';

const caseWith = (note: string) => ({
  id: '3f0c9a52-6f0e-4c55-9d0b-1b2f3a4c5d6e',
  savedAt: 1,
  files: [{ name: 'a.pcap', path: '/a.pcap', bytes: 24, sha256: 'ab' }],
  baselines: [],
  identities: {},
  copies: [],
  settings: { ...DEFAULT_SETTINGS, home: ['10.0.0.0/8'], parameters: { cluster: { k: 12 } } },
  work: {
    ...NO_CASEWORK,
    annotations: [{ kind: 'host' as const, key: '10.0.0.1', title: '', filter: '', tags: [note], note }],
  },
});
const bytesOf = (note) => Buffer.from(encodeStored(CASE_FORMAT, caseWith(note)));

test('a case keeps any text', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (note) => {
      expect(decodeStored(CASE_FORMAT, bytesOf(note), 'a.oddflow')).toEqual(caseWith(note));
    }),
    { seed: 1 },
  );
});

test('a mutated or cut case file opens as a valid case or is refused by name', () => {
  const whole = bytesOf('note');
  fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.nat(255), fc.boolean(), (at, value, cut) => {
      const bytes = cut ? whole.subarray(0, at) : Buffer.from(whole).fill(value, at, at + 1);
      let outcome;
      try {
        outcome = CASE_FORMAT.schema.safeParse(decodeStored(CASE_FORMAT, bytes, 'a.oddflow')).success;
      } catch (error) {
        outcome = error instanceof UserError && error.message.startsWith('a.oddflow: ');
      }
      expect(outcome).toBe(true);
    }),
    { seed: 2, numRuns: 2000 },
  );
});
