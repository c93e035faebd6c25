import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FindingMemory } from '@engine/app/case/follow-findings';
import { identify } from '@engine/detect/findings/identity';
import { flowKey, flowsOfKeys } from '@engine/traffic/flow-identity';
import { isoTime } from '@shared/base/time';
import { NO_CASEWORK } from '@shared/case/casework';
import { caseBench, noteOn } from '../../support/case-bench';
import { trafficOf } from '../../support/traffic';
import { troubledRows, writeRows } from '../../support/troubled-day';

describe('a note follows its finding', () => {
  const calls = (src, count, dport, from = 1) =>
    Array.from({ length: count }, (_, at) => ({ src, dst: `10.0.1.${from + at}`, dport, start: 0 }));
  const traffic = trafficOf([
    ...calls('10.0.0.1', 100, 445),
    ...calls('10.0.0.1', 2, 50),
    ...calls('10.0.0.2', 1, 50),
  ]);
  const range = (from, to) => Uint32Array.from({ length: to - from }, (_, at) => from + at);

  /** Findings of `[kind, first flow, end]`. */
  function tableOf(...groups) {
    const drafts = groups.map(([kind, from, to]) => ({ identity: kind, flows: range(from, to) }));
    const findingOfFlow = new Int32Array(traffic.flows.count).fill(-1);
    drafts.forEach(({ flows }, place) => flows.forEach((flow) => (findingOfFlow[flow] = place)));
    const findings = identify(traffic, drafts).map((identity, at) => ({
      ...identity,
      kind: groups[at][0],
      title: groups[at][0],
      subject: '10.0.0.1',
      flows: drafts[at].flows.length,
    }));
    return { set: { findings, stories: [] }, findingOfFlow };
  }

  /** For each finding of `later`, the titles of the notes that it answers to, after the case was saved and opened again. */
  function notesAfter(earlier, later) {
    const work = { ...NO_CASEWORK, annotations: earlier.set.findings.map((finding) => noteOn(finding)) };
    const memory = new FindingMemory({});
    memory.follow(earlier, traffic, work, true);
    const { findings } = new FindingMemory(memory.neededBy(work)).follow(later, traffic, work, true).set;
    return findings.map(({ key, formerKeys = [] }) =>
      [key, ...formerKeys].flatMap((each) => work.annotations.find((note) => note.key === each)?.title ?? []),
    );
  }

  test.each([
    ['as it grows', [['scan', 0, 5]], [['scan', 0, 100]], [['scan']]],
    ['as it shrinks', [['scan', 0, 100]], [['scan', 40, 100]], [['scan']]],
    [
      'to another detector',
      [['scan', 0, 100]],
      [
        ['beacon', 100, 102],
        ['odd', 10, 100],
      ],
      [[], ['scan']],
    ],
    [
      'to the larger part of a split',
      [['scan', 0, 100]],
      [
        ['scan', 0, 20],
        ['scan', 20, 100],
      ],
      [[], ['scan']],
    ],
    [
      'into a merger',
      [
        ['few', 0, 30],
        ['many', 30, 100],
      ],
      [['scan', 0, 100]],
      [['many', 'few']],
    ],
    ['but not into something far larger', [['odd', 0, 1]], [['scan', 0, 100]], [[]]],
    ['nor to another trouble of its host', [['beacon', 100, 102]], [['beacon', 0, 100]], [[]]],
  ])('%s', (_, earlier, later, notes) =>
    expect(notesAfter(tableOf(...earlier), tableOf(...later))).toEqual(notes),
  );

  test('flows that a coarse clock makes alike have keys of their own', () => {
    const twins = trafficOf(
      Array.from({ length: 3 }, () => ({ src: '10.0.0.1', dst: '10.0.0.2', sport: 1, dport: 2, start: 5 })),
    );
    const keys = [0, 1, 2].map((flow) => flowKey(twins, flow));
    expect([...flowsOfKeys(twins, keys)]).toEqual(keys.map((key, flow) => [key, flow]));
  });
});

test('notes and filters outlive an added file, a renamed one and a removed one', async () => {
  const { at, start } = caseBench();
  const rows = troubledRows();
  // The later file alone has calls to only one of the two addresses.
  const isLater = (row, place) => place >= rows.length / 2 && !row.includes(',45.9.2.8,');
  const app = start();
  await app.open(writeRows(at('later.csv'), rows.filter(isLater)));
  const calling = (await app.findings()).find(({ peers }) => peers.includes('45.9.1.7'))!;
  const [flow] = await app.rows('dst = 86.1.2.3');
  await app.note(noteOn(calling));
  await app.note({
    ...noteOn({ key: flow.key, title: 'Flood' }),
    kind: 'flow',
    filter: `file = "later.csv" and record = ${flow.values.record}`,
  });

  await app.api.addFiles(
    await app.handles(
      writeRows(
        at('earlier.csv'),
        rows.filter((row, place) => !isLater(row, place)),
      ),
    ),
  );
  await app.settled();
  await app.api.closeCase();
  renameSync(at('later.csv'), at('renamed.csv'));
  await app.open(at('earlier.csv'), at('renamed.csv'));
  expect(await app.rows(`finding = "${calling.key}"`)).toHaveLength(360);
  expect((await app.findings()).find(({ key }) => key === calling.key)).toMatchObject({ flows: 360 });
  for (const filter of ['marked', (await app.notes())[1].filter])
    expect(await app.rows(filter)).toMatchObject([{ key: flow.key, values: { file: 'renamed.csv' } }]);

  await app.api.removeFile(1);
  expect(await app.settled()).toMatchObject({ files: [{ name: 'renamed.csv' }] });
  expect((await app.findings()).find(({ key }) => key === calling.key)).toMatchObject({
    flows: calling.flows,
  });
  await expect(app.api.removeFile(0)).rejects.toThrow('at least one file');
});

