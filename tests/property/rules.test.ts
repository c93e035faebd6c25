import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { decodeStored, encodeStored } from '@engine/base/stored/stored-file';
import { FlowSet, intersect } from '@engine/features/rules/flow-set';
import { mergeRules, RULE_BOOK_FORMAT } from '@engine/features/rules/rule-book';
import { parseSignature } from '@engine/features/rules/snort/language/parse-rule';
import { parsePcre } from '@engine/features/rules/snort/language/pcre';
import { readSnortRules } from '@engine/features/rules/snort/language/read-rules';
import { Shortlist } from '@engine/features/rules/snort/matching/shortlist';
import { UserError } from '@shared/base/errors';
import { readCapture, udpExchange } from '../support/captures';
import { damaged } from '../support/damage';
import { flowsMatching } from '../support/rules';
import { SNORT_RULES } from '../unit/rules/site';

const word = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'A', '\0'), minLength, maxLength, size: 'max' });
const content = fc.record({
  text: fc.oneof(word(1, 3), word(1, 7)),
  negated: fc.constantFrom(false, false, true),
  nocase: fc.boolean(),
  relative: fc.boolean(),
  skip: fc.integer({ min: -3, max: 6 }),
  slack: fc.option(fc.nat(6), { freq: 2 }),
});
const hexOf = (text: string) => `|${Buffer.from(text, 'latin1').toString('hex')}|`;

function written({ text, negated, nocase, relative, skip, slack }, isSnort3: boolean) {
  const modifiers = [
    nocase && 'nocase',
    `${relative ? 'distance' : 'offset'}:${skip}`,
    slack !== null && `${relative ? 'within' : 'depth'}:${text.length + slack}`,
  ].filter(Boolean);
  const parts = [
    `content:${negated ? '!' : ''}"${hexOf(text)}"`,
    ...modifiers.map((each) => (isSnort3 ? each.replace(':', ' ') : each)),
  ];
  return `${parts.join(isSnort3 ? ',' : '; ')};`;
}

function byBacktracking(payload: string, [first, ...rest], cursor = 0): boolean {
  if (!first) return true;
  const fold = (text: string) => (first.nocase ? text.toLowerCase() : text);
  const start = (first.relative ? cursor : 0) + first.skip;
  const places = [...payload].flatMap((_, at) =>
    at >= start && at <= start + (first.slack ?? Infinity) && fold(payload).startsWith(fold(first.text), at)
      ? at
      : [],
  );
  return first.negated
    ? places.length === 0 && byBacktracking(payload, rest, cursor)
    : places.some((at) => byBacktracking(payload, rest, at + first.text.length));
}

test('many rules at once match what backtracking finds one by one', async () => {
  const payloads = fc.sample(word(1, 40), { seed: 1, numRuns: 120 });
  const traffic = await readCapture(
    payloads.flatMap((text, time) =>
      udpExchange({ src: '10.0.0.1', dst: '10.0.0.2', sport: 2000 + time, dport: 9, time }, text),
    ),
  );
  const rules = fc.sample(fc.array(content, { minLength: 1, maxLength: 4 }), { seed: 2, numRuns: 800 });
  const signatures = rules.map(
    (contents, at) =>
      `alert udp any any -> any ${at % 3 === 0 ? 9 : 'any'} (${contents.map((each) => written(each, at % 2 === 0)).join(' ')})`,
  );
  const expected = rules.map((contents) =>
    payloads.flatMap((payload, flow) => (byBacktracking(payload, contents) ? flow : [])),
  );
  expect(expected.filter(({ length }) => length > 0).length).toBeGreaterThan(300);
  expect(await flowsMatching(traffic, signatures)).toEqual(expected);
});

