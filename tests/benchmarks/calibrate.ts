/**
 * npm run calibrate -- FOLDER [--write]: measures what is usual in ordinary traffic, and how well the bits hold.
 * Each file or subfolder of FOLDER is one network. With --write, the figures replace resources/usual.json.
 */
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { DETECTORS } from '@engine/detect/detectors/registry';
import { assembleFindings } from '@engine/detect/findings/assemble';
import { USUAL } from '@engine/detect/kit/usual';
import { assess } from '@engine/detect/tasks';
import { readTraffic } from '@engine/ingest/read-traffic';
import { buildScene, type Scene } from '@engine/traffic/behaviours/scene';
import { AUTOMATIC, listFindings, NOTHING_SUPPRESSED, rankFindings } from '@shared/findings/ranking';
import { inlineRunner } from '../support/inline-runner';
import { fitUsual, sampleOf } from './fit-usual';

const STEPS = [2, 4, 6, 8, 10, 12, 14, 16, 20];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: 'boolean' } },
});
const [folder] = positionals;
if (!folder) throw new Error('Name a folder of ordinary traffic.');

const scratchFolder = mkdtempSync(join(tmpdir(), 'oddflow-calibrate-'));
process.on('exit', () => rmSync(scratchFolder, { recursive: true, force: true }));
const networks = [];
for (const name of readdirSync(folder).sort()) {
  const traffic = await readTraffic(
    [join(folder, name)],
    { timeZone: 'UTC', scratchFolder },
    { runner: inlineRunner },
  );
  const scene = buildScene(traffic);
  networks.push({ name, scene, sample: sampleOf(scene) });
}

/** Per behaviour, the bits of the best finding that holds any of its flows. */
function judge(scene: Scene) {
  const outcomes = Object.fromEntries(DETECTORS.map(({ id }) => [id, assess({ id, scene })]));
  const { set, findingOfFlow } = assembleFindings(scene, outcomes);
  const ranked = rankFindings(set, AUTOMATIC, NOTHING_SUPPRESSED);
  // The noise of the Internet is summed up, not judged.
  const judged = ranked.filter(({ finding }) => !finding.kind.startsWith('background'));
  const bitsOfFinding = new Map(judged.map(({ index, bits }) => [index, bits]));
  const bits = new Float32Array(scene.behaviours.count);
  findingOfFlow.forEach((finding, flow) => {
    const behaviour = scene.behaviours.of[flow];
    bits[behaviour] = Math.max(bits[behaviour], bitsOfFinding.get(finding) ?? 0);
  });
  return {
    bits,
    listed: listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED),
    findings: judged.map(({ bits }) => bits),
  };
}

console.log('Each network is judged by the figures of the others.\n');
const results = networks.map(({ name, scene }) => {
  Object.assign(USUAL, fitUsual(networks.filter((other) => other.name !== name).map(({ sample }) => sample)));
  const result = judge(scene);
  const alarms = result.listed.filter(({ finding }) => finding.severity !== 'low');
  console.log(
    `${name}: ${scene.behaviours.count} behaviours, ${result.listed.length} listed, ${alarms.length} medium or high`,
  );
  for (const { finding, bits } of alarms)
    console.log(`    ${finding.severity}, ${bits.toFixed(1)} bits: ${finding.title}`);
  return result;
});

const behaviours = results.reduce((total, { bits }) => total + bits.length, 0);
console.log(
  `\n${networks.length} networks, ${behaviours} behaviours\n\n| Bits | Allowed | Findings | Behaviours in them |\n| --- | --- | --- | --- |`,
);
for (const step of STEPS) {
  const reaching = (all: ArrayLike<number>[]) =>
    all.reduce((total, bits) => total + Array.from(bits).filter((each) => each >= step).length, 0);
  const [findings, members] = [
    reaching(results.map(({ findings }) => findings)),
    reaching(results.map(({ bits }) => bits)),
  ];
  console.log(`| ${step} | ${(behaviours / 2 ** step).toFixed(1)} | ${findings} | ${members} |`);
}

if (values.write)
  writeFileSync('resources/usual.json', JSON.stringify(fitUsual(networks.map(({ sample }) => sample))));
