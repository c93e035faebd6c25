import { COMPLETE, FOREIGN, hasWord, PARTIAL, type Message, type Verdict } from './message';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const HYPHEN = 0x2d;
const ANY_CASE = 0x20;
const MAX_METHOD_BYTES = 20;
const VERSION_BYTES = ' HTTP/1.1'.length;

function lineEnd(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] !== LF) at++;
  return at;
}

export function readHttp(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  if (hasWord(bytes, start, end, 'HTTP/1.')) return readStatus(bytes, start, end, message);
  let at = start;
  while (at < end && ((bytes[at] >= 0x41 && bytes[at] <= 0x5a) || bytes[at] === HYPHEN)) at++;
  if (at === end || bytes[at] !== SPACE || at - start < 3 || at - start > MAX_METHOD_BYTES) return FOREIGN;
  const target = at + 1;
  const feed = lineEnd(bytes, target, end);
  const last = bytes[feed - 1] === CR ? feed - 1 : feed;
  const versioned = last - VERSION_BYTES >= at && hasWord(bytes, last - VERSION_BYTES, end, ' HTTP/');
  // A line that is still incomplete has no version yet, and HTTP/0.9 has none at all.
  const aimed = hasWord(bytes, target, end, '/') || hasWord(bytes, target, end, 'http://');
  if (!versioned && !(aimed && (feed === end || hasWord(bytes, start, end, 'GET ')))) return FOREIGN;

  message.reset(true);
  let targetEnd = versioned ? last - VERSION_BYTES : last;
  // A cut line may end within its version.
  if (!versioned && feed === end)
    for (targetEnd = target; targetEnd < last && bytes[targetEnd] !== SPACE;) targetEnd++;
  message.url = message.text.codeOfText(bytes, target, targetEnd);
  return feed === end ? PARTIAL : readHeaders(bytes, feed + 1, end, message);
}

function readStatus(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  message.reset(false);
  if (start + 12 > end) return PARTIAL;
  let status = 0;
  for (let at = start + 9; at < start + 12; at++) {
    if (bytes[at] < 0x30 || bytes[at] > 0x39) return FOREIGN;
    status = 10 * status + bytes[at] - 0x30;
  }
  // "100 Continue" and its like are not the answer yet.
  if (status >= 200 || status === 101) message.reply = status;
  return COMPLETE;
}

function readHeaders(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  for (let line = start; ;) {
    const feed = lineEnd(bytes, line, end);
    if (feed === end) return PARTIAL;
    if (feed - line <= 1) return COMPLETE;
    if (hasWord(bytes, line, feed, 'host:', ANY_CASE))
      message.name ||= message.text.codeOfHost(bytes, line + 5, feed);
    else if (
      hasWord(bytes, line, feed, 'authorization: basic ', ANY_CASE) ||
      hasWord(bytes, line, feed, 'proxy-authorization: basic ', ANY_CASE)
    ) {
      message.hasPassword = true;
    }
    line = feed + 1;
  }
}
