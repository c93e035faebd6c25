import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { seededRandom } from '@shared/base/random';
import { slowScanAmongFailures } from '../../support/flooded-office';
import { writeFlowsAsLog, writeOfficeCsv } from '../../support/labelled-office';
import { newFolder, ODDFLOW } from '../../support/window';

const folder = newFolder();
afterAll(() => rmSync(folder, { recursive: true }));
const oddflow = (...args) =>
  spawnSync(process.execPath, [ODDFLOW, ...args], { cwd: folder, encoding: 'utf8', maxBuffer: 1e8 });
const write = (name, content) => writeFileSync(join(folder, name), content);
const rowsOf = (csv) =>
  csv
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));

writeOfficeCsv(join(folder, 'earlier.csv'), { to: 9000 });
const labels = writeOfficeCsv(join(folder, 'later.csv'), { from: 9000, labelled: false });

describe('classify', { timeout: 60_000 }, () => {
  test('flows get the known class, and an attack that the tree never saw its verdict', () => {
    const { status, stdout } = oddflow('classify', 'later.csv', '--train', 'earlier.csv', '--out', '-');
    expect([status, stdout.split(',', 3)]).toEqual([0, ['record', 'known', 'verdict']]);
    const rows = rowsOf(stdout);
    expect(rows.map(([record]) => +record)).toEqual(labels.map((_, at) => at + 1));
    const said = (label) => [
      ...new Set(
        rows.filter((_, at) => labels[at] === label).map(([, known, verdict]) => `${known} ${verdict}`),
      ),
    ];
    expect([said('guessing'), said('upload')]).toEqual([['guessing attack'], ['normal attack']]);
  });

  test('features that are mined from the training flows find a slow scan in later ones', () => {
    const flows = slowScanAmongFailures();
    writeFlowsAsLog(
      join(folder, 'scan-earlier.csv'),
      flows.filter(({ start }) => start < 2000),
    );
    const truth = writeFlowsAsLog(
      join(folder, 'scan-later.csv'),
      flows.filter(({ start }) => start >= 2000),
      false,
    );
    const errorsWith = (...options) =>
      rowsOf(
        oddflow('classify', 'scan-later.csv', '--train', 'scan-earlier.csv', '--out', '-', ...options).stdout,
      ).filter(([, known], at) => known !== truth[at]).length;
    expect(errorsWith()).toBeLessThan(15);
    expect(errorsWith('--no-mine')).toBeGreaterThan(100);
  });

  test('a plain table, with its columns in another order and a class column of any name', () => {
    const random = seededRandom(2);
    const rows = Array.from({ length: 400 }, (_, at) => [
      random().toFixed(3),
      at % 4 ? 'web' : 'shell',
      at % 4 ? 'normal' : 'intrusion',
    ]);
    write('table.csv', ['load,kind,outcome', ...rows].join('\n'));
    write('new.csv', 'kind,load\nshell,0.5\nweb,0.5\nweb,900\n');
    const { status, stderr } = oddflow(
      'classify',
      'new.csv',
      '--train',
      'table.csv',
      '--label',
      'outcome',
      '--out',
      'out.csv',
    );
    expect([status, stderr]).toEqual([0, expect.stringContaining('kind alone gives the label away')]);
    expect(
      rowsOf(readFileSync(join(folder, 'out.csv'), 'utf8')).map((row) => row.slice(1, 3).join()),
    ).toEqual(['intrusion,attack', 'normal,normal', 'normal,attack']);
  });

  test('a file without records gives no verdicts', () => {
    writeOfficeCsv(join(folder, 'empty.csv'), { to: 0 });
    const { status, stdout } = oddflow('classify', 'empty.csv', '--train', 'earlier.csv', '--out', '-');
    expect([status, rowsOf(stdout)]).toEqual([0, []]);
  });

  test.each([
    [['--train', 'later.csv'], 1, 'later.csv: there is no label column'],
    [['--train', 'earlier.csv', '--out', 'earlier.csv'], 1, 'also an input'],
    [[], 2, '--train'],
  ])('%j is refused in one line', (flags, code, message) => {
    const { status, stderr } = oddflow('classify', 'later.csv', ...flags);
    expect([status, stderr.trim().split('\n')]).toEqual([code, [expect.stringContaining(message)]]);
  });
});

test('evaluate reads a gzipped truth file, and shows unseen attacks apart', () => {
  const recordsOf = (name) => labels.flatMap((label, at) => (label === name ? at + 1 : []));
  write(
    'truth.json.gz',
    gzipSync(JSON.stringify({ incidents: { guessing: recordsOf('guessing'), upload: recordsOf('upload') } })),
  );
  const { status, stdout } = oddflow(
    'evaluate',
    'later.csv',
    '--truth',
    'truth.json.gz',
    '--train',
    'earlier.csv',
    '--json',
    '-',
  );
  expect(status).toBe(0);
  const { detectors, labels: counts } = JSON.parse(stdout);
  const detector = (id) => detectors.find((each) => each.id === id);
  expect(counts).toMatchObject({ attacks: 72, normals: labels.length - 72 });
  expect(detector('tree').confusion).toMatchObject({
    truePositives: 60,
    falseNegatives: 12,
    falsePositives: 0,
  });
  expect(detector('hybrid').classes).toEqual([
    { name: 'guessing', flows: 60, unseen: false, recall: 1 },
    { name: 'upload', flows: 12, unseen: true, recall: 1 },
  ]);
  expect(detector('baseline').curve.at(-1)).toMatchObject({ recall: 1, falseAlarmRate: 1 });
  expect(detector('payload')).toMatchObject({ ran: false });
}, 60_000);
