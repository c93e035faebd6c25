import { group } from 'd3';
import { formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { Comparison } from '@shared/findings/finding';
import { countRows, distinct, joinRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { ADMINISTRATION, lacksPort, WEB } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { isInbound, isOutbound } from '../../kit/channels';
import { clue, doublings, type Description, type Candidate } from '../../kit/define';
import type { Compare } from '../../kit/histogram';
import { serviceClue } from '../../kit/setting';
import { behavioursOf, lifetime, over, endsOf } from '../../kit/words';
import { flowsOfSweep, isKnock, isProbe, paceOf } from './probes';
import { doubtfulContacts, hostSweeps, portSweeps, scatteredSweeps, type Sweep } from './sweeps';
import { SCANNER_BITS } from './walk';

/** With fewer than one probe in this time, a scan is called slow. */
const SLOW_SECONDS = 60;
/** Probes at one host may be meant to overwhelm it: at so many, or so many bytes, a second, or if each port gets so many. */
const FLOODING = { rate: 5000, bytes: 300_000, repeats: 10 };
/** A version check or a default password takes about this many. */
const BRIEF_PACKETS = 30;

const [SUBNET_HOSTS, FEW_SERVICES] = [256, 2];

const WIDTH: Record<Sweep['across'], (failures: number) => string> = {
  hosts: (failures) => `It sent the same probe in vain to ${plural(failures, 'host')}.`,
  ports: (failures) => `It tried ${plural(failures, 'closed port')} on one host.`,
  both: (failures) => `It tried ${plural(failures, 'pair')} of a host and a port in vain.`,
};

export interface Scan {
  host: number;
  sweeps: Sweep[];
  chosen: Rows;
  inbound: boolean;
}

/** All sweeps of one source are one scan, with whatever else it tried in vain on the same targets. */
export function findScans(scene: Scene): Scan[] {
  const { src, dst, role } = scene.census;
  const contacts = doubtfulContacts(scene);
  const byHost = group(
    [...hostSweeps(scene, contacts), ...portSweeps(scene, contacts), ...scatteredSweeps(scene, contacts)],
    ({ chosen }) => src[chosen[0]],
  );
  const sweptBy = new Uint32Array(scene.inside.length);
  const swept = new Uint8Array(src.length);
  const ofScanners = contacts.filter((behaviour) => byHost.has(src[behaviour]));
  return splitRows(ofScanners, 1, src).map((all) => {
    const host = src[all[0]];
    const sweeps = byHost.get(host) ?? [];
    for (const { chosen } of sweeps)
      for (const behaviour of chosen) [swept[behaviour], sweptBy[dst[behaviour]]] = [1, host];
    const chosen = all.filter(
      (behaviour) =>
        swept[behaviour] ||
        (sweptBy[dst[behaviour]] === host && role[behaviour] === ROLE.plain && isProbe(scene, behaviour)),
    );
    return {
      host,
      sweeps,
      chosen,
      inbound: 2 * countRows(chosen, (behaviour) => isInbound(scene, behaviour)) > chosen.length,
    };
  });
}

/** Devices ping and query their own subnet to find each other, and a PC that is cut off fails with every web server. */
function mayBeInnocent(scene: Scene, chosen: Rows): boolean {
  const { service } = scene.census;
  const isCasual = (behaviour: BehaviourId): boolean =>
    isOutbound(scene, behaviour)
      ? WEB.has(service[behaviour])
      : !ADMINISTRATION.has(service[behaviour]) && !lacksPort(service[behaviour]);
  return (
    chosen.length <= SUBNET_HOSTS * FEW_SERVICES &&
    distinct(chosen, service) <= FEW_SERVICES &&
    chosen.every(isCasual)
  );
}

function describe(scene: Scene, { inbound }: Scan, flows: Rows, comparison: Comparison | null): Description {
  const chosen = behavioursOf(scene, flows);
  const { from, to, on, filter } = endsOf(scene, chosen);
  const open = chosen.filter((behaviour) => scene.census.served[behaviour] > 0);
  const found = open.length > 0 ? endsOf(scene, open) : undefined;
  const pace = paceOf(scene, flows);
  const slow = pace >= SLOW_SECONDS;
  const rate = flows.length / Math.max(1, lifetime(scene, flows));
  const size = sum(flows, scene.traffic.flows.srcBytes) / flows.length;
  const flooding =
    to.count === 1 &&
    (rate >= FLOODING.rate ||
      rate * size >= FLOODING.bytes ||
      Math.min(rate, flows.length / chosen.length) >= FLOODING.repeats);
  const what = to.count === 1 ? `${on.words} of ${to.words}` : `${to.words} on ${on.words}`;
  const where = found && [
    to.count > 1 && `from ${found.to.examples}`,
    on.count > 1 && `on ${found.on.examples}`,
  ];
  const answers = where
    ? `${formatCount(open.length)} got an answer, ${where.filter(Boolean).join(', ')}.`
    : 'None found anything open.';
  return {
    identity: `scan by ${from.first}`,
    kind: 'scan',
    title: `${from.words} ${slow ? 'slowly ' : ''}scanned ${what}${flooding ? ', fast enough to flood it' : ''}`,
    why: `${plural(flooding ? flows.length : chosen.length, 'probe')}${over(scene, flows)}${slow ? `, one every ${formatDuration(pace)}` : ''}${on.words !== on.examples && to.count > 1 ? ` on ${on.examples}` : ''}. ${answers}`,
    couldAlsoBe: inbound
      ? 'A research scanner, or a test that you ordered.'
      : 'A vulnerability scanner, an inventory tool, or software that looks for printers and other devices.',
    checkNext: [
      inbound
        ? `Find out who runs ${from.first}.`
        : `Ask whether ${from.first} is meant to scan, and who was using it.`,
      found
        ? `See what ${from.first} did next with ${found.to.examples}.`
        : `See what else ${from.first} did before and after.`,
    ],
    severity: inbound
      ? found || flooding
        ? 'medium'
        : 'low'
      : mayBeInnocent(scene, chosen)
        ? 'medium'
        : 'high',
    comparison,
    subject: inbound && to.count === 1 ? to.first : from.first,
    filter: allOf(filter, to.filter && on.filter ? '' : 'failed'),
    stage: inbound ? 'inbound-scan' : 'outbound-scan',
  };
}

export function candidateOfScan(scene: Scene, scan: Scan, compare: Compare): Candidate {
  const { host, sweeps, chosen, inbound } = scan;
  const widest = sweeps.reduce((a, b) => (b.failures / b.usual > a.failures / a.usual ? b : a));
  const failures = countRows(chosen, (behaviour) => isProbe(scene, behaviour));
  const isBrief = (flow: FlowId): boolean => scene.traffic.flows.srcPackets[flow] <= BRIEF_PACKETS;
  const flows = joinRows([
    flowsOf(
      scene.behaviours,
      chosen.filter((behaviour) => isProbe(scene, behaviour)),
    ),
    ...sweeps
      .filter((sweep) => sweep.failures < sweep.chosen.length)
      .map((sweep) =>
        flowsOfSweep(
          scene,
          sweep.chosen,
          sweep.across === 'ports' ? (flow) => isKnock(scene, flow) : isBrief,
        ),
      ),
  ]);
  const clues = [
    clue(
      SCANNER_BITS,
      () =>
        `${formatShare(failures / chosen.length)} of these first contacts fail, where those of ordinary hosts mostly succeed.`,
    ),
    // From outside, a large scan is hardly rarer than a small one.
    clue(doublings(widest.failures, widest.usual, inbound ? 1.5 : 3), () =>
      WIDTH[widest.across](widest.failures),
    ),
  ];
  if (!inbound && widest.across === 'hosts') clues.push(serviceClue(scene, widest.chosen));
  return { host, flows, clues, describe: () => describe(scene, scan, flows, compare(failures)) };
}
