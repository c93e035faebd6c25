import type { StreamProtocol } from '../kit/decoder';
import { LineDecoder, replyCode, splitCommand } from '../kit/line-decoder';
import { recogniserOf } from '../kit/signatures';
import { CountedBulk, DottedBulk } from './bulks';
import { MailMessage } from './message';
import { MailLogins } from './sasl';

// RFC 5321; RFC 4954 for AUTH; RFC 3030 for BDAT.
const [ACCEPTED, CHALLENGE] = [235, 334];
const REFUSALS = [454, 534, 535, 538];
const FIRST_ERROR = 400;
const MAX_RECIPIENTS = 1000;

const mailboxIn = (rest: string): string => /:\s*<?([^\s<>]*)/.exec(rest)?.[1] ?? '';

class SmtpDecoder extends LineDecoder {
  private readonly logins = new MailLogins(this.connection, 'smtp');
  private greeting = '';
  private sender = '';
  private recipients: string[] = [];
  private dotted?: MailMessage;
  /** One that comes in chunks, and lacks its last. */
  private chunked?: MailMessage;
  /** Commands that the server has yet to answer, which tells its refusal of DATA from that of a recipient. */
  private unanswered = 0;

  override get heldBytes(): number {
    return this.chunked?.heldBytes ?? super.heldBytes;
  }

  override end(): void {
    super.end();
    this.dropChunked();
    this.logins.end();
  }

  protected command(line: string): void {
    this.unanswered++;
    const [verb, rest] = splitCommand(line);
    if (line !== 'QUIT' && line !== 'DATA' && this.logins.respond(line)) return;
    if (verb === 'EHLO' || verb === 'HELO' || verb === 'LHLO') this.greeting = rest;
    else if (verb === 'AUTH') this.logins.begin(rest);
    else if (verb === 'MAIL') {
      this.dropChunked();
      this.sender = mailboxIn(rest);
      this.recipients = [];
    } else if (verb === 'RCPT') {
      if (this.recipients.length < MAX_RECIPIENTS) this.recipients.push(mailboxIn(rest));
      else this.connection.countCut('recipients past the limit');
    } else if (verb === 'DATA') this.beginBulk(new DottedBulk((this.dotted = this.message())), true);
    else if (verb === 'BDAT') {
      const message = this.chunked ?? this.message();
      const isLast = / last$/i.test(rest);
      this.chunked = isLast ? undefined : message;
      this.beginBulk(new CountedBulk(parseInt(rest, 10) || 0, message, isLast), true);
    }
  }

  protected reply(line: string): void {
    const code = replyCode(line);
    if (code === 0) return;
    this.unanswered = Math.max(0, this.unanswered - 1);
    if (code === CHALLENGE) this.logins.challenge(line.slice(4));
    else if (code === ACCEPTED || REFUSALS.includes(code))
      this.logins.settle(code === ACCEPTED, String(code));
    else if (code >= FIRST_ERROR) this.logins.end();

    // The message was refused before it began, or its final dot was not captured.
    const { dotted } = this;
    if (dotted && (dotted.hasHoles || (dotted.size === 0 && code >= FIRST_ERROR && this.unanswered === 0))) {
      this.dotted = undefined;
      this.endBulk(true);
    }
  }

  protected missCommand(): void {
    this.logins.miss();
  }

  private message(): MailMessage {
    const { greeting, sender, recipients } = this;
    return new MailMessage(this.connection, 'smtp', true, {
      greeting,
      sender,
      recipients: recipients.join(' '),
    });
  }

  private dropChunked(): void {
    this.chunked?.finish(false);
    this.chunked = undefined;
  }
}

export const smtp: StreamProtocol = {
  name: 'smtp',
  recognise: recogniserOf('smtp'),
  resumesAnywhere: true,
  open: (connection) => new SmtpDecoder(connection),
};
