import { group } from 'd3';
import { formatCount, plural } from '@shared/base/units';
import { countRows, type Rows } from '../../../base/columns/rows';
import { isMachineAccount } from '../../../network/windows-codes';
import {
  castOf,
  flowsOfEvents,
  isThroughout,
  mostWithin,
  someOf,
  timesOfEvents,
  within,
} from '../../kit/acts';
import { clue, doublings, type Candidate, type Clue } from '../../kit/define';
import { firstOfEach, type Logins } from './logins';

/** One person's typing errors make fewer names. */
const FEWEST_ACCOUNTS = 4;
/** Windows itself repeats a refused password this often. */
const USUAL_REPEATS = 6;
/** These say nothing of the password: the clock, the cipher or the realm was wrong. */
const NO_VERDICT = /SKEW|NOSUPP|WRONG_REALM|TOO_BIG|NO_LOGON_SERVERS|stronger|confidentiality/;
const UNKNOWN_ACCOUNT = /C_PRINCIPAL_UNKNOWN|NO_SUCH_USER/;
/** The detector of guessing counts these by their flows. */
const COUNTED_IN_FLOWS = ['ftp', 'telnet', 'smtp', 'pop3', 'imap', 'ssh'];

/** A person's password is put to the test, or the server tells whether the account exists. */
function isTry(logins: Logins, row: number): boolean {
  const { table, text } = logins;
  const account = logins.account(row);
  if (account === '' || isMachineAccount(account) || ['TGS', 'AP', 'anonymous'].includes(logins.request(row)))
    return false;
  return (table.result[row] !== 0 || table.error[row] !== 0) && !NO_VERDICT.test(text(table.error[row]));
}

const insideClue = ({ scene }: Logins, host: number): Clue =>
  clue(scene.inside[host] ? 4 : 0, () => 'The attempts come from inside.');

function spraying(logins: Logins, rows: Rows): Candidate[] {
  const { scene, table, text } = logins;
  const host = logins.client(rows[0]);
  const opened = new Set(Array.from(rows.filter(logins.succeeded), logins.account));
  const refused = rows.filter((row) => !opened.has(logins.account(row)));
  const lost = firstOfEach(refused, logins.account);
  // A terminal server or a gateway speaks for many people, most of whom get in.
  if (lost.length < FEWEST_ACCOUNTS || lost.length <= opened.size) return [];

  const times = timesOfEvents(table, lost);
  const [start, end] = [times[0] - 10, table.time[refused[refused.length - 1]] + 60];
  const during = rows.filter((row) => table.time[row] >= start && table.time[row] <= end);
  const won = [...new Set(Array.from(during.filter(logins.succeeded), logins.account))];
  const isCounted = COUNTED_IN_FLOWS.includes(text(table.protocol[lost[0]]));
  if (!scene.inside[host] && won.length === 0 && isCounted) return [];

  const quickest = mostWithin(times, 10);
  const unknown = countRows(lost, (row) => UNKNOWN_ACCOUNT.test(text(table.error[row])));
  const isListing = !refused.some(
    (row) => logins.failed(row) && !UNKNOWN_ACCOUNT.test(text(table.error[row])),
  );
  const flows = flowsOfEvents(table, during);
  return [
    {
      host,
      flows,
      clues: [
        clue(
          Math.min(30, doublings(lost.length, 2, 6)),
          () => `It never got in with ${plural(lost.length, 'account')} that it tried.`,
        ),
        clue(
          lost.length >= 3 * opened.size ? 0 : -6,
          () => `It got in with ${plural(opened.size, 'account')}.`,
        ),
        clue(
          quickest >= FEWEST_ACCOUNTS ? 8 : 0,
          () => `It tried ${plural(quickest, 'account')} within 10 s, faster than people type.`,
        ),
        insideClue(logins, host),
      ],
      describe() {
        const { actor, targets, examples, filter } = castOf(scene, flows);
        const tried = plural(lost.length + won.length, 'account');
        const names = someOf(Array.from(lost.subarray(0, 4), logins.account), lost.length);
        return {
          identity: `accounts ${actor} > ${examples}`,
          kind: isListing ? 'account-enumeration' : 'spraying',
          title: isListing
            ? `${actor} tested which of ${tried} exist on ${targets}`
            : `${actor} tried passwords for ${tried} on ${targets}${won.length > 0 ? ', and got in' : ''}`,
          why: [
            `${isListing ? 'Account enumeration' : 'Password spraying'} looks like this: logins as ${names} came to nothing${within(times)}.`,
            unknown > 0 ? `${formatCount(unknown)} of the accounts do not exist.` : '',
            won.length > 0 ? `Meanwhile it was let in as ${someOf(won)}.` : '',
          ]
            .filter(Boolean)
            .join(' '),
          couldAlsoBe: 'A password audit, or a gateway that passes on the guessing of others.',
          checkNext: [
            won.length > 0
              ? `See what ${someOf(won)} did next, and change the password.`
              : `Look for accepted logins from ${actor} in the logs of ${examples}.`,
            `Find the process on ${actor} that logs in.`,
          ],
          severity: scene.inside[host] || won.length > 0 ? 'high' : 'medium',
          comparison: null,
          subject: actor,
          filter,
        };
      },
    },
  ];
}

