import {
  isFinal,
  RequestLine,
  startsResponse,
  STATUS_LINE_BYTES,
  statusAt,
} from '../../protocols/http/start-line';
import { hasWord, lineEnd } from '../../protocols/kit/bytes';
import { COMPLETE, FOREIGN, PARTIAL, type Message, type Verdict } from './message';

const ANY_CASE = 0x20;
const requestLine = new RequestLine();

export function readHttp(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  if (startsResponse(bytes, start, end)) return readStatus(bytes, start, end, message);
  if (!requestLine.read(bytes, start, end)) return FOREIGN;
  const { target, targetEnd, feed } = requestLine;
  message.reset(true);
  message.url = message.text.codeOfText(bytes, target, targetEnd);
  return feed === end ? PARTIAL : readHeaders(bytes, feed + 1, end, message);
}

function readStatus(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  message.reset(false);
  if (start + STATUS_LINE_BYTES > end) return PARTIAL;
  const status = statusAt(bytes, start);
  if (isFinal(status)) message.reply = status;
  return status === 0 ? FOREIGN : COMPLETE;
}

function readHeaders(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  for (let line = start; ;) {
    const feed = lineEnd(bytes, line, end);
    if (feed === end) return PARTIAL;
    if (feed - line <= 1) return COMPLETE;
    if (hasWord(bytes, line, feed, 'host:', ANY_CASE))
      message.name ||= message.text.codeOfHost(bytes, line + 5, feed);
    line = feed + 1;
  }
}
