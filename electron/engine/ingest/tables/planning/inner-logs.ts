import { plural } from '@shared/base/units';
import type { InputFile } from '../../files/source';
import { readBytes } from '../cells/read-bytes';
import { isJson, MAX_LINE_BYTES } from '../cells/records';
import { syslogTime } from '../cells/syslog';
import type { Conversion } from '../converting/convert';
import { STRETCH_BYTES, UNKNOWN, walkStretch } from '../reading/stretch';
import { isMessageColumn } from './column-names';
import { ColumnSample } from './guess-columns';
import { findLayout } from './layout';
import { lineFields } from './line-layouts';
import type { Planned } from './plan-table';

const LINES_JUDGED = 20;
/** The name of the program that logged, or the version of the newer header, which no table has. */
const PROGRAM = / [\w./%-]+(\[\d+\])?: |^<\d+>/;
const ADDRESS = /\d\.\d+\.\d+\.\d|[\da-f]{4}:[\da-f]*:/g;

/** CloudWatch, Splunk and journald export each line of a log as a field. This takes the lines out again. */
export function unwrapping({ plan, sample: rows }: Planned): Conversion | undefined {
  const { names } = plan.dialect;
  const sample = new ColumnSample(names, rows, false);
  for (const column of [...names.keys()].filter((at) => isMessageColumn(names[at]))) {
    const inner = findLayout(Buffer.from(`${sample.values(column).join('\n')}\n`));
    if (!inner?.format) continue;
    const { separator } = inner.dialect;
    const [time = -1] =
      typeof separator === 'number' || isJson(separator) ? [] : (sample.guess().start ?? []);
    return (_, write) => {
      let unreadable = 0;
      for (let from = plan.dataStart; from < plan.size;) {
        const to = Math.min(from + STRETCH_BYTES, plan.size);
        const lines: string[] = [];
        const walked = walkStretch({ plan, from, to }, [column, time], [], (cells) => ({
          read: () => '',
          holdsNothing: () => false,
          keep() {
            const line = cells.text(column).replace(/[\r\n]+/g, ' ');
            lines.push(time < 0 || syslogTime(line) ? `${line}\n` : `${cells.text(time)} ${line}\n`);
          },
        }));
        write(lines.join(''));
        unreadable += walked.unreadable;
        from = walked.next === UNKNOWN ? to : Math.max(to, walked.next);
      }
      return Promise.resolve(unreadable > 0 ? `skipped ${plural(unreadable, 'unreadable row')}` : '');
    };
  }
  return undefined;
}

export function isSyslog(head: Buffer): boolean {
  const lines = head
    .toString('utf8', 0, 1 << 14)
    .split('\n', LINES_JUDGED)
    .filter(Boolean);
  return lines.filter((line) => syslogTime(line) && PROGRAM.test(line)).length > lines.length / 2;
}

/** In a system's log, days of other messages may come before a firewall's first line. */
export function firstFirewallLine(file: InputFile): { start: number; linesAbove: number } | undefined {
  const buffer = Buffer.allocUnsafe(MAX_LINE_BYTES);
  for (let [start, linesAbove] = [0, 0]; ;) {
    const { bytes } = readBytes(file, start, buffer);
    if (bytes.length === 0) return undefined;
    const lines = bytes.toString('latin1').split('\n');
    // The last may go on in the next part.
    if (lines.length > 1) lines.pop();
    for (const line of lines) {
      const isLikely = (line.match(ADDRESS)?.length ?? 0) >= 2;
      if (isLikely && lineFields([Buffer.from(line, 'latin1')])?.format) return { start, linesAbove };
      start += line.length + 1;
      linesAbove++;
    }
  }
}
