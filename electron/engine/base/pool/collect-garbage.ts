import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** V8 does not count shared memory towards a collection, so a quiet thread would keep gigabytes of dead columns. */
export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}
