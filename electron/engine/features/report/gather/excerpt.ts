import { openPackets } from '../../../ingest/capture/packet-store';
import { textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';

const MOST_BYTES = 2000;
const MOST_LINES = 8;
const LINE_LENGTH = 240;
const UNPRINTABLE = /[^\t\r\n -~]/g;

/**
 * The first lines that a flow's originator sent, if they are text. Only in HTTP is it known where a
 * password stands; elsewhere one may be a bare line, so other text is shown only when masking is off.
 */
export function excerptOf(traffic: Traffic, flow: number, maskPasswords: boolean): string {
  const isHttp = textAt(traffic.texts, traffic.flows.service[flow]) === 'http';
  if (!traffic.provides.payload || (maskPasswords && !isHttp)) return '';
  const packets = openPackets(traffic);
  try {
    const text = Buffer.from(packets.stream(flow, false, MOST_BYTES)).toString('latin1');
    if ((text.match(UNPRINTABLE)?.length ?? 0) > text.length / 4) return '';
    const [head, ...body] = text
      .replace(UNPRINTABLE, '.')
      .trim()
      .split(/\r?\n\r?\n/);
    // Of a body, only form fields on one line keep each name beside its value, which masking needs.
    const form = body.filter((part, at) => !maskPasswords || (at === 0 && /^[\w.%[\]-]+=[^\n]*$/.test(part)));
    const lines = (part: string): string[] =>
      part
        .split(/\r?\n/)
        .slice(0, MOST_LINES)
        .map((line) => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line));
    return [head, ...form.slice(0, 1)].map((part) => lines(part).join('\n')).join('\n\n');
  } finally {
    packets.close();
  }
}
