import { logOnDialogues, ticketDialogue, ticketToken } from './kerberos';
import { DOMAIN_CONTROLLER, FILES, type NamedHost, type Workstation } from './site';
import { SmbSession } from './smb';
import type { Dialogue, Wire } from './wire';

const POLICY = 'office.example\\Policies\\{31B2F340-016D-11D2-945F-00C04FB984F9}\\gpt.ini';
const DOCUMENTS = ['prices', 'orders', 'stock', 'suppliers', 'rota', 'returns'];

const askController = (wire: Wire, time: number, client: Workstation, dialogue: Dialogue): number =>
  wire.tcp({ time, client, server: DOMAIN_CONTROLLER, port: 88 }, dialogue, 0.001) + 0.002;

/** Logs on, and gets a ticket for the shares of each server. Returns when that ended. */
export function logOn(
  wire: Wire,
  time: number,
  at: Workstation,
  account: string,
  servers: NamedHost[],
): number {
  return [
    ...logOnDialogues(wire.dice, time, account, at.name),
    ...servers.map(({ name }) => ticketDialogue(wire.dice, account, `cifs/${name}`)),
  ].reduce((start, dialogue) => askController(wire, start, at, dialogue), time);
}

export const sessionWith = ({ dice }: Wire, { name }: NamedHost): SmbSession =>
  new SmbSession(dice, name, ticketToken(dice, `cifs/${name}`));

/** The desk's user logs on, and Windows looks whether the domain's policy has changed. */
export function beginWork(wire: Wire, time: number, client: Workstation): void {
  const start = logOn(wire, time, client, client.account, [DOMAIN_CONTROLLER, FILES]);
  const { dialogue } = sessionWith(wire, DOMAIN_CONTROLLER)
    .connect('SYSVOL')
    .read(POLICY, Buffer.from('[General]\r\nVersion=12\r\n'));
  wire.tcp({ time: start, client, server: DOMAIN_CONTROLLER, port: 445 }, dialogue);
}

/** Reads a table on the team's share, or now and then saves one. */
export function useShare(wire: Wire, time: number, client: Workstation): void {
  const { dice } = wire;
  const path = `${dice.popular(DOCUMENTS)}.csv`;
  const table = Buffer.from(`item,quantity\r\n${'oak desk,12\r\n'.repeat(dice.around(30, 0.6))}`);
  const session = sessionWith(wire, FILES).connect(client.team);
  const { dialogue } = dice.chance(0.2) ? session.write(path, table) : session.read(path, table);
  wire.tcp({ time, client, server: FILES, port: 445 }, dialogue, dice.between(0.05, 1));
}
