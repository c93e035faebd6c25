import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { baselineChanges } from '@engine/features/baselines/changes';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { analyseFiles } from '../../support/analysis';
import { writeLog } from '../../support/tracked-office';
import { newFolder } from '../../support/window';

const SERVED = 'SF,9,900,9,9000';
const log = (...flows: [src: string, dst: string, port: number, end?: string][]) =>
  flows.map(
    ([src, dst, port, end = SERVED], at) => `${1.7e9 + at},${src},${40_000 + at},${dst},${port},tcp,1,${end}`,
  );

test('against a baseline, visitors are new and hosts gone, but no stray and no address that it holds', async () => {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const before = log(
    ['10.0.0.1', '198.51.100.1', 443],
    ['10.0.0.2', '198.51.100.1', 443],
    ['192.0.2.1', '10.0.0.1', 80],
  );
  const after = log(
    ['10.0.0.1', '192.0.2.1', 443],
    ['192.0.2.9', '10.0.0.1', 80],
    ['10.0.0.77', '10.0.0.1', 51_000, 'OTH,1,40,0,0'],
  );
  const inputs = {
    paths: [writeLog(folder, 'after.csv', after)],
    baselinePaths: [writeLog(folder, 'before.csv', before)],
  };
  const analysis = await analyseFiles(
    { ...inputs, settings: { ...DEFAULT_SETTINGS, home: ['10.0.0.0/8'] } },
    folder,
  );
  expect(
    baselineChanges(analysis)!.changes.map(
      ({ kind, about, title }) => `${kind} ${about} ${title.split(' ')[0]}`,
    ),
  ).toEqual(['new visitor 192.0.2.9', 'gone host 10.0.0.2']);
});
