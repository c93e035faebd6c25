import { sumOf } from '@shared/base/statistics';
import { collectGarbage } from '../../base/pool/collect-garbage';
import type { Traffic } from '../../traffic/traffic';
import { readHead } from '../files/files';
import type { InputFile, ReadWork, Source } from '../files/source';
import { containerFor, surveyHead } from './containers/open-container';
import { createLanes } from './lane';
import { STRANDS } from './layers/packet';
import type { CaptureJob } from './read-captures';

/** For fewer, copying the bytes once more and joining the flows take longer than a lane saves. */
const PACKETS_PER_LANE = 2_000_000;

/** Judged by the start of the largest file. */
function expectedPackets(files: InputFile[]): number {
  const { plainPath, name } = files.reduce((one, other) => (other.bytes > one.bytes ? other : one));
  const { head } = readHead(plainPath, name);
  return (sumOf(files, (file) => file.bytes) * surveyHead(head).packets) / head.length;
}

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
    const packets = files.some((file) => file.growing) ? 0 : expectedPackets(files);
    const count = Math.min(work.runner.threads, STRANDS, Math.floor(packets / PACKETS_PER_LANE));
    const joined = count > 1 ? await readInLanes({ files, range }, count, work) : null;
    if (count > 1) collectGarbage();
    return joined ?? work.runner.run('capture', 'read', { files, range }, work.onProgress);
  },
};
