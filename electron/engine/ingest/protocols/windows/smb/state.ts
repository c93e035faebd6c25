import { ntStatus } from '../../../../network/windows-codes';
import type { EventFacts } from '../../../../traffic/events/event-tables';
import { Awaiting } from '../../binary/awaiting';
import type { MaybeTail } from '../../binary/framer';
import type { Connection } from '../../kit/decoder';
import { SecurityTokens } from '../security-tokens';
import { OpenFile } from './open-file';

/** What to do with the response to a request. It is called without one if none comes. */
export type Sequel = (response?: { bytes: Buffer; status: number }) => MaybeTail;

/** The session and the share that a message names. */
export interface Scope {
  session: string;
  tree: number;
}

const MORE_PROCESSING_REQUIRED = 0xc0000016;
const MAX_WAITING = 1024;
const MAX_OPEN_FILES = 1024;
const MAX_SHARES = 256;

/** What one SMB connection has open, whatever its version. */
export class SmbState {
  readonly tokens: SecurityTokens;
  readonly sequels = new Awaiting<number, Sequel>(MAX_WAITING, (sequel) => sequel());
  private readonly accounts = new Awaiting<string, string>(MAX_SHARES);
  private readonly shares = new Awaiting<string, string>(MAX_SHARES);
  private readonly hidden = new Awaiting<string, true>(MAX_SHARES);
  private isEnding = false;
  readonly files = new Awaiting<string, OpenFile>(MAX_OPEN_FILES, (file) => {
    if (!this.isEnding) this.connection.countCut('open SMB files that were no longer followed');
    file.finish(false);
  });

  constructor(private readonly connection: Connection) {
    this.tokens = new SecurityTokens(connection);
  }

  loginAnswered(session: string, status: number): void {
    if (status === MORE_PROCESSING_REQUIRED) return;
    if (status === 0) this.accounts.add(session, this.tokens.account);
    this.tokens.settle(status === 0, ntStatus(status));
  }

  /** Reports an operation once its status is known, after which `then` gets a response that grants it. */
  operation(facts: EventFacts<'smb'>, then?: (response: Buffer) => void): Sequel {
    const place = this.connection.here();
    return (response) => {
      this.connection.emit('smb', place, { ...facts, status: response && ntStatus(response.status) });
      if (response?.status === 0) then?.(response.bytes);
    };
  }

  connect(session: string, share: string, scopeOf: (response: Buffer) => Scope): Sequel {
    return this.operation({ action: 'connect', share, account: this.accounts.get(session) }, (response) => {
      const granted = scopeOf(response);
      this.shares.add(`${granted.session} ${granted.tree}`, share);
    });
  }

  file({ session, tree }: Scope, path?: string): OpenFile {
    const share = this.shares.get(`${session} ${tree}`);
    const isPipe = share === undefined ? undefined : /\\IPC\$$/i.test(share);
    return new OpenFile(this.connection, { share, path, account: this.accounts.get(session) }, isPipe);
  }

  /** One that was opened before the capture began has no name. */
  fileOf(scope: Scope, id: string): OpenFile {
    return this.files.get(id) ?? this.opened(id, this.file(scope));
  }

  opened(id: string, file: OpenFile): OpenFile {
    this.files.take(id)?.finish(false);
    return this.files.add(id, file);
  }

  encrypted(session: string): void {
    if (this.hidden.get(session)) return;
    this.hidden.add(session, true);
    const account = this.accounts.get(session);
    this.connection.emit('smb', this.connection.here(), { action: 'encrypted', account });
  }

  end(): void {
    this.isEnding = true;
    this.tokens.end();
    this.sequels.end();
    this.files.end();
  }
}
