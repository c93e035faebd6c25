import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mined, summarised } from '@engine/features/patterns/contrast';
import { seededRandom } from '@shared/base/random';
import { allOf } from '@shared/filter/write';
import { analysisOver, findingsOf } from '../support/analysis';
import { datasetOf } from '../support/datasets';
import { trafficOf } from '../support/traffic';

const LABELS = ['normal', 'normal', 'scan', 'flood', 'background'];

/** Rows in a few families, each of which strays from its own values now and then. */
function rowsOf(seed: number, choices: Record<string, unknown[]>) {
  const random = seededRandom(seed);
  const pick = (values) => values[Math.floor(random() * values.length)];
  const columns = Object.entries({ ...choices, label: LABELS });
  const families = LABELS.map((label) => ({
    ...Object.fromEntries(columns.map(([name, values]) => [name, pick(values)])),
    label,
  }));
  return Array.from({ length: 600 }, (_, start) => {
    const family = pick(families);
    return {
      start,
      ...Object.fromEntries(
        columns.map(([name, values]) => [name, random() < 0.15 ? pick(values) : family[name]]),
      ),
    };
  });
}

async function expectFiltersToMatch(traffic, rows, within) {
  const analysis = analysisOver(traffic, findingsOf(rows.length, {}));
  const contrast = { of: 'labels', filter: within } as const;
  const lists = [
    (await summarised(analysis, 'anomalous', contrast)).lines,
    (await summarised(analysis, 'normal', contrast)).lines,
    (await mined(analysis, contrast, { kind: 'associations' })).rules,
  ];
  for (const patterns of lists) {
    expect(patterns.length).toBeGreaterThan(0);
    for (const { filter, anomalous, normal, other } of patterns) {
      const counts = { anomalous: 0, normal: 0, other: 0 };
      for (const flow of await analysis.store.select(allOf(within, filter)))
        counts[{ normal: 'normal', background: 'other' }[rows[flow].label] ?? 'anomalous']++;
      expect({ anomalous, normal, other }, filter).toEqual(counts);
    }
  }
}

const forSeeds = (check) =>
  fc.assert(fc.asyncProperty(fc.noShrink(fc.nat()), fc.constantFrom('', 'flow > 99 or flow < 9'), check), {
    seed: 4,
    numRuns: 3,
  });

test('a pattern’s filter selects exactly the flows that it counts', async () => {
  const hosts = [
    '10.0.0.1',
    '10.0.0.2',
    '10.0.1.1',
    '192.0.2.1',
    '2001:db8::1',
    '2001:db8::2',
    '::1',
    '::2',
    0,
  ];
  await forSeeds((seed, within) => {
    const rows = rowsOf(seed, {
      src: hosts,
      dst: hosts,
      proto: [6, 17, 47, -1],
      dport: [443, 0, 22, -1],
      sport: [53, 40_000, -1],
      icmpType: [-1, -1, 8],
      state: ['SF', 'S0', ''],
      service: ['tls', 'TLS', '', 'a" or tcp'],
      name: ['', 'example.com', 'ü\\"'],
      duration: [0.25, 1e-7, 0.1, 0, NaN],
      srcBytes: [0, 255, 256, 901, 5e12],
      srcPackets: [1, 3, 4],
    });
    return expectFiltersToMatch(trafficOf(rows), rows, within);
  });
}, 120_000);

test('so does it in a table with awkward names and gaps', async () => {
  const choices = {
    'Flow `Bytes`/s': [1, -2.5, -4, NaN, 0.3, 0.31, 3e21],
    and: ['tcp', 'TCP', '', 'a b'],
    dport: ['x', '7'],
    whole: [-1, 0, 3, 4, 2 ** 24 - 1],
    large: [2 ** 26 - 4, 2 ** 26],
    share: [0, 1e-7, 0.7, 0.99, 1],
  };
  await forSeeds((seed, within) => {
    const rows = rowsOf(seed, choices);
    const table = datasetOf(
      Object.fromEntries(Object.keys(choices).map((name) => [name, rows.map((row) => row[name])])),
    );
    const traffic = trafficOf(
      rows.map(({ start, label }) => ({ src: '10.0.0.1', dst: '10.0.0.2', start, label })),
    );
    return expectFiltersToMatch({ ...traffic, table }, rows, within);
  });
}, 120_000);
