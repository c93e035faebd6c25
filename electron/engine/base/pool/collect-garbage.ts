import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** V8 does not count shared memory towards a collection, so a quiet thread would keep gigabytes of dead columns. */
export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

/** By then, the calls that were under way have returned and let go of their arguments. */
const SETTLED_MS = 1000;

/** For what has just been replaced. Columns are freed in the background, and the second collection waits for that. */
export function collectGarbageSoon(): void {
  setTimeout(() => {
    collectGarbage();
    collectGarbage();
  }, SETTLED_MS).unref();
}
