import { KeyIndex } from '../../../base/columns/key-index';
import type { Message, MessageReader } from './messages';
import type { Service } from './services';

/** Equal fields of requests share their memory, so it is the distinct ones that count. */
const LIMITS = {
  http: { messages: 50_000, bytes: 40e6, fields: 100_000 },
  bytes: { messages: 20_000, bytes: 1.5e6, fields: Infinity },
};
/** The parser reads no more of one request, so a few huge ones cannot thin a sample away. */
const MOST_FIELDS_READ = 200;
const ENDS_FIELD = new Uint8Array(256);
for (const sign of '&\n,/') ENDS_FIELD[sign.charCodeAt(0)] = 1;

export interface Sample {
  /** In order of time: all messages of a service, or an even share of them. */
  sample: Message[];
  sampledAll: boolean;
}

/** What some messages would cost to learn from. */
class Load {
  readonly messages: Message[] = [];
  private bytes = 0;
  private readonly fields = new KeyIndex();

  constructor(private readonly limits: typeof LIMITS.http) {}

  get isTooLarge(): boolean {
    const { messages, bytes, fields } = this.limits;
    return this.messages.length > messages || this.bytes > bytes || this.fields.size > fields;
  }

  add(message: Message): void {
    const { bytes } = message;
    this.messages.push(message);
    this.bytes += bytes.length;
    if (this.limits.fields === Infinity) return;
    for (let at = 0, hash = 0, fields = 0; at < bytes.length && fields < MOST_FIELDS_READ; at++) {
      hash = Math.imul(hash ^ bytes[at], 0x01000193);
      if (!ENDS_FIELD[bytes[at]]) continue;
      this.fields.add(hash);
      hash = 0;
      fields++;
    }
  }

  halved(): Load {
    const half = new Load(this.limits);
    this.messages.forEach((message, place) => place % 2 === 0 && half.add(message));
    return half;
  }
}

/** Whenever the sample outgrows its limits, every other message goes, and half as many are taken from then on. */
export function sampleMessages(reader: MessageReader, { flows }: Service, http: boolean): Sample {
  const limits = LIMITS[http ? 'http' : 'bytes'];
  const flowStep = Math.ceil(flows.length / limits.messages);
  let load = new Load(limits);
  let [step, seen] = [1, 0];
  for (let at = 0; at < flows.length; at += flowStep) {
    reader.visit(flows[at], (message) => {
      if (seen++ % step !== 0) return;
      load.add({ ...message, bytes: Buffer.from(message.bytes) });
      if (!load.isTooLarge) return;
      load = load.halved();
      step *= 2;
    });
  }
  return { sample: load.messages.sort((a, b) => a.time - b.time), sampledAll: step * flowStep === 1 };
}
