import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CASE_FORMAT } from '@engine/app/case/case-file';
import { readStored, type StoredFormat } from '@engine/base/stored/stored-file';
import { SUMMARY_FORMAT } from '@engine/features/baselines/site-summary';
import { RULE_BOOK_FORMAT } from '@engine/features/rules/rule-book';
import { writeSample } from '@engine/features/sample/write-sample';
import { SUPPRESSIONS_FORMAT } from '@engine/features/suppressions/suppressions';
import { MAPPINGS_FORMAT } from '@engine/ingest/tables/planning/saved-mappings';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { analyseFiles } from '../../support/analysis';
import { newFolder } from '../../support/window';

// These files stand for what users have kept, so they are never edited.
const stored = (name, version) =>
  join(import.meta.dirname, 'stored', `${name.replace(' ', '-')}-${version}.json`);

test.each<StoredFormat<unknown>>([
  CASE_FORMAT,
  RULE_BOOK_FORMAT,
  SUPPRESSIONS_FORMAT,
  SUMMARY_FORMAT,
  MAPPINGS_FORMAT,
])('a $name of every version opens whole', async (format) => {
  for (let version = 1; version <= format.version; version++) {
    const path = stored(format.name, version);
    expect(await readStored(format, path)).toMatchObject(JSON.parse(readFileSync(path, 'utf8')).data);
  }
});

test('a version 1 baseline, of an early hour of the sample, still serves every detector', async () => {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const paths = [join(folder, 'sample.pcap')];
  writeSample(paths[0]);
  const inputs = { paths, baselinePaths: [stored('baseline', 1)], settings: DEFAULT_SETTINGS };
  const analysis = await analyseFiles(inputs, folder);

  expect(analysis.failures).toEqual([]);
  const beacon = analysis.listed.find(({ finding }) => finding.peers.includes('203.0.113.66'))!.finding;
  expect(beacon.evidence.map(({ detector }) => detector)).toEqual(
    expect.arrayContaining(['beacon', 'novelty']),
  );
});
