import { parentPort } from 'node:worker_threads';
import { collectGarbage } from '../../base/pool/collect-garbage';
import { faultOf } from '../../base/pool/faults';
import type { Reply, Request } from '../../base/pool/pool';
import { runTask } from './tasks';

/** A task this long has left large working arrays behind. */
const LONG_MS = 500;

const reply = (message: Reply): void => parentPort?.postMessage(message);

parentPort?.on('message', async ({ module, name, input }: Request) => {
  const started = performance.now();
  try {
    reply({ result: await runTask(module, name, input, (progress) => reply({ progress })) });
  } catch (error) {
    reply({ fault: faultOf(error) });
  }
  if (performance.now() - started > LONG_MS) collectGarbage();
});
