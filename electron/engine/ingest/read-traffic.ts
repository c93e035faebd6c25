import type { UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { NeedsAnswer } from '../base/needs-answer';
import type { Traffic } from '../traffic/traffic';
import { decodeEvents, warmUpDecoders } from './events/decode-events';
import { withPasswords } from './files/passwords';
import { readSource } from './files/read-source';
import type { InputFile, ReadOptions, ReadWork } from './files/source';
import { CAPTURES, NETFLOW, SOURCES } from './registry';

/** The part of the progress bar that unpacking takes, where there is any. */
const UNPACKING_SHARE = 0.5;
/** The part of reading captures that goes to their events. */
const DECODING_SHARE = 0.5;
/** A smaller file is unpacked before a second thread has started. */
const BESIDE_FROM_BYTES = 8 << 20;

const bytesOf = (files: InputFile[]): number => sumOf(files, (file) => file.bytes);

/** Reads files and folders as one case. */
export async function readTraffic(paths: string[], options: ReadOptions, work: ReadWork): Promise<Traffic> {
  const { runner, onProgress, onFlows } = work;
  const { scratchFolder, asFolder } = options;
  const besideFromBytes = runner.threads > 1 ? BESIDE_FROM_BYTES : Infinity;
  let before = 0;
  const { bySource, warnings } = await withPasswords((passwords) =>
    runner.run('capture', 'prepare', { paths, scratchFolder, asFolder, passwords, besideFromBytes }, (done) =>
      onProgress?.({ done: (before = UNPACKING_SHARE * done) }),
    ),
  );

  const parts: Traffic[] = [];
  const faults: UserError[] = [];
  const sharePerByte = (1 - before) / bytesOf(bySource.flat());
  for (const [index, files] of bySource.entries()) {
    if (files.length === 0) continue;
    const share = sharePerByte * bytesOf(files);
    const readShare = index === CAPTURES && !options.withoutEvents ? share * (1 - DECODING_SHARE) : share;
    const source = await (index === CAPTURES && options.netflow ? NETFLOW : SOURCES[index])();
    const reading = readSource(source, files, options, {
      runner,
      onProgress: ({ done, glimpse }) => onProgress?.({ done: before + readShare * done, glimpse }),
    });
    if (readShare < share) warmUpDecoders(runner, bytesOf(files));
    const { traffic: part, ...notes } = await reading;
    if (part?.provides.payload && !options.withoutEvents) {
      if (files.length === bySource.flat().length) onFlows?.(part);
      await decodeEvents(part, runner, (done) =>
        onProgress?.({ done: before + readShare + (share - readShare) * done }),
      );
    }
    faults.push(...notes.faults);
    warnings.push(...notes.warnings);
    // Notes and lists that lie in a folder of captures must not keep the captures from opening.
    if (part?.table && parts.length > 0 && files.every((file) => file.inFolder))
      warnings.push(`${part.files[0].name}: a table without addresses cannot join captures; skipped`);
    else if (part) parts.push(part);
    before += share;
  }
  // Where the traffic itself is in question, whatever else lay beside it is no answer.
  const question = faults.find((fault) => fault instanceof NeedsAnswer);
  if (parts.length === 0 || (question && parts[0].table)) throw question ?? faults[0];
  const traffic = parts.length === 1 ? parts[0] : await runner.run('capture', 'merge', parts);
  traffic.health.warnings.unshift(...warnings, ...faults.map(({ message }) => `${message}; skipped`));
  return traffic;
}
