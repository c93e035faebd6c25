/* eslint-disable no-control-regex -- terminals are steered by control characters */
import type { Place } from '../../../traffic/events/event-tables';
import { accountFacts } from '../kit/accounts';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { recogniserOf } from '../kit/signatures';

// RFC 854 and 855.
const COMMAND = /\xff(?:\xfa[^]{0,1024}?\xff\xf0|[\xfb-\xfe][^]|[^\xfa-\xfe])/y;
const MAX_COMMAND_BYTES = 1030;
const IAC = 0xff;

const DECORATION = /\0|\x1b\[[\d;?]{0,20}[a-z]/gi;
const NAME_PROMPT = /(?<!last )(?:login|user ?name|user): *$/i;
const PASSWORD_PROMPT = /password[^\n:]{0,40}: *$/i;
const SHELL_PROMPT = /[$#>%] ?$/;
const SCREEN_LENGTH = 2048;
const MAX_NAME_LENGTH = 256;
/** So much may pass without a prompt before the session is taken to be past its login. */
const PATIENCE_BYTES = 1 << 14;

/**
 * Telnet has no status codes, so this goes by what login programs and shells print. The screen is judged when the
 * client types, because only then is it known to be whole.
 */
class TelnetDecoder implements StreamDecoder {
  private screen = '';
  private typing?: 'name' | 'password';
  private name = '';
  private attempt?: { place: Place; hasPassword: boolean };
  private sincePrompt = 0;

  constructor(private readonly connection: Connection) {}

  read(bytes: Buffer, fromClient: boolean): number {
    if (bytes[0] === IAC) {
      COMMAND.lastIndex = 0;
      const length = COMMAND.exec(bytes.toString('latin1', 0, MAX_COMMAND_BYTES))?.[0].length;
      return length ?? (bytes.length < MAX_COMMAND_BYTES ? 0 : 1);
    }
    const end = bytes.includes(IAC) ? bytes.indexOf(IAC) : bytes.length;
    const text = bytes.toString('latin1', 0, end);
    if (fromClient) this.type(text);
    else this.screen = (this.screen + text).slice(-SCREEN_LENGTH);
    if ((this.sincePrompt += end) > PATIENCE_BYTES) this.connection.stop();
    return end;
  }

  gap(_: Buffer, __: number, fromClient: boolean): boolean {
    if (fromClient) this.judgeScreen();
    // What follows the hole may be the password.
    if (this.typing === 'name' && fromClient) this.typing = undefined;
    return true;
  }

  end(): void {
    this.judgeScreen();
    this.settle('');
  }

  private type(text: string): void {
    // The second byte of a line's end is no answer to a prompt.
    if (/^[\n\0]$/.test(text) && !this.typing) return;
    this.judgeScreen();
    for (const key of text) {
      if (!this.typing) return;
      if (key === '\r' || key === '\n') this.enter();
      else if (this.typing === 'password') continue;
      else if (key === '\b' || key === '\x7f') this.name = this.name.slice(0, -1);
      else if (key >= ' ' && this.name.length < MAX_NAME_LENGTH) this.name += key;
    }
  }

  private enter(): void {
    this.attempt = { place: this.connection.here(), hasPassword: this.typing === 'password' };
    this.typing = undefined;
    this.screen = '';
  }

  private judgeScreen(): void {
    const screen = this.screen.replace(DECORATION, '');
    const tail = screen.slice(-80);
    const asked = NAME_PROMPT.test(tail) ? 'name' : PASSWORD_PROMPT.test(tail) ? 'password' : undefined;
    if (this.attempt) {
      if (asked || /login incorrect/i.test(screen)) this.settle('failure');
      else if (SHELL_PROMPT.test(tail) || /last login/i.test(screen)) this.settle('success');
      else if (/incorrect|failed|invalid|denied|bad password/i.test(screen)) this.settle('failure');
    }
    if (!asked) return;
    this.typing = asked;
    if (asked === 'name') this.name = '';
    this.screen = '';
    this.sincePrompt = 0;
  }

  private settle(result: string): void {
    const { attempt, connection } = this;
    this.attempt = undefined;
    if (!attempt || (!attempt.hasPassword && result !== 'success')) return;
    connection.emit('login', attempt.place, { protocol: 'telnet', ...accountFacts(this.name), result });
    if (result === 'success') connection.stop();
  }
}

export const telnet: StreamProtocol = {
  name: 'telnet',
  recognise: recogniserOf('telnet'),
  resumesAnywhere: true,
  open: (connection) => new TelnetDecoder(connection),
};