function guessing(logins: Logins, rows: Rows): Candidate[] {
  const { scene, table, text } = logins;
  const failures = rows.filter(
    (row) => logins.failed(row) && !COUNTED_IN_FLOWS.includes(text(table.protocol[row])),
  );
  if (failures.length <= 2 * USUAL_REPEATS) return [];
  const [host, account] = [logins.client(rows[0]), logins.account(rows[0])];
  const times = timesOfEvents(table, failures);
  const most = mostWithin(times, 60);
  const last = times[times.length - 1];
  const gotIn = rows.some(
    (row) => logins.succeeded(row) && table.time[row] >= times[USUAL_REPEATS] && table.time[row] <= last + 60,
  );
  const wasIn = rows.some((row) => logins.succeeded(row) && table.time[row] < times[0]);
  const flows = flowsOfEvents(table, rows);
  return [
    {
      host,
      flows,
      clues: [
        clue(
          Math.min(26, doublings(most, USUAL_REPEATS, 6)),
          () => `${plural(most, 'login')} as one account failed within a minute.`,
        ),
        clue(
          Math.min(6, doublings(failures.length, 4 * USUAL_REPEATS, 2)),
          () => `${formatCount(failures.length)} failed in all.`,
        ),
        clue(gotIn && !wasIn ? 6 : 0, () => 'Then a login was accepted.'),
        clue(wasIn ? -6 : 0, () => 'It had logged in with this account before.'),
        clue(
          isThroughout(scene, times, 3600) ? -6 : 0,
          () => 'It fails from start to end, as a stored password does that is out of date.',
        ),
        insideClue(logins, host),
      ],
      describe() {
        const { actor, targets, examples, filter } = castOf(scene, flows);
        return {
          identity: `account ${account} ${actor} > ${examples}`,
          kind: 'guessing',
          title: `${actor} seems to guess the password of one account on ${targets}${gotIn ? ', and got in' : ''}`,
          why: `${plural(failures.length, 'login')} as ${account} failed${within(times)}.`,
          couldAlsoBe: 'A program that keeps trying a password that has been changed.',
          checkNext: [
            `Find the process on ${actor} that logs in.`,
            `See whether ${account} is locked, or has logged in since.`,
          ],
          severity: scene.inside[host] || gotIn ? 'high' : 'low',
          comparison: null,
          subject: actor,
          filter,
        };
      },
    },
  ];
}

export function passwordCandidates(logins: Logins): Candidate[] {
  return logins
    .byClient((row) => isTry(logins, row))
    .flatMap((rows) => [
      ...spraying(logins, rows),
      ...[...group(rows, logins.account).values()].flatMap((own) => guessing(logins, Uint32Array.from(own))),
    ]);
}