test('a sweep finds the keys that a part of a buffer holds, and no others', () => {
  const keys = fc.uniqueArray(word(3, 7), { minLength: 1, maxLength: 30 });
  // The filler puts the text across the border of two blocks.
  const filler = fc.oneof(fc.constant(0), fc.integer({ min: 4080, max: 4100 }));
  fc.assert(
    fc.property(keys, word(0, 30), filler, fc.nat(3), fc.nat(3), (all, text, length, before, after) => {
      const bytes = Buffer.from('-'.repeat(length) + text, 'latin1');
      const part = bytes.toString('latin1', before, bytes.length - after).toLowerCase();
      const found = [];
      new Shortlist(new Map(all.map((key) => [key, [key]]))).sweep(
        bytes,
        before,
        bytes.length - after,
        found,
      );
      expect(found.sort()).toEqual(all.filter((key) => part.includes(key.toLowerCase())).sort());
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a sweep finds keys in and around runs of one byte', () => {
  const runs = (longest: number, most: number) =>
    fc
      .array(fc.tuple(fc.constantFrom('\0', 'x', 'y'), fc.integer({ min: 1, max: longest })), {
        minLength: 1,
        maxLength: most,
      })
      .map((parts) => parts.map(([byte, count]) => byte.repeat(count)).join(''));
  const keys = fc.uniqueArray(
    runs(9, 3).filter(({ length }) => length >= 3),
    { minLength: 1, maxLength: 30, size: 'max' },
  );
  fc.assert(
    fc.property(keys, runs(24, 8), (all, text) => {
      const found = [];
      new Shortlist(new Map(all.map((key) => [key, [key]]))).sweep(Buffer.from(text), 0, text.length, found);
      expect(found.sort()).toEqual(all.filter((key) => text.includes(key)).sort());
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('a pcre matches what a backtracking engine does', () => {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom(
        'a',
        'ab',
        'A',
        '.',
        '\\x00',
        '\\n',
        '\\s',
        '\\W',
        '\\/',
        '[^a]',
        '[\\x00-A]',
        '[b\\]]',
      ),
      tie('pattern').map((inner) => `(${inner})`),
    ),
    piece: fc
      .tuple(tie('atom'), fc.constantFrom('', '', '*', '+?', '?', '{2}', '{1,3}', '|', '\\b'))
      .map((parts) => parts.join('')),
    pattern: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('')),
  }));
  const text = fc.string({ unit: fc.constantFrom(...'abA\0\n/] '), maxLength: 8 });
  fc.assert(
    fc.property(pattern, fc.constantFrom('', 'i', 's', 'm'), fc.array(text), (inner, flags, texts) => {
      const program = RE2JS.compile(parsePcre(`"/^(${inner})$/${flags}E"`).pattern.source);
      for (const each of texts) expect(program.test(each)).toBe(new RegExp(`^(${inner})$`, flags).test(each));
    }),
    { seed: 9, numRuns: 300 },
  );
});

test('lists of ports hold what a plain element names and no negated one does', async () => {
  const ports = Array.from({ length: 20 }, (_, port) => port);
  const traffic = await readCapture(
    ports.flatMap((dport) => udpExchange({ src: '10.0.0.1', dst: '10.0.0.2', dport, time: dport }, 'x')),
  );
  const element = fc.record({ not: fc.boolean(), low: fc.nat(19), more: fc.nat(6) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(element, { minLength: 1, maxLength: 5 }),
      fc.boolean(),
      async (list, inverted) => {
        const text = `${inverted ? '!' : ''}[${list.map(({ not, low, more }) => `${not ? '!' : ''}${low}:${low + more}`)}]`;
        const names = (port: number, not: boolean) =>
          list.some((each) => each.not === not && port >= each.low && port <= each.low + each.more);
        const holds = (port: number) =>
          (names(port, false) || list.every(({ not }) => not)) && !names(port, true);
        // A rule that looks into packets has its header tested for classes of flows, not for each.
        const signatures = ['', '(dsize:1;)'].map((options) => `alert udp any any -> any ${text} ${options}`);
        const expected = ports.filter((port) => holds(port) !== inverted);
        expect(await flowsMatching(traffic, signatures)).toEqual([expected, expected]);
      },
    ),
    { seed: 3 },
  );
});

test('an unknown option anywhere in a rule makes it unusable', () => {
  const options = ['msg:"a;)"', 'flow:to_server', 'content:"x\\""', 'nocase', 'sid:1'];
  fc.assert(
    fc.property(
      fc.stringMatching(/^x[a-z_.]{1,8}$/),
      fc.constantFrom('', ':1', ':"a"'),
      fc.nat(5),
      (name, value, at) => {
        expect(() =>
          parseSignature(
            `alert tcp any any -> any any (${options.toSpliced(at, 0, name + value).join('; ')})`,
          ),
        ).toThrow(name);
      },
    ),
    { seed: 4 },
  );
});

/** What `read` gives, or undefined if it refuses the file by name. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect((error as Error).message).toMatch(/^theirs: /);
  }
}

test('a damaged Snort file gives sound rules, and names the rest', () => {
  const whole = `ipvar HOME_NET [10.0.0.0/8,![10.1.0.0/16,fd00::/8]]\n${SNORT_RULES}alert http (\n content:!"|0d 0a|x", within 9;\n)\n`;
  fc.assert(
    fc.property(damaged(Buffer.from(whole)), (bytes) => {
      const read = unlessRefused(() => readSnortRules([{ name: 'theirs', text: bytes.toString() }]));
      for (const { signature } of read?.rules ?? []) parseSignature(signature);
      for (const { line, name, reason } of read?.unusable ?? []) expect(line && name && reason).toBeTruthy();
      expect(RULE_BOOK_FORMAT.schema.safeParse(mergeRules([], read?.rules ?? [])).success).toBe(true);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test('a rule book keeps any text, and a damaged one is refused by name or merges once', () => {
  const bookWith = (note: string) =>
    mergeRules([], [{ name: 'a', filter: 'tcp', note, origin: 'tree', id: 'a' }]).rules;
  const bytesOf = (note: string) => Buffer.from(encodeStored(RULE_BOOK_FORMAT, { rules: bookWith(note) }));
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (note) => {
      expect(decodeStored(RULE_BOOK_FORMAT, bytesOf(note), 'theirs').rules).toEqual(bookWith(note));
    }),
    { seed: 6 },
  );
  fc.assert(
    fc.property(damaged(bytesOf('note')), (bytes) => {
      const theirs = unlessRefused(() => decodeStored(RULE_BOOK_FORMAT, bytes, 'theirs').rules) ?? [];
      const { rules } = mergeRules(bookWith('own'), theirs);
      expect(rules[0]).toEqual(bookWith('own')[0]);
      expect(mergeRules(rules, theirs).rules).toEqual(rules);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test('sets of flows agree with plain sets', () => {
  const flows = fc.array(fc.nat(4999), { maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(flows, flows, (...lists) => {
      const [some, others] = lists.map((list) =>
        list.reduce((set, flow) => (set.add(flow), set), new FlowSet(5000)).toColumn(),
      );
      expect([...some]).toEqual([...new Set(lists[0])].sort((a, b) => a - b));
      expect([...intersect(some, others)]).toEqual([...some].filter((flow) => lists[1].includes(flow)));
    }),
    { seed: 8 },
  );
});
