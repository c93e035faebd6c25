import { formatCount, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { Comparison } from '@shared/findings/finding';
import { KeyIndex } from '../../../base/columns/key-index';
import { countRows, distinct, joinRows, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { ADMINISTRATION, tcp } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isOutbound } from '../../kit/channels';
import {
  behaviourDetector,
  clue,
  CONTACTS,
  doublings,
  type Description,
  type Candidate,
} from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { DISCOUNT_BITS } from '../../kit/setting';
import { over, endsOf } from '../../kit/words';

const USUAL_TARGETS = 2;
const FEWEST_TARGETS = 5;
/** A port with more clients than this is a server's, such as a file share or a domain controller. */
const FEW_CLIENTS = 2;
/** More hosts than this that fan out alike are told as one gang. */
const FEW_HOSTS = 3;
const MAIL = new Set(tcp(25, 465, 587));

/** One host's behaviours on one kind of port. */
interface Fan {
  host: number;
  chosen: Rows;
  reached: number;
}

function reachedBy({ census: { served, dst } }: Scene, chosen: Rows): number {
  return distinct(
    chosen.filter((behaviour) => served[behaviour] > 0),
    dst,
  );
}

/** Behaviours from inside on administrative ports, but for those with servers that many use. */
function administration({ census: { src, dst, service, role, served }, inside }: Scene): Rows {
  const chosen = selectRows(
    src.length,
    (behaviour) =>
      inside[src[behaviour]] && role[behaviour] === ROLE.plain && ADMINISTRATION.has(service[behaviour]),
  );
  const endpoints = new KeyIndex();
  const clients = new Uint32Array(chosen.length);
  for (const behaviour of chosen)
    clients[endpoints.add(dst[behaviour], service[behaviour])] += Math.sign(served[behaviour]);
  return chosen.filter(
    (behaviour) => clients[endpoints.find(dst[behaviour], service[behaviour])] <= FEW_CLIENTS,
  );
}

/** Mail that leaves the network from hosts that take none in. */
function directMail(scene: Scene): Rows {
  const { src, dst, service, role, served } = scene.census;
  const chosen = selectRows(
    src.length,
    (behaviour) => role[behaviour] === ROLE.plain && MAIL.has(service[behaviour]),
  );
  const servers = new Set(
    chosen.filter((behaviour) => served[behaviour] > 0).map((behaviour) => dst[behaviour]),
  );
  return chosen.filter(
    (behaviour) =>
      scene.inside[src[behaviour]] && isOutbound(scene, behaviour) && !servers.has(src[behaviour]),
  );
}

/** How many targets a host would reach if it spent as much of its traffic on them as the hosts that do not fan out. */
function usualReach({ census: { src, served }, inside }: Scene, fans: Fan[]): (host: number) => number {
  const busy = new Float64Array(inside.length);
  for (let behaviour = 0; behaviour < src.length; behaviour++)
    if (inside[src[behaviour]]) busy[src[behaviour]] += served[behaviour];
  let [flows, targets] = [busy.reduce((total, own) => total + own, 1), 0];
  for (const { host, reached } of fans) {
    if (reached >= FEWEST_TARGETS) flows -= busy[host];
    else targets += reached;
  }
  // One or two neighbours with an SSH session do not make it a custom.
  const rate = Math.max(0, targets - FEW_HOSTS * FEWEST_TARGETS) / flows;
  return (host) => USUAL_TARGETS * Math.max(1, 2 * rate * busy[host]);
}

function describe(scene: Scene, chosen: Rows, mail: boolean, comparison: Comparison | null): Description {
  const { from, to, on } = endsOf(scene, chosen);
  const flows = flowsOf(scene.behaviours, chosen);
  const reached = formatCount(reachedBy(scene, chosen));
  const failures = countRows(chosen, (behaviour) => scene.census.served[behaviour] === 0);
  const gang = from.count > 1;
  return {
    identity: `${mail ? 'mail' : 'administration'} from ${gang ? 'many hosts' : from.first}`,
    kind: mail ? 'mass-mail' : 'fan-out',
    title: mail
      ? `${from.words} sent mail straight to ${reached} servers`
      : `${from.words} connected to ${reached} hosts on administrative ports`,
    why: `${plural(flows.length, 'flow')} on ${on.examples}${over(scene, flows)}, ${gang ? `from ${from.examples}` : `to ${to.examples}`}.${failures > 0 ? ` ${plural(failures, 'contact')} failed.` : ''}`,
    couldAlsoBe: mail
      ? 'A mail server that only sends, such as one for newsletters.'
      : "An administrator's workstation, or a server for backups, patches or inventory.",
    checkNext: mail
      ? [
          `Ask whether ${from.examples} should deliver mail.`,
          'Read the senders and subjects, if they are in the clear.',
        ]
      : [
          `Ask whether ${from.examples} should administer other hosts.`,
          `See which account logged in to ${to.examples}.`,
        ],
    severity: 'high',
    comparison,
    subject: from.first,
    filter: allOf(from.filter, on.filter),
    stage: 'outbound-scan',
  };
}

function candidatesAmong(scene: Scene, contacts: Rows, mail: boolean): Candidate[] {
  const { src, activeHosts } = scene.census;
  const fans = splitRows(contacts, 1, src).map((chosen) => ({
    host: src[chosen[0]],
    chosen,
    reached: reachedBy(scene, chosen),
  }));
  const usual = usualReach(scene, fans);
  const wide = fans
    .filter(({ host, reached }) => reached >= FEWEST_TARGETS && reached > usual(host))
    .sort((a, b) => b.reached / usual(b.host) - a.reached / usual(a.host));
  const compare = comparer('Hosts reached on such ports', 'hosts', 'count', () =>
    Array.from({ length: Math.max(activeHosts, fans.length) }, (_, at) => fans.at(at)?.reached ?? 0),
  );
  const peersOf = ({ reached }: Fan): Fan[] => wide.filter((fan) => 2 * fan.reached >= reached);

  // The widest few are told alone for as long as they stand clear of the others.
  const alone = wide.slice(0, FEW_HOSTS).filter((fan) => peersOf(fan).length <= FEW_HOSTS);
  const rest = wide.filter((fan) => !alone.includes(fan));
  return [...alone.map((fan) => [fan]), ...(rest.length > 0 ? [rest] : [])].map((gang) => {
    const [{ host, reached }] = gang;
    const chosen = joinRows(gang.map((fan) => fan.chosen));
    const rivals = peersOf(gang[0]).length - 1;
    const excess = doublings(reached, usual(host), 4);
    return {
      host,
      flows: flowsOf(scene.behaviours, chosen),
      clues: [
        clue(
          excess,
          () =>
            `${gang.length > 1 ? 'One of them' : 'It'} reaches ${formatCount(reached)} ${mail ? 'mail servers' : 'hosts that hardly anyone else connects to on these ports'}, where up to ${formatCount(usual(host))} would be usual.`,
        ),
        clue(Math.min(6, excess, Math.log2((activeHosts + 8) / (rivals + 1))), () =>
          rivals === 0
            ? 'No other host here comes close.'
            : `Of the other hosts here, ${formatCount(rivals)} ${rivals === 1 ? 'comes' : 'come'} close.`,
        ),
        clue(
          2 * countRows(chosen, (behaviour) => scene.profiles.beats[behaviour] > 0) > chosen.length
            ? -2 * DISCOUNT_BITS
            : 0,
          () => 'It visits them on a schedule, as a monitor does.',
        ),
      ],
      describe: () => describe(scene, chosen, mail, compare(reached)),
    };
  });
}

export const fanOutDetector = behaviourDetector({
  id: 'fan-out',
  title: 'Fan-out',
  description:
    'An inside host that connects to many others on administrative ports, or to many mail servers.',
  family: CONTACTS,
  needs: ['addresses', 'ports'],
  find: (scene) => [
    ...candidatesAmong(scene, administration(scene), false),
    ...candidatesAmong(scene, directMail(scene), true),
  ],
});
