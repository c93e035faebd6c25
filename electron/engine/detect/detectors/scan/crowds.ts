import { group } from 'd3';
import { formatCount, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { FAINT_BITS } from '@shared/findings/ranking';
import { distinct, joinRows, splitRows, type Rows } from '../../../base/columns/rows';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { blockOf, firstFlow } from '../../kit/channels';
import { clue, NOISE_BITS, doublings, type Candidate } from '../../kit/define';
import type { Compare } from '../../kit/histogram';
import { over, endsOf } from '../../kit/words';
import { SCANNER_BITS } from './walk';

const FEWEST_SOURCES = 4;
const FEWEST_TARGETS = 20;
/** Scanners that divide the work hardly ever try the same target. */
const MOST_OVERLAP = 1.1;

/** Sources that share out the targets of one port, and belong together by their addresses or by their timing. */
export function distributedScans(scene: Scene, probes: Rows, compare: Compare): Candidate[] {
  const { src, dst, service } = scene.census;
  const { span, flows: table } = scene.traffic;
  const sharesOut = (chosen: Rows): boolean =>
    distinct(chosen, src) >= FEWEST_SOURCES && chosen.length <= MOST_OVERLAP * distinct(chosen, dst);
  const began = (behaviour: BehaviourId): number => table.start[firstFlow(scene, behaviour)];
  const isBrief = (chosen: Rows): boolean =>
    span !== null && began(chosen[chosen.length - 1]) - began(chosen[0]) < (span.end - span.start) / 10;

  const sweeps = splitRows(probes, FEWEST_TARGETS, service)
    .flatMap((chosen) =>
      isBrief(chosen)
        ? [chosen]
        : splitRows(chosen, FEWEST_TARGETS, (behaviour) => blockOf(scene, src[behaviour])),
    )
    .filter(sharesOut);
  // One block of addresses has one owner, whichever ports it tries.
  const byOwner = group(sweeps, ([first]) => blockOf(scene, src[first]));

  return [...byOwner.values()].map(joinRows).map((chosen) => {
    const flows = flowsOf(scene.behaviours, chosen);
    return {
      host: NO_ADDRESS,
      flows,
      clues: [
        clue(SCANNER_BITS, () => 'None of these first contacts succeeds.'),
        clue(
          doublings(chosen.length, 2, 1.5),
          () => `${plural(chosen.length, 'probe')} hardly ever hit a target twice.`,
        ),
      ],
      describe() {
        const { from, to, on, filter } = endsOf(scene, chosen);
        return {
          identity: `distributed scan of ${on.first} begun by ${endsOf(scene, chosen.subarray(0, 1)).from.first}`,
          kind: 'distributed-scan',
          title: `${formatCount(from.count)} outside hosts together scanned ${to.words} on ${on.words}`,
          why: `${plural(chosen.length, 'probe')}${over(scene, flows)} from ${from.examples}, which share out the targets between them. None found an open port.`,
          couldAlsoBe: 'A research scanner that works from many addresses.',
          checkNext: [
            `Find out who runs ${from.examples}.`,
            `See which hosts accept connections on ${on.words}.`,
          ],
          severity: 'low',
          comparison: compare(chosen.length),
          subject: '',
          filter: allOf(filter, 'inbound and failed'),
        };
      },
    };
  });
}

/** The probing that every public address gets, as one line. */
export function backgroundNoise(scene: Scene, probes: Rows, compare: Compare): Candidate[] {
  const sources = distinct(probes, scene.census.src);
  if (sources < FEWEST_SOURCES) return [];
  const flows = flowsOf(scene.behaviours, probes);
  const bits = Math.min(NOISE_BITS, FAINT_BITS / 2 + doublings(probes.length, FEWEST_SOURCES, 1));
  return [
    {
      host: NO_ADDRESS,
      flows,
      summary: true,
      clues: [
        clue(
          bits,
          () => `${plural(probes.length, 'probe')} found nothing, as is usual for public addresses.`,
        ),
      ],
      describe() {
        const { to, on } = endsOf(scene, probes);
        return {
          identity: 'probes from outside',
          kind: 'background-scan',
          title: `${plural(sources, 'outside host')} probed ${to.words} in vain`,
          why: `${plural(flows.length, 'attempt')}${over(scene, flows)} on ${on.examples}. None of them got a connection.`,
          couldAlsoBe: 'The background noise of the Internet, which reaches every public address.',
          checkNext: ['Filter for "inbound and not failed" to see what did get through.'],
          severity: 'low',
          comparison: compare(probes.length / sources),
          subject: to.count === 1 ? to.first : '',
          filter: allOf(to.filter, 'inbound and failed'),
          stage: 'inbound-scan',
        };
      },
    },
  ];
}
