import { plural } from '@shared/base/units';
import { firstPassing } from '../../../base/columns/order';
import { countRows, selectRows, type Rows } from '../../../base/columns/rows';
import { isMachineAccount } from '../../../network/windows-codes';
import { hasRole } from '../../../traffic/identities/roles';
import { castOf, flowsOfEvents, mostWithin, someOf, timesOfEvents, within } from '../../kit/acts';
import { clue, doublings, type Candidate, type Clue } from '../../kit/define';
import { firstOfEach, type Logins } from './logins';

/** Services that run under a machine's account, whose password is random and cannot be cracked. */
const MACHINE_SERVICE =
  /^(krbtgt|kadmin|cifs|host|ldap|gc|dns|rpcss|rpc|termsrv|wsman|netlogon|protectedstorage|restrictedkrbhost|[\da-f-]{36})\/|\$(@|$)/;
const isWeak = (cipher: string): boolean => /^(rc4|des-)/.test(cipher);
const USE_SECONDS = 10;
const MOST_CHECKED = 50;

interface Harvest {
  /** What was asked for: "service tickets". */
  tickets: string;
  names: string[];
  method: string;
}

function candidateOf(
  logins: Logins,
  rows: Rows,
  clues: Clue[],
  { tickets, names, method }: Harvest,
): Candidate {
  const { scene, table } = logins;
  const flows = flowsOfEvents(table, rows);
  return {
    host: logins.client(rows[0]),
    flows,
    clues,
    describe() {
      const { actor, targets, filter } = castOf(scene, flows);
      return {
        identity: `${method} ${actor}`,
        kind: method.toLowerCase().replace(' ', '-'),
        title: `${actor} collected Kerberos tickets for ${tickets} from ${targets}`,
        why: `It got tickets for ${someOf(names)}${within(timesOfEvents(table, rows))}. Each is sealed with an account’s password, which can then be cracked offline (${method}).`,
        couldAlsoBe: 'An old application or account, an inventory tool, or a security audit.',
        checkNext: [
          `Find the process on ${actor} that asked.`,
          'Give those accounts long random passwords, and see where they have logged in since.',
        ],
        severity: 'high',
        comparison: null,
        subject: actor,
        filter,
      };
    },
  };
}

/** A client that needs a ticket goes on to the service at once. */
function isUsed(logins: Logins, row: number): boolean {
  const { traffic, inside } = logins.scene;
  const { flows } = traffic;
  const time = logins.table.time[row];
  let flow = firstPassing(0, flows.count, (other) => flows.start[other] >= time - USE_SECONDS / 5);
  for (; flows.start[flow] <= time + USE_SECONDS; flow++)
    if (
      flows.src[flow] === logins.client(row) &&
      inside[flows.dst[flow]] &&
      !hasRole(traffic, flows.dst[flow], 'controller')
    )
      return true;
  return false;
}

function serviceTickets(logins: Logins): Candidate[] {
  const { table, text } = logins;
  const granted = selectRows(table.count, (row) => table.cipher[row] !== 0 && logins.succeeded(row));
  const weakness = (row: number): boolean => isWeak(text(table.cipher[row]));
  const clients = new Map<string, Set<number>>();
  for (const row of granted)
    clients.set(logins.service(row), (clients.get(logins.service(row)) ?? new Set()).add(logins.client(row)));
  const ordinary = granted.filter((row) => MACHINE_SERVICE.test(logins.service(row)));
  const isOldDomain = 2 * countRows(ordinary, weakness) > ordinary.length;

  const isWorthCracking = (row: number): boolean => {
    const service = logins.service(row);
    if (
      service === '' ||
      service.split('@')[0] === logins.account(row) ||
      (clients.get(service)?.size ?? 0) > 2
    )
      return false;
    return (
      !MACHINE_SERVICE.test(service) || (weakness(row) && !isOldDomain && !service.startsWith('krbtgt/'))
    );
  };
  return logins
    .byClient((row) => logins.request(row) === 'TGS' && logins.succeeded(row) && isWorthCracking(row))
    .map((rows) => {
      const each = firstOfEach(rows, logins.service);
      const most = mostWithin(timesOfEvents(table, each), 60);
      const weak = isOldDomain ? 0 : countRows(each, weakness);
      const checked = each.subarray(0, MOST_CHECKED);
      const isIdle = 2 * countRows(checked, (row) => isUsed(logins, row)) < checked.length;
      const asksForWeak = !isOldDomain && each.some((row) => isWeak(text(table.asked_cipher[row])));
      const clues = [
        clue(
          weak > 0 ? 10 + Math.min(8, doublings(Math.min(weak, most), 1, 4)) : 0,
          () => `${plural(weak, 'ticket')} came under a weak cipher, which is quick to crack.`,
        ),
        clue(asksForWeak ? 6 : 0, () => 'It asked for the weak cipher.'),
        clue(
          Math.min(20, doublings(most, 2, 5)),
          () => `It asked for ${plural(most, 'service')} that others hardly use, within a minute.`,
        ),
        clue(isIdle ? 5 : -4, () =>
          isIdle ? 'It did not go on to use the tickets.' : 'It went on to call other inside hosts.',
        ),
      ];
      const names = Array.from(each, logins.service);
      return candidateOf(logins, rows, clues, {
        tickets: plural(each.length, 'service account'),
        names,
        method: 'Kerberoasting',
      });
    });
}

function unprovedTickets(logins: Logins): Candidate[] {
  const { table, text } = logins;
  const inUse = new Set<string>();
  let isProofUsual = false;
  for (let row = 0; row < table.count; row++) {
    if (logins.request(row) === 'TGS') inUse.add(`${logins.client(row)} ${logins.account(row)}`);
    isProofUsual ||= text(table.error[row]) === 'KDC_ERR_PREAUTH_REQUIRED';
  }
  const isHarvested = (row: number): boolean =>
    table.unproved[row] === 1 &&
    logins.succeeded(row) &&
    !isMachineAccount(logins.account(row)) &&
    !inUse.has(`${logins.client(row)} ${logins.account(row)}`);
  return logins.byClient(isHarvested).map((rows) => {
    const each = firstOfEach(rows, logins.account);
    const most = mostWithin(timesOfEvents(table, each), 60);
    const clues = [
      clue(
        9 + Math.min(16, doublings(most, 1, 6)),
        () =>
          `It got tickets for ${plural(each.length, 'account')} without proving a password, and used none.`,
      ),
      clue(isProofUsual ? 5 : 0, () => 'Other accounts here must prove theirs.'),
      clue(
        each.some((row) => isWeak(text(table.asked_cipher[row]))) ? 8 : 0,
        () => 'It asked for a weak cipher, which is quick to crack.',
      ),
    ];
    const names = Array.from(each, logins.account);
    return candidateOf(logins, rows, clues, {
      tickets: `${plural(each.length, 'account')} without a password`,
      names,
      method: 'AS-REP roasting',
    });
  });
}

export const ticketCandidates = (logins: Logins): Candidate[] => [
  ...serviceTickets(logins),
  ...unprovedTickets(logins),
];