test('each note of a version 1 case lands on its finding, whatever detectors there are now', async () => {
  const { at, start } = caseBench();
  const saved = JSON.parse(readFileSync(join(import.meta.dirname, 'stored', 'noted-case-1.json'), 'utf8'));
  const { work, settings } = saved.data;
  work.thresholds.detectors.retired = 3;
  work.suppressions.push({ id: 'r', kind: 'detector', value: 'retired', reason: 'Noisy' });
  settings.parameters.retired = { depth: 2 };
  writeFileSync(at('day.oddflow'), JSON.stringify(saved));
  const app = start();
  const { id, stage } = await app.open(at('day.oddflow'), writeRows(at('renamed.csv')));
  expect(stage).toBe('ready');

  async function expectLanded() {
    const keys = (await app.findings()).map(({ key }) => key);
    const landed = {};
    for (const { kind, key, filter, note } of await app.notes()) {
      const rows = await app.rows(kind === 'flow' ? `marked and ${filter}` : filter);
      landed[note] = [
        kind === 'flow' || keys.includes(key),
        ...new Set(rows.map(({ values }) => `${values.src} ${values.dport}`)),
      ];
    }
    expect(landed).toEqual({
      'On the flood': [true, '10.0.0.15 80'],
      'On the scan': [true, '10.0.0.11 445'],
      'On the dead-address': [true, '10.0.0.11 50'],
      'On the upload': [true, '10.0.0.13 8080'],
      'On the guessing': [true, '10.0.0.14 22'],
      'On the beacon': [true, '10.0.0.12 8443'],
      'This one': [true, '10.0.0.15 80'],
    });
  }
  await expectLanded();
  await app.api.closeCase();
  const { version, data } = JSON.parse(readFileSync(at('data', 'cases', `${id}.oddflow`), 'utf8'));
  expect([version, Object.keys(data.identities).length]).toEqual([2, 6]);
  expect(data.work).toMatchObject({
    thresholds: work.thresholds,
    pins: work.pins,
    suppressions: work.suppressions,
  });
  await app.api.openCase(id);
  await app.settled();
  await expectLanded();
});

test('a version 1 pin or suppression finds its finding by the key alone', async () => {
  const { at, start } = caseBench();
  const saved = JSON.parse(readFileSync(join(import.meta.dirname, 'stored', 'noted-case-1.json'), 'utf8'));
  const { work } = saved.data;
  const filterOf = (kind) => work.annotations.find(({ note }) => note === `On the ${kind}`).filter;
  work.suppressions = ['scan', 'beacon'].map((id) => ({
    id,
    kind: 'pattern',
    value: filterOf(id),
    reason: 'Ours',
  }));
  work.annotations = [];
  writeFileSync(at('day.oddflow'), JSON.stringify(saved));
  const app = start();
  await app.open(at('day.oddflow'), writeRows(at('day.csv')));
  expect(new Set((await app.rows('suppressed')).map(({ values }) => values.dport))).toEqual(
    new Set(['445', '8443']),
  );
  expect(await app.rows(work.pins[0].filter)).toMatchObject([{ values: { dst: '86.1.2.3' } }]);
});

test('time notes, flow notes and the time range move with a table whose zone is corrected', async () => {
  const { at, start } = caseBench();
  const wallClock = (row) =>
    row.replace(/^[\d.]+/, (time) => isoTime(Number(time)).slice(0, -1).replace('T', ' '));
  const app = start();
  await app.open(writeRows(at('day.csv'), troubledRows().map(wallClock)));
  const [flood] = await app.rows('dst = 86.1.2.3');
  const time = Number(flood.values.time);
  await app.api.changeSettings({ range: { start: time - 600, end: time + 600 } });
  const { flows } = (await app.settled()).summary!;
  await app.note({
    ...noteOn({ key: flood.key, title: 'Flood' }),
    kind: 'flow',
    filter: `file = "day.csv" and record = ${flood.values.record}`,
  });
  await app.note({
    ...noteOn({ key: `${time}/${time + 0.5}`, title: 'Then' }),
    kind: 'range',
    filter: `time >= "${isoTime(time)}" and time <= "${isoTime(time + 0.5)}"`,
  });

  await app.api.changeSettings({ timeZone: 'Asia/Tokyo' });
  const moved = time - 9 * 3600;
  expect(await app.settled()).toMatchObject({
    settings: { range: { start: moved - 600 } },
    summary: { flows },
  });
  const [, onTime] = await app.notes();
  expect(onTime.key).toBe(`${moved}/${moved + 0.5}`);
  for (const filter of ['marked', onTime.filter])
    expect(await app.rows(`${filter} and udp`)).toMatchObject([{ values: { dst: '86.1.2.3', time: moved } }]);
});
