import type { StreamProtocol } from '../kit/decoder';
import { LineDecoder, splitCommand } from '../kit/line-decoder';
import { recogniserOf } from '../kit/signatures';
import { DottedBulk } from './bulks';
import { MailMessage } from './message';
import { MailLogins } from './sasl';

// RFC 1939; RFC 5034 for AUTH.
const MAX_PIPELINED = 1024;

class Pop3Decoder extends LineDecoder {
  private readonly logins = new MailLogins(this.connection, 'pop3');
  private user = '';
  /** What each command that awaits its reply is. Replies come in order, and name no command. */
  private readonly unanswered: ('login' | 'message' | 'other')[] = [];
  private fetched?: MailMessage;

  override end(): void {
    super.end();
    this.logins.end();
  }

  protected command(line: string): void {
    if (line !== 'QUIT' && this.logins.respond(line)) return;
    // The final dot of the message before was not captured.
    if (this.fetched?.hasHoles && this.unanswered.length === 0) this.endBulk(false);
    const [verb, rest] = splitCommand(line);
    const isLogin = verb === 'PASS' || verb === 'APOP' || (verb === 'AUTH' && rest !== '');
    if (verb === 'USER') this.user = rest;
    else if (verb === 'PASS') this.logins.attempt('USER', this.user);
    else if (verb === 'APOP') this.logins.attempt(verb, rest.split(' ', 1)[0]);
    else if (isLogin) this.logins.begin(rest);
    if (this.unanswered.length < MAX_PIPELINED)
      this.unanswered.push(isLogin ? 'login' : verb === 'RETR' ? 'message' : 'other');
  }

  protected reply(line: string): void {
    const isOk = line.startsWith('+OK');
    if (line.startsWith('+ ')) this.logins.challenge(line.slice(2));
    if (!isOk && !line.startsWith('-ERR')) return;
    const asked = this.unanswered.shift();
    if (asked === 'login') this.logins.settle(isOk);
    else if (asked === 'message' && isOk)
      this.beginBulk(new DottedBulk((this.fetched = new MailMessage(this.connection, 'pop3', false))), false);
  }

  protected missCommand(): void {
    this.user = '';
    this.logins.miss();
  }
}

export const pop3: StreamProtocol = {
  name: 'pop3',
  recognise: recogniserOf('pop3'),
  resumesAnywhere: true,
  open: (connection) => new Pop3Decoder(connection),
};
