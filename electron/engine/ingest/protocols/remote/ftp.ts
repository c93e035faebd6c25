import { accountFacts } from '../kit/accounts';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { LineDecoder, replyCode, splitCommand } from '../kit/line-decoder';
import { PassingFile } from '../kit/passing-file';
import { recogniserOf } from '../kit/signatures';
import { SecurityTokens } from '../windows/security-tokens';

// RFC 959; RFC 2428 for EPRT and EPSV.
const REPLY = { opening: 150, passive: 227, extendedPassive: 229, loggedIn: 230 };
const REFUSALS = [430, 530];
const FILE_COMMANDS = ['RETR', 'STOR', 'STOU', 'APPE'];
const LISTINGS = ['LIST', 'NLST', 'MLSD'];
/** No data connection uses a lower port, and to believe in one would hide another service's flow. */
const FIRST_DATA_PORT = 1024;

/** What the control connection says of a data connection, before it opens or after. */
interface Transfer {
  name: string;
  isListing: boolean;
  isResumed: boolean;
  size?: number;
}

function dataDecoder(connection: Connection, transfer: Transfer): StreamDecoder {
  let file: PassingFile | undefined;
  const opened = (fromClient: boolean): PassingFile =>
    (file ??= new PassingFile(connection, { protocol: 'ftp', name: transfer.name, fromClient }));
  return {
    read(bytes, fromClient) {
      if (transfer.isListing) connection.stop();
      else opened(fromClient).add(bytes);
      return bytes.length;
    },
    gap(_, __, fromClient) {
      opened(fromClient).gap();
      return true;
    },
    end: () =>
      file?.finish(!transfer.isResumed && (transfer.size ?? connection.hasClosed(file.origin.fromClient))),
  };
}

function portIn(text: string): number {
  const [, high, low, whole] = /(?:\d{1,3},){4}(\d{1,3}),(\d{1,3})|\|(\d{1,5})\|(?:\)|$)/.exec(text) ?? [];
  return whole ? Number(whole) : 256 * Number(high) + Number(low);
}

class FtpDecoder extends LineDecoder {
  private readonly attempts = new SecurityTokens(this.connection);
  /** A name that has had no password yet. Some servers need none. */
  private user?: string;
  private transfer?: Transfer;
  private isResumed = false;

  override end(): void {
    this.attempts.end();
  }

  protected command(line: string): void {
    const [verb, rest] = splitCommand(line);
    if (verb === 'USER') this.user = rest;
    else if (verb === 'PASS') this.attempt();
    else if (verb === 'PORT' || verb === 'EPRT') this.announce(portIn(rest));
    else if (verb === 'REST') this.isResumed = Number(rest) > 0;
    else if (this.transfer && (FILE_COMMANDS.includes(verb) || LISTINGS.includes(verb))) {
      this.transfer.name = rest.slice(rest.lastIndexOf('/') + 1);
      this.transfer.isListing = LISTINGS.includes(verb);
      this.transfer.isResumed = this.isResumed;
      this.isResumed = false;
    }
  }

  protected reply(line: string, isCut = false): void {
    const code = replyCode(line.replace(/^230-/, '230 '));
    if (code === REPLY.loggedIn || REFUSALS.includes(code)) {
      if (this.user !== undefined) this.attempt();
      this.attempts.settle(code === REPLY.loggedIn, String(code));
    } else if (isCut) return;
    else if (code === REPLY.passive || code === REPLY.extendedPassive) this.announce(portIn(line));
    else if (code === REPLY.opening && this.transfer)
      this.transfer.size = Number(/\((\d{1,15}) bytes\)/.exec(line)?.[1]) || undefined;
  }

  protected missCommand(): void {
    if (this.user !== undefined) this.attempt();
  }

  private attempt(): void {
    this.attempts.begin({ protocol: 'ftp', request: 'USER', ...accountFacts(this.user ?? '') });
    this.user = undefined;
  }

  private announce(port: number): void {
    if (!(port >= FIRST_DATA_PORT)) return;
    const transfer = (this.transfer = { name: '', isListing: false, isResumed: false });
    this.connection.expect(port, (connection) => dataDecoder(connection, transfer));
  }
}

export const ftp: StreamProtocol = {
  name: 'ftp',
  recognise: recogniserOf('ftp'),
  resumesAnywhere: true,
  open: (connection) => new FtpDecoder(connection),
};
