import { setFlagsFromString } from 'node:v8';

/**
 * Decoders and detectors are a thousand functions that each run for a few milliseconds, on every thread anew. With its
 * usual settings, V8 spends more time on optimising them than they take to run. This holds for the whole process.
 */
export function spareCompiler(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  setFlagsFromString('--no-turbo-loop-peeling');
  // Later versions have a cheaper compiler for lukewarm code, and lack this flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000');
}
