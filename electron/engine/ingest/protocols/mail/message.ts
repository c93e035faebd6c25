import type { Email } from 'postal-mime';
import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { ByteQueue } from '../../streams/byte-queue';
import type { Connection } from '../kit/decoder';
import { PassingFile } from '../kit/passing-file';

const MAX_MESSAGE_BYTES = 48 << 20;

/** A message, held until its end so that a MIME library can take it apart. */
export class MailMessage {
  hasHoles = false;
  /** As sent, captured or not. */
  size = 0;
  private readonly held = new ByteQueue();
  private readonly place: Place;

  /** Without an `envelope` the message is being fetched or filed, not sent, and only its files are reported. */
  constructor(
    private readonly connection: Connection,
    private readonly protocol: string,
    private readonly fromClient: boolean,
    private readonly envelope?: EventFacts<'mail'>,
  ) {
    this.place = connection.here();
  }

  get heldBytes(): number {
    return this.held.length;
  }

  add(bytes: Buffer): void {
    this.size += bytes.length;
    if (this.size <= MAX_MESSAGE_BYTES) this.held.push(bytes);
  }

  gap(missing: number): void {
    this.hasHoles = true;
    if (missing < Infinity) this.size += missing;
  }

  finish(reachedEnd: boolean): void {
    const isTooLong = this.size > MAX_MESSAGE_BYTES;
    if (isTooLong) this.connection.countCut('mail messages past the limit');
    if (this.size > 0) this.connection.later(this.report(reachedEnd && !this.hasHoles && !isTooLong));
  }

  private async parse(): Promise<Pick<Email, 'subject' | 'attachments'>> {
    const { default: PostalMime } = await import('postal-mime');
    return PostalMime.parse(this.held.bytes).catch(() => {
      this.connection.countCut('mail messages that could not be taken apart');
      return { attachments: [] };
    });
  }

  private async report(isWhole: boolean): Promise<void> {
    const { connection, protocol, fromClient, place, envelope, size } = this;
    const { subject, attachments } = await this.parse();
    for (const { filename, content } of attachments) {
      const file = new PassingFile(connection, { protocol, name: filename ?? '', fromClient }, place);
      file.add(Buffer.from(content as ArrayBuffer));
      file.finish(isWhole);
    }
    const names = attachments.flatMap(({ filename }) => filename ?? []).join(', ');
    if (envelope) connection.emit('mail', place, { ...envelope, subject, attachments: names, size });
  }
}
