import { closeSync, openSync, writeFileSync } from 'node:fs';
import { messageOf, UserError } from '@shared/base/errors';
import { decodeShard } from '../../ingest/events/decode-shard';
import { planOneFlow } from '../../ingest/events/plan';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';

export interface Extraction {
  traffic: Traffic;
  /** Its row among the file events. */
  event: number;
  path: string;
}

/** Files are never kept, so this decodes the flow again: once to learn which of its files it is, and once to write. */
export async function extractFile({ traffic, event, path }: Extraction): Promise<void> {
  const { file, texts } = traffic.events;
  const sha256 = textAt(texts, file.sha256[event]);
  const job = { traffic, ...planOneFlow(traffic, file.flow[event]) };
  let [count, wanted] = [0, -1];
  await decodeShard(job, () => {
    const number = count++;
    return { add: () => {}, finish: (hash) => void (hash === sha256 && (wanted = number)) };
  });
  if (wanted < 0) throw new UserError('The capture no longer holds this file as it was read. Open it again.');

  const descriptor = openSync(path, 'w');
  // Decoding outlives whatever is thrown inside a decoder, such as a full disk.
  let fault: unknown;
  const write = (bytes: Buffer): void => {
    try {
      if (!fault) writeFileSync(descriptor, bytes);
    } catch (error) {
      fault = error;
    }
  };
  count = 0;
  try {
    await decodeShard(job, () => ({ add: count++ === wanted ? write : () => {}, finish: () => {} }));
  } finally {
    closeSync(descriptor);
  }
  if (fault) throw new UserError(`The file could not be written: ${messageOf(fault)}`);
}
