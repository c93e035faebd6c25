import { sumOf } from '@shared/base/statistics';
import { formatCount, plural } from '@shared/base/units';
import { allOf, quote } from '@shared/filter/write';
import { stackCost } from '@shared/methods/simplicity-codes';
import { distinct, selectRows, splitRows, uniqueRows, type Rows } from '../../../base/columns/rows';
import { maskTokens } from '../../../network/masking';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { Events } from '../../../traffic/events/event-tables';
import { textAt } from '../../../traffic/text-dictionary';
import { behaviourDetector, clue, type Candidate } from '../../kit/define';
import { DISCOUNT_BITS } from '../../kit/setting';
import { isVendorLink } from '../../kit/traits';
import { behavioursOf, endsOf, over } from '../../kit/words';

/** Fewer hosts than this do not show what is rare among them. */
const FEWEST_HOSTS = 3;
/** Fewer flows than this are a burst, as any page load makes. */
const FEWEST_REPEATS = 4;

interface Source {
  noun: string;
  field: string;
  flow: Int32Array;
  values: Uint32Array;
}

const sourcesOf = ({ http, tls, rpc, login }: Events): Source[] => [
  { noun: 'user agent', field: 'http.user_agent', flow: http.flow, values: http.user_agent },
  {
    noun: 'TLS fingerprint',
    field: 'tls.ja4',
    flow: tls.flow,
    values: tls.ja4.some(Boolean) ? tls.ja4 : tls.ja3,
  },
  { noun: 'operation', field: 'rpc.operation', flow: rpc.flow, values: rpc.operation },
  { noun: 'account', field: 'login.account', flow: login.flow, values: login.account },
];

function rareRepeats(scene: Scene, { noun, field, flow, values }: Source): Candidate[] {
  const { behaviours, census, traffic } = scene;
  const behaviourOf = (event: number): number => behaviours.of[flow[event]];
  const hostOf = (event: number): number => census.src[behaviourOf(event)];
  const events = selectRows(
    values.length,
    (event) =>
      values[event] !== 0 && scene.inside[hostOf(event)] && census.role[behaviourOf(event)] !== ROLE.relay,
  );
  const hosts = distinct(events, hostOf);
  if (hosts < FEWEST_HOSTS) return [];
  const uses = splitRows(events, 1, values).map((own) => ({
    own,
    behaviours: distinct(own, behaviourOf),
    isPrivate: distinct(own, hostOf) === 1,
  }));
  // Generating a value costs what it takes to pick a behaviour whose value is as narrowly used.
  const narrow = uses.filter(({ isPrivate, behaviours }) => isPrivate && behaviours < FEWEST_REPEATS);
  const generation = Math.log2(
    sumOf(uses, ({ behaviours }) => behaviours) / sumOf(narrow, ({ behaviours }) => behaviours),
  );

  return narrow.flatMap(({ own }): Candidate[] => {
    const flows: Rows = uniqueRows(own.map((event) => flow[event]));
    if (own.length < FEWEST_REPEATS) return [];
    const value = textAt(traffic.events.texts, values[own[0]]);
    const shown = `“${maskTokens(value)}”`;
    const chosen = behavioursOf(scene, flows);
    return [
      {
        host: hostOf(own[0]),
        flows,
        clues: [
          clue(
            generation - stackCost(1),
            () =>
              `Something rare repeats: of ${plural(hosts, 'host')}, only this one uses the ${noun} ${shown}, ${formatCount(own.length)} times.`,
          ),
          clue(
            isVendorLink(scene, chosen[0]) ? -DISCOUNT_BITS : 0,
            () => 'It talks to a large vendor or web service.',
          ),
        ],
        describe() {
          const { from, to, on } = endsOf(scene, chosen);
          return {
            identity: `${noun} of ${from.first} for ${to.first}`,
            kind: 'rare-repeat',
            title: `${from.words} keeps showing ${to.words} ${/^[aeio]/.test(noun) ? 'an' : 'a'} ${noun} that no other host uses`,
            why: `${shown} occurs ${formatCount(own.length)} times on ${on.words}${over(scene, flows)}, and nowhere else.`,
            couldAlsoBe: 'A program that only this host has, or a version that the others have not got yet.',
            checkNext: [
              `Find the program on ${from.first} that talks to ${to.examples}.`,
              'Count the values of this field in Protocols, rarest first.',
            ],
            severity: 'medium',
            comparison: null,
            subject: from.first,
            filter: allOf(
              from.filter,
              shown === `“${value}”` && noun !== 'TLS fingerprint' ? `${field} = ${quote(value)}` : to.filter,
            ),
          };
        },
      },
    ];
  });
}

export const rareRepeatsDetector = behaviourDetector({
  id: 'rare-repeats',
  title: 'Rare things that repeat',
  description:
    'Simplicity on events: a user agent, fingerprint, operation or account that is hard to come by, and yet comes again and again.',
  family: 'client',
  general: true,
  quotesContent: true,
  needs: ['addresses'],
  find(scene) {
    const sources = sourcesOf(scene.traffic.events).filter(({ values }) => values.length > 0);
    return sources.length === 0
      ? 'the input shows no requests, handshakes, calls or logins'
      : sources.flatMap((source) => rareRepeats(scene, source));
  },
});
