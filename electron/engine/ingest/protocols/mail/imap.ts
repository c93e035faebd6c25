import type { StreamProtocol } from '../kit/decoder';
import { LineDecoder, splitCommand } from '../kit/line-decoder';
import { recogniserOf } from '../kit/signatures';
import { CountedBulk } from './bulks';
import { MailMessage } from './message';
import { MailLogins } from './sasl';

// RFC 9051.
/** A line that ends so is followed by that many bytes. */
const LITERAL = /\{(\d{1,10})\+?\}$/;
const WHOLE_MESSAGE = /(BODY\[\]|RFC822) \{\d+\}$/i;
const LINE_END_LENGTH = 32;

class ImapDecoder extends LineDecoder {
  private readonly logins = new MailLogins(this.connection, 'imap');
  private loginTag = '';
  /** The length of an account that was announced as a literal, and begins the next line. */
  private accountLength = 0;

  override end(): void {
    super.end();
    this.logins.end();
  }

  protected command(line: string): void {
    if (this.logins.respond(line)) return;
    const [tag, words] = splitCommand(line);
    const [verb, rest] = splitCommand(words);
    if (this.accountLength > 0) {
      this.logins.attempt('LOGIN', Buffer.from(line).toString('utf8', 0, this.accountLength));
      this.accountLength = 0;
    } else if (verb === 'LOGIN') {
      this.loginTag = tag;
      const [, length, quoted, bare = ''] =
        /^(?:\{(\d{1,3})\+?\}$|"((?:[^"\\]|\\.){0,999})"|([^\s"]*))/.exec(rest) ?? [];
      if (length) this.accountLength = Number(length);
      else this.logins.attempt(verb, quoted?.replace(/\\(.)/g, '$1') ?? bare);
    } else if (verb === 'AUTHENTICATE') {
      this.loginTag = tag;
      this.logins.begin(rest);
    } else if (verb === 'APPEND') this.readLiteral(line, true, true);
    // Nothing more can be read of a compressed connection (RFC 4978).
    else if (verb === 'COMPRESS') this.connection.stop();
  }

  protected reply(line: string): void {
    const [tag, words] = splitCommand(line);
    const [status] = splitCommand(words);
    if (tag === '+') this.logins.challenge(words);
    else if (tag !== this.loginTag)
      this.readLiteral(line, false, WHOLE_MESSAGE.test(line.slice(-LINE_END_LENGTH)));
    else if (status === 'OK' || status === 'NO') this.logins.settle(status === 'OK');
    else this.logins.end();
  }

  protected missCommand(): void {
    this.accountLength = 0;
    this.logins.miss();
  }

  private readLiteral(line: string, fromClient: boolean, isMessage: boolean): void {
    const length = Number(LITERAL.exec(line.slice(-LINE_END_LENGTH))?.[1] ?? 0);
    if (length === 0) return;
    const message = isMessage ? new MailMessage(this.connection, 'imap', fromClient) : undefined;
    this.beginBulk(new CountedBulk(length, message), fromClient);
  }
}

export const imap: StreamProtocol = {
  name: 'imap',
  recognise: recogniserOf('imap'),
  resumesAnywhere: true,
  open: (connection) => new ImapDecoder(connection),
};
