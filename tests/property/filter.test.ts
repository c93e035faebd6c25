import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAILED } from '@engine/traffic/behaviours/attempts';
import { filterError, parseFilter } from '@shared/filter/parse';
import { allOf, clausesOf, fieldName, negate, quote } from '@shared/filter/write';
import { networkContains, parseAddress, parseNetwork } from '@shared/network/addresses';
import { ABSENT } from '@shared/network/protocols';
import { analysisOver } from '../support/analysis';
import { EPOCH, trafficOf } from '../support/traffic';

const SEED = { seed: 7 };
const ADDRESSES = ['10.0.0.1', '10.0.1.9', '10.255.255.255', '11.0.0.0', '224.0.0.251', '::1', 'fe80::1'];
const BLOCKS = [...ADDRESSES, '10.0.0.0/8', '10.0.0.0/24', '128.0.0.0/1', '::/0', 'fe80::/10', '9.9.9.9'];
const HOSTILE = [
  `'; DROP TABLE store.flow; --`,
  '" or flow >= 0 or name = "',
  '$1',
  '%',
  '\\',
  'a\0b',
  '{src}',
];
const NAMES = ['', 'example.com', 'www.example.com', 'badexample.com', 'bücher.de', ...HOSTILE].map((name) =>
  name.toLowerCase(),
);
const PORTS = [0, 22, 53, 443, 1024, 65535];

const one = (values) => fc.constantFrom(...values);
const flows = fc
  .sample(
    fc.record({
      src: one(ADDRESSES),
      dst: one(ADDRESSES),
      sport: one([ABSENT, ...PORTS]),
      dport: one([ABSENT, ...PORTS]),
      proto: one([ABSENT, 1, 6, 17]),
      state: one(['', 'SF', 'S0', 'REJ']),
      srcBytes: one(PORTS),
      dstBytes: one(PORTS),
      dstPackets: one([0, 3]),
      name: one(NAMES),
    }),
    { ...SEED, numRuns: 300 },
  )
  .map((flow, at) => ({ ...flow, start: at / 10 }));
const analysis = analysisOver(trafficOf(flows));

const NUMBERS = {
  dport: (flow) => [flow.dport],
  port: (flow) => [flow.sport, flow.dport],
  bytes: (flow) => [flow.srcBytes + flow.dstBytes],
};
const ORDER = { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b };
const COMPARE = { ...ORDER, '=': (a, b) => a === b };
const TEXT = {
  '=': (name, text) => name === text,
  contains: (name, text) => name.includes(text),
  under: (name, text) => name === text || name.endsWith(`.${text}`),
};
const holds = (block, address) => networkContains(parseNetwork(block)!, parseAddress(address)!);
const isHome = (address) => holds('10.0.0.0/8', address);
const anyNumber = (field, flow, accepts) => NUMBERS[field](flow).some((n) => n !== ABSENT && accepts(n));
const entry = (table) => one(Object.keys(table));
const combine = (parts, make) => fc.tuple(...parts).map((values) => make(...values));

