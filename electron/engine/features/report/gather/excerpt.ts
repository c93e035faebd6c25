import { openPackets } from '../../../ingest/capture/packet-store';
import type { Traffic } from '../../../traffic/traffic';

const MOST_BYTES = 2000;
const MOST_LINES = 8;
const LINE_LENGTH = 240;
const UNPRINTABLE = /[^\t\r\n -~]/g;

/** The first lines that a flow's originator sent, if they are text. Nothing in them is masked. */
export function excerptOf(traffic: Traffic, flow: number): string {
  if (!traffic.provides.payload) return '';
  const packets = openPackets(traffic);
  try {
    const text = Buffer.from(packets.stream(flow, false, MOST_BYTES)).toString('latin1');
    if ((text.match(UNPRINTABLE)?.length ?? 0) > text.length / 4) return '';
    const parts = text
      .replace(UNPRINTABLE, '.')
      .trim()
      .split(/\r?\n\r?\n/, 2);
    const lines = (part: string): string[] =>
      part
        .split(/\r?\n/)
        .slice(0, MOST_LINES)
        .map((line) => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line));
    return parts.map((part) => lines(part).join('\n')).join('\n\n');
  } finally {
    packets.close();
  }
}
