import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeStored } from '@engine/base/stored/stored-file';
import { trustedSites } from '@engine/detect/detectors/payload/abnormal';
import { sightingDetector } from '@engine/detect/detectors/sighting';
import { learnBaseline } from '@engine/features/baselines/baseline';
import { encodeBaseline, readBaseline } from '@engine/features/baselines/baseline-file';
import { readSummary, withSites } from '@engine/features/baselines/site-sharing';
import { buildSummary, SUMMARY_FORMAT } from '@engine/features/baselines/site-summary';
import { UserError } from '@shared/base/errors';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { analyseFiles } from '../support/analysis';
import { captureFolder, pcap, writeCapture } from '../support/captures';
import { damaged } from '../support/damage';
import { inlineRunner } from '../support/inline-runner';
import {
  ATTACKER,
  get,
  INJECTION,
  sceneOfFrames,
  shopFrames,
  shopRequests,
  visit,
} from '../unit/payload/shop';

const frames = [...shopFrames(shopRequests(150)), ...visit(get(`/item?id=${INJECTION}`), 20.5)];
const scene = await sceneOfFrames(frames);
const saved = encodeBaseline(await learnBaseline(scene, {}, inlineRunner));
const path = writeCapture('', 'theirs');

/** What `read` makes of the content, or undefined if it refuses the file by name. */
function unlessRefused(read, content: Buffer | string) {
  writeFileSync(path, content);
  return read(path).catch((error) => {
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/^theirs: /);
  });
}

/** The saved baseline with other models, and a checksum that vouches for them. */
function resealed(change: (models: Record<string, string>) => Record<string, string>): string {
  const file = JSON.parse(saved);
  const models = change(file.data.models);
  const lessons = file.data.lessons.map(({ files, flows, span }) => [files, flows, span.start, span.end]);
  const sha256 = createHash('sha256')
    .update(JSON.stringify([lessons, models]))
    .digest('hex');
  return JSON.stringify({ ...file, data: { ...file.data, models, sha256 } });
}

test('a damaged baseline is refused by name, unless the damage changed nothing', async () => {
  await fc.assert(
    fc.asyncProperty(damaged(Buffer.from(saved)), async (bytes) => {
      const read = await unlessRefused(readBaseline, bytes);
      if (read) expect(encodeBaseline(read)).toBe(saved);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a model that was damaged before its checksum was made is read or refused by name', async () => {
  expect(
    await unlessRefused(
      readBaseline,
      resealed((models) => models),
    ),
  ).toBeDefined();
  const plain = inflateSync(Buffer.from(JSON.parse(saved).data.models.payload, 'base64'));
  await fc.assert(
    fc.asyncProperty(damaged(plain), async (bytes) => {
      const read = await unlessRefused(
        readBaseline,
        resealed(() => ({ payload: deflateSync(bytes).toString('base64') })),
      );
      if (read) expect(Object.keys(read.models)).toEqual(['payload']);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('a model of the wrong shape stops its own detector, and not the analysis', async () => {
  writeFileSync(
    path,
    resealed((models) => ({ ...models, payload: models.novelty, lof: models.payload })),
  );
  const inputs = { paths: [writeCapture(pcap(frames))], baselinePaths: [path], settings: DEFAULT_SETTINGS };
  const analysis = await analyseFiles(inputs, captureFolder);
  expect(analysis.failures.toSorted()).toEqual(['lof', 'payload']);
  expect(analysis.findings.set.detectors.find(({ id }) => id === 'novelty')?.ran).toBe(true);
});

test('a damaged site summary is refused by name, or is one that the detectors can use', async () => {
  const whole = encodeStored(SUMMARY_FORMAT, buildSummary('North', [INJECTION], [ATTACKER, '2001:db8::7']));
  const ordinary = shopRequests(20).map((text) => Buffer.from(text));
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(damaged(Buffer.from(whole)), async (bytes) => {
      const summary = await unlessRefused(readSummary, bytes);
      if (!summary) return;
      accepted++;
      const { payload, sighting } = withSites(DEFAULT_SETTINGS, [summary]).parameters;
      expect(trustedSites(payload.sites, ordinary)).toHaveLength(1);
      expect(sightingDetector.score(scene, { parameters: sighting })).toHaveProperty('flowScores');
    }),
    { seed: 3, numRuns: 1000 },
  );
  expect(accepted).toBeGreaterThan(0);
});
