// Feeds every registered decoder damaged samples: npx tsx tests/fuzz/decoders.ts [MINUTES] [FIRST SEED]
import assert from 'node:assert';
import fc from 'fast-check';
import { assertSound, decodeAs, hostile, SAMPLES } from '../support/protocol-damage';

const [minutes = 5, firstSeed = 2] = process.argv.slice(2).map(Number);
const RUNS = 500;
const LONGEST_RUNS = [200, 200, 200, 200_000];
/** Processor time for one input of a few hundred kilobytes. More means work that grows faster than its input. */
const SLOW_MICROSECONDS = 400_000;

const deadline = Date.now() + 60_000 * minutes;
const failed = new Set<string>();
let inputs = 0;
for (let seed = firstSeed; Date.now() < deadline; seed++) {
  const longest = LONGEST_RUNS[seed % LONGEST_RUNS.length];
  for (const sample of SAMPLES.filter(({ name }) => !failed.has(name))) {
    const property = fc.asyncProperty(hostile(sample, longest), async (turns) => {
      const before = process.cpuUsage();
      assertSound(await decodeAs(sample, turns));
      assert(process.cpuUsage(before).user < SLOW_MICROSECONDS, 'too slow');
    });
    const result = await fc.check(property, {
      seed,
      numRuns: longest > 1000 ? RUNS / 5 : RUNS,
      endOnFailure: true,
    });
    inputs += result.numRuns;
    if (!result.failed) continue;
    failed.add(sample.name);
    console.log(`${sample.name}, seed ${seed}:`, result.errorInstance);
    for (const { side, bytes, missing } of result.counterexample?.[0].slice(0, 20) ?? [])
      console.log(side, bytes.length, missing, JSON.stringify(bytes.toString('latin1', 0, 200)));
  }
}
console.log(`${inputs} inputs, ${failed.size} of ${SAMPLES.length} samples with faults`);
process.exitCode = failed.size > 0 ? 1 : 0;
