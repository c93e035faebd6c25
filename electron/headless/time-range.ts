import { CommanderError } from 'commander';
import { DateTime } from 'luxon';
import type { TimeRange } from '@shared/base/time';
import { warn } from './terminal';

function refuse(message: string): never {
  warn(message);
  throw new CommanderError(2, 'oddflow.range', message);
}

export function parseRange(from: string | undefined, to: string | undefined, zone: string): TimeRange {
  const seconds = (text: string): number => {
    const time = DateTime.fromISO(text.replace(' ', 'T'), { zone });
    return time.isValid ? time.toSeconds() : refuse(`"${text}" is not a time such as 2024-03-04T09:30:00.`);
  };
  const range = { start: from ? seconds(from) : 0, end: to ? seconds(to) : Number.MAX_SAFE_INTEGER };
  return range.start < range.end ? range : refuse('--from must be before --to.');
}
