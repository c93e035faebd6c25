import { plural } from '@shared/base/units';
import { oneOf } from '@shared/filter/write';
import { joinRows, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { maskTokens } from '../../../network/masking';
import type { Scene } from '../../../traffic/behaviours/scene';
import { addressCodes, eventTexts, textReader } from '../../../traffic/events/readers';
import { identitiesOf } from '../../../traffic/identities/identities';
import { flowsOfEvents, someOf } from '../../kit/acts';
import { clue, doublings, type Candidate } from '../../kit/define';
import { address } from '../../kit/words';

/** Windows asks for these by itself, to find a proxy or a tunnel. No ordinary host bears them. */
const AUTOMATIC_NAMES = ['wpad', 'isatap'];
const NETBIOS_LENGTH = 15;
const LOGIN_SECONDS = 30;

const shortName = (name: string): string =>
  name.toLowerCase().split(/[.<]/)[0].trim().slice(0, NETBIOS_LENGTH);

/** The NTLM logins that the host received just after its answers. */
function loginsAfter({ traffic }: Scene, host: number, answers: Rows): Rows {
  const { login, dns } = traffic.events;
  const text = eventTexts(traffic);
  const [first, last] = [dns.time[answers[0]], dns.time[answers[answers.length - 1]] + LOGIN_SECONDS];
  return selectRows(
    login.count,
    (row) =>
      traffic.flows.dst[login.flow[row]] === host &&
      login.time[row] >= first &&
      login.time[row] <= last &&
      text(login.protocol[row]) === 'ntlm',
  );
}

/** Hosts that answer the local segment's calls for names that are not theirs. */
export function nameImpostors(scene: Scene): Candidate[] {
  const { traffic } = scene;
  const { flows } = traffic;
  const { dns } = traffic.events;
  const text = eventTexts(traffic);
  const nameOf = textReader(traffic, shortName);
  const answerOf = textReader(traffic, (answers) => addressCodes(traffic)(answers.split(' ')[0]));
  // A name server answers for others, and a poisoner gives its own address.
  const answers = selectRows(dns.count, (row) => {
    if (!dns.answers[row] || !dns.rcode[row] || !['llmnr', 'nbns'].includes(text(dns.protocol[row])))
      return false;
    const host = text(dns.type[row]) === 'REGISTER' ? 0 : answerOf(dns.answers[row]);
    return host !== 0 && (host === flows.src[dns.flow[row]] || host === flows.dst[dns.flow[row]]);
  });

  return splitRows(answers, 1, (row) => answerOf(dns.answers[row])).flatMap((rows) => {
    const host = answerOf(dns.answers[rows[0]]);
    const own = identitiesOf(traffic)
      .known(host, 'names')
      .map(({ value }) => shortName(value));
    // A host also answers for its workgroup, but only in NetBIOS.
    const inLlmnr = rows.filter((row) => text(dns.protocol[row]) === 'llmnr');
    const foreignIn = (some: Rows): string[] =>
      [...new Set(Array.from(some, (row) => nameOf(dns.query[row])))].filter(
        (name) => !own.includes(name) && /^[^*%]/.test(name),
      );
    const [names, plainNames] = [foreignIn(rows), foreignIn(inLlmnr)];
    if (names.length === 0) return [];
    const automatic = names.filter((name) => AUTOMATIC_NAMES.includes(name));
    const isOtherwiseNamed = own.length > 0 && plainNames.length > 0;
    const variety = Math.max(doublings(plainNames.length, 1, 10), doublings(names.length, 2, 10));
    const logins =
      isOtherwiseNamed || variety > 0 || automatic.length > 0
        ? loginsAfter(scene, host, rows)
        : new Uint32Array();
    return {
      host,
      flows: joinRows([flowsOfEvents(dns, rows), flowsOfEvents(traffic.events.login, logins)]),
      clues: [
        clue(
          Math.min(24, variety),
          () => `It answered for ${plural(names.length, 'name')}, where a host has one.`,
        ),
        clue(
          automatic.length > 0 ? 18 : 0,
          () => `It answered for ${automatic[0]}, which Windows asks for by itself.`,
        ),
        clue(isOtherwiseNamed ? 8 : 0, () => `Elsewhere it calls itself ${own[0]}.`),
        clue(
          logins.length > 0 ? 9 : 0,
          () => `It then received ${plural(logins.length, 'NTLM login')}, which can be cracked or relayed.`,
        ),
      ],
      describe() {
        const actor = address(scene, host);
        return {
          identity: `name poisoning ${actor}`,
          kind: 'name-poisoning',
          title: `${actor} answered LLMNR or NBNS calls for names that seem not to be its own`,
          why: `It gave its own address for ${someOf(names.map((name) => `“${maskTokens(name)}”`))}. By such poisoning, or spoofing, a host draws its neighbours’ logins to itself.`,
          couldAlsoBe: 'A file server that is known by several names.',
          checkNext: [
            `Find the switch port of ${actor}.`,
            'Change the passwords of the accounts that logged in to it.',
          ],
          severity: 'high',
          comparison: null,
          subject: actor,
          filter: oneOf('host', [actor]),
        };
      },
    };
  });
}
