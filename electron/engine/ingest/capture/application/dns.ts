import { parseAddress } from '@shared/network/addresses';
import * as M from '../../protocols/dns/message';
import type { HostNamer } from './host-namer';
import { COMPLETE, FOREIGN, PARTIAL, type Message, type Verdict } from './message';

const record = new M.ResourceRecord();

/** Reads the question and the response code, and tells `namer` of the addresses in an answer. */
export function readDns(
  bytes: Buffer,
  start: number,
  end: number,
  expected: boolean,
  message: Message,
  namer: HostNamer,
): Verdict {
  const at = M.readOpening(bytes, start, end, expected, message.text);
  if (at === M.BROKEN) return FOREIGN;
  message.reset(!M.isResponse(bytes, start));
  if (!message.isRequest) message.reply = 1 + M.responseCode(bytes, start);
  if (at === M.CUT) return PARTIAL;
  const questions = M.questionCount(bytes, start);
  if (questions > 0) message.name = message.text.code();
  if (message.isRequest || questions > 1) return COMPLETE;
  return readAnswers(bytes, start, at + 4 * questions, end, message, namer);
}

function readAnswers(
  bytes: Buffer,
  start: number,
  at: number,
  end: number,
  { name: asked, text }: Message,
  namer: HostNamer,
): Verdict {
  for (let left = M.answerCount(bytes, start); left > 0; left--) {
    const next = record.read(bytes, start, at, end);
    if (next < 0) return next === M.CUT ? PARTIAL : COMPLETE;
    if (record.isAddress) {
      // The name that was asked for says more than the alias that it led to.
      const name = asked || (M.readName(bytes, start, at, end, text) > 0 ? text.code() : 0);
      namer.nameBytes(bytes, record.data, record.length, name);
    } else if (record.type === M.TYPE.ptr && M.readName(bytes, start, at, end, text) > 0) {
      const address = parseAddress(reversedAddress(text.toString()));
      if (address && M.readName(bytes, start, record.data, end, text) > 0)
        namer.name(...address, text.code());
    }
    at = next;
  }
  return COMPLETE;
}

/** The address that a reverse look-up asks about, or the empty text. */
function reversedAddress(name: string): string {
  const parts = name.split('.').slice(0, -2).reverse();
  if (name.endsWith('.in-addr.arpa')) return parts.join('.');
  return name.endsWith('.ip6.arpa') ? parts.join('').replace(/.{4}(?!$)/g, '$&:') : '';
}
