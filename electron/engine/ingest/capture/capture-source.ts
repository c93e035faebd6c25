import { sumOf } from '@shared/base/statistics';
import { collectGarbage } from '../../base/pool/collect-garbage';
import type { Traffic } from '../../traffic/traffic';
import type { ReadWork, Source } from '../files/source';
import { containerFor } from './containers/open-container';
import { createLanes } from './lane';
import { STRANDS } from './layers/packet';
import type { CaptureJob } from './read-captures';

/** For less, starting a thread and joining its flows take longer than it saves. */
const BYTES_PER_LANE = 96 << 20;

/** Null if the lanes gave up. */
export async function readInLanes(
  job: CaptureJob,
  count: number,
  { runner, onProgress }: ReadWork,
): Promise<Traffic | null> {
  const bytes = sumOf(job.files, (file) => file.bytes);
  const lanes = await Promise.all(
    createLanes(count, bytes, job.range !== undefined).map((lane) =>
      runner.run('capture', 'readLane', { ...job, lane }, lane.id === 0 ? onProgress : undefined),
    ),
  );
  return lanes.every((lane) => lane !== null) ? runner.run('capture', 'joinLanes', lanes) : null;
}

export const captureSource: Source = {
  recognises: (head) => containerFor(head) !== null,
  async read(files, { range }, work) {
    // The other threads unpack, which is the slower work.
    const bytes = files.some((file) => file.growing) ? 0 : sumOf(files, (file) => file.bytes);
    const count = Math.min(work.runner.threads, STRANDS, Math.floor(bytes / BYTES_PER_LANE));
    const joined = count > 1 ? await readInLanes({ files, range }, count, work) : null;
    if (count > 1) collectGarbage();
    return joined ?? work.runner.run('capture', 'read', { files, range }, work.onProgress);
  },
};