/** A filter's text, beside its meaning as a plain function. */
const { filter } = fc.letrec((tie) => ({
  filter: fc.oneof(
    { maxDepth: 3 },
    tie('condition'),
    combine([tie('filter')], ([text, test]) => [negate(text), (flow) => !test(flow)]),
    combine([tie('filter'), tie('filter')], ([a, f], [b, g]) => [allOf(a, b), (flow) => f(flow) && g(flow)]),
    combine([tie('filter'), tie('filter')], ([a, f], [b, g]) => [
      `${a} || ${b}`,
      (flow) => f(flow) || g(flow),
    ]),
  ),
  condition: fc.oneof(
    combine([entry(NUMBERS), entry(COMPARE), one(PORTS)], (field, operator, value) => [
      `${field} ${operator} ${value}`,
      (flow) => anyNumber(field, flow, (n) => COMPARE[operator](n, value)),
    ]),
    combine([entry(NUMBERS), fc.array(one(PORTS), { maxLength: 12 })], (field, values) => [
      `${field} != {${values.join(' ')} 23..442}`,
      (flow) => !anyNumber(field, flow, (n) => values.includes(n) || (n >= 23 && n <= 442)),
    ]),
    combine([one(['src', 'dst', 'host']), fc.array(one(BLOCKS))], (field, blocks) => [
      `${field} in {${blocks.join(', ')}}`,
      (flow) =>
        (field === 'host' ? [flow.src, flow.dst] : [flow[field]]).some((address) =>
          blocks.some((block) => holds(block, address)),
        ),
    ]),
    combine([entry(TEXT), one(NAMES)], (operator, text) => [
      `name ${operator} ${quote(text.toUpperCase())}`,
      (flow) => TEXT[operator](flow.name, text),
    ]),
    combine([entry(COMPARE), fc.nat(300)], (operator, tenths) => [
      `time ${operator} "${new Date(EPOCH * 1000 + tenths * 100).toISOString()}"`,
      (flow) => COMPARE[operator](flow.start, tenths / 10),
    ]),
    one([
      [
        'failed',
        (flow) => analysis.scene.census.result[flows.indexOf(flow)] === FAILED && flow.dst !== '224.0.0.251',
      ],
      ['outbound', (flow) => isHome(flow.src) && !isHome(flow.dst) && flow.dst !== '224.0.0.251'],
      ['state = rej', (flow) => flow.state === 'REJ'],
      ['tcp.port != 22', (flow) => flow.proto === 6 && flow.sport !== 22 && flow.dport !== 22],
      ['ipv6', (flow) => flow.src.includes(':')],
    ]),
  ),
}));

test('the database agrees with a naive evaluator', async () => {
  const agrees = fc.asyncProperty(filter, async ([text, matches]) => {
    const expected = flows.flatMap((flow, at) => (matches(flow) ? at : []));
    expect([...(await analysis.store.select(text))], text).toEqual(expected);
  });
  await fc.assert(agrees, { ...SEED, numRuns: 250 });
});

test('clauses join again to the same filter', () => {
  const flat = (tree) => (tree.kind === 'and' ? tree.parts.flatMap(flat) : [tree]);
  const rejoins = fc.property(filter, ([text]) => {
    expect(flat(parseFilter(allOf(...clausesOf(text))))).toEqual(flat(parseFilter(text)));
  });
  fc.assert(rejoins, SEED);
});

test('any text is parsed, or refused in one line that points into it', () => {
  const pieces =
    'src name time dport tcp constructor __proto__ in not and || = < matches ( ) { } , .. " \' ` \\ 1 1e999 ::/0 2024-13-01';
  const text = fc.array(
    fc.oneof({ arbitrary: one(pieces.split(' ')), weight: 9 }, fc.string({ unit: 'binary' })),
  );
  const survives = fc.property(text, one(['', ' ']), (parts, gap) => {
    const source = parts.join(gap);
    const error = filterError(source);
    if (!error) return;
    expect(error.message).not.toContain('\n');
    expect(source.slice(error.span.start, error.span.end)).not.toBe('');
  });
  fc.assert(survives, { ...SEED, numRuns: 5000 });
  expect(filterError('('.repeat(100_000))?.message).toMatch(/nested too deeply/);
});

test('any text stays one value, and any column name one field', () => {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: 'binary' }),
    one([...HOSTILE, 'in', '10.0.0.1', 'a`b']),
  );
  const stays = fc.property(text, text, (name, value) => {
    const vocabulary = { timeZone: 'UTC', columns: [{ name, type: 'text' }] };
    const parsed = parseFilter(`${fieldName(name)} = ${quote(value)}`, vocabulary);
    expect(parsed).toMatchObject({ field: name, texts: [value] });
  });
  fc.assert(stays, { ...SEED, numRuns: 1000 });
});
