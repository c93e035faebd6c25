import { expect, test } from 'vitest';
import { summarised } from '@engine/features/patterns/contrast';
import { analysisOver, findingsOf, withWork } from '../../support/analysis';
import { browsing, times, UNANSWERED } from '../../support/flooded-office';
import { trafficOf } from '../../support/traffic';

const PROBES = times(10_000, (at) => ({
  ...UNANSWERED,
  ...(at % 3 === 0 && { state: 'REJ', dstPackets: 1, dstBytes: 40 }),
  src: '10.0.0.66',
  dst: `10.1.${at >> 8}.${at & 255}`,
  dport: 445,
  start: 4000 + at / 100,
}));
const CALLS = times(12, (at) => ({
  src: '2001:db8::7',
  dst: '2001:db8:9::1',
  dport: 8443,
  start: 5000 + 60 * at,
}));
const STRAY = times(1, () => ({ src: '10.0.0.9', dst: '192.0.2.1', dport: 7, start: 9000 }));

/** The last two of the calls are in no finding. */
function office() {
  const usual = browsing();
  const traffic = trafficOf([...usual, ...PROBES, ...CALLS, ...STRAY]);
  const from = (first, count) => Array.from({ length: count }, (_, at) => usual.length + first + at);
  return analysisOver(
    traffic,
    findingsOf(traffic.flows.count, {
      scan: { flows: from(0, 10_000), bits: 20 },
      beacon: { flows: from(10_000, 10), bits: 30 },
      stray: { flows: from(10_012, 1), bits: 12 },
    }),
  );
}

test('ten thousand probes are one line, and hide no small finding', async () => {
  const { lines, totals, left } = await summarised(office());
  expect(lines).toMatchObject([
    {
      description: '2001:db8::7 → 2001:db8:9::1, TCP port 8443',
      anomalous: 10,
      normal: 2,
      bits: 30,
      classes: [{ place: 1, name: 'beacon', flows: 10 }],
    },
    { description: '10.0.0.66 → 10,000 hosts, TCP port 445', anomalous: 10_000, normal: 0, bits: 20 },
  ]);
  expect(lines[1].filter).toBe(
    'src = 10.0.0.66 and proto = tcp and dport = 445 and internal and src_packets = 1 and src_bytes = 60',
  );
  expect([totals, left]).toEqual([{ anomalous: 10_011, normal: 1202, other: 0 }, 1]);
});

test('the profile of normal traffic goes by service', async () => {
  const { lines } = await summarised(office(), 'normal');
  expect(lines.map(({ description, normal }) => [description, normal])).toEqual([
    ['20 hosts → 7 hosts, TCP port 80', 900],
    ['20 hosts → 10.0.0.2, UDP port 53', 300],
  ]);
});

test('sizes tell the odd flows of a conversation from its usual ones; with no difference there is no line', async () => {
  const linesWith = async (srcBytes) => {
    const traffic = trafficOf(
      times(500, (start) => ({
        src: '10.0.0.1',
        dst: '192.0.2.1',
        start,
        ...(start < 5 && { srcBytes: srcBytes(start) }),
      })),
    );
    return (
      await summarised(
        analysisOver(traffic, findingsOf(500, { upload: { flows: [0, 1, 2, 3, 4], bits: 20 } })),
      )
    ).lines;
  };
  expect(await linesWith((at) => 5e6 + at)).toMatchObject([
    { details: ['src_bytes in {5000000..5000004}'], anomalous: 5, normal: 0 },
  ]);
  expect(await linesWith(() => 900)).toEqual([]);
});

test('summaries follow thresholds, suppressions and the filter', async () => {
  let analysis = office();
  const counts = async (filter = '') =>
    (await summarised(analysis, 'anomalous', { of: 'flagged', filter })).lines.map(
      ({ anomalous, normal }) => [anomalous, normal],
    );
  expect(await counts('state = REJ')).toEqual([[3334, 0]]);
  analysis = await withWork(analysis, {
    suppressions: [{ id: 'a', kind: 'network', value: '10.1.0.0/24', reason: '' }],
  });
  expect(await counts()).toEqual([
    [10, 2],
    [9744, 256],
  ]);
  analysis = await withWork(analysis, { thresholds: { detectors: {}, overall: 25 } });
  expect(await counts()).toEqual([[10, 2]]);
}, 60_000);

test('the top 5% are set against the bottom 30%', async () => {
  const traffic = trafficOf(
    times(100, (start) => ({ src: '10.0.0.1', dst: '192.0.2.1', start, dport: start < 95 ? 443 : 22 })),
  );
  const products = findingsOf(100, {});
  products.findings.flowScores = Float32Array.from({ length: 100 }, (_, flow) => flow);
  const { lines, totals } = await summarised(analysisOver(traffic, products), 'anomalous', {
    of: 'top',
    filter: '',
  });
  expect(totals).toEqual({ anomalous: 5, normal: 30, other: 65 });
  expect(lines).toMatchObject([{ description: '10.0.0.1 → 192.0.2.1, TCP port 22', anomalous: 5, bits: 97 }]);
});
