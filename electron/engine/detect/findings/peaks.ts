import { median, totalOf } from '@shared/base/statistics';
import { formatBytes, formatShare, plural } from '@shared/base/units';
import type { Peak } from '@shared/findings/finding';
import { firstPassing } from '../../base/columns/order';
import { selectRows, splitRows, sum, tallyValues, topRow, type Rows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowId } from '../../traffic/ids';
import { isInbound } from '../kit/channels';
import { ROLE_WORDS } from '../kit/setting';
import { isVendorLink } from '../kit/traits';
import { behavioursOf, endsOf } from '../kit/words';

const SLICES = 60;
const MOST_PEAKS = 3;
/** A slice stands out when it has this many times the median, and this share of the whole. */
const STANDS_OUT = { ratio: 5, share: 0.06 };
const LEAST = { flows: 300, bytes: 2e7 };
/** One host and service that make up less than this of a peak did not cause it. */
const CAUSING_SHARE = 1 / 3;

/** Why the main part of a peak is no finding. */
function ordinaryExplanation(scene: Scene, chosen: Rows): string {
  const { role, served, srcBytes, dstBytes } = scene.census;
  const lead = topRow(chosen, (behaviour) => srcBytes[behaviour] + dstBytes[behaviour]);
  if (isVendorLink(scene, lead)) return 'The party is a large vendor or web service.';
  if (ROLE_WORDS[role[lead]]) return ROLE_WORDS[role[lead]] as string;
  if (served[lead] === 0) return 'None of it was answered, and it was too brief to be a scan or a flood.';
  if (isInbound(scene, lead)) return 'The server answers it like its other visitors.';
  return sum(chosen, dstBytes) > sum(chosen, srcBytes)
    ? 'More comes back than is sent, as in browsing or a download.'
    : 'It is no more than ordinary hosts send now and then.';
}

function explain(
  scene: Scene,
  flows: Rows,
  weight: (flow: FlowId) => number,
  findingOfFlow: Int32Array,
): Pick<Peak, 'cause' | 'finding' | 'explanation'> {
  const { src } = scene.traffic.flows;
  const sets = splitRows(flows, 1, src, (flow) => scene.census.service[scene.behaviours.of[flow]]);
  const main = sets[topRow(Uint32Array.from(sets.keys()), (set) => sum(sets[set], weight))];
  const share = sum(main, weight) / sum(flows, weight);
  const isCaused = share >= CAUSING_SHARE;
  const own = isCaused ? main : flows;
  const [holder] = tallyValues(own, findingOfFlow, 1).commonest;
  const isHeld =
    2 * sum(own, (flow) => (findingOfFlow[flow] === holder ? weight(flow) : 0)) > sum(own, weight);
  const chosen = behavioursOf(scene, own);
  const { from, to, on } = endsOf(scene, chosen);
  return {
    cause: `${isCaused ? `${formatShare(share)} from` : 'From'} ${from.words} to ${to.words} on ${on.words}.`,
    finding: isHeld ? holder : -1,
    explanation: isCaused
      ? ordinaryExplanation(scene, chosen)
      : 'No single host or service makes up much of it.',
  };
}

/** The bursts and bulks that stand out on the timeline, each with the finding that holds it or an ordinary explanation. */
export function explainPeaks(scene: Scene, findingOfFlow: Int32Array): Peak[] {
  const { span, flows: table, provides } = scene.traffic;
  if (!span || !provides.addresses || span.end === span.start) return [];
  const step = (span.end - span.start) / SLICES;
  const firsts = Array.from({ length: SLICES }, (_, slice) =>
    firstPassing(0, table.count, (flow) => table.start[flow] >= span.start + slice * step),
  );
  const flowsIn = (slice: number): Rows =>
    new Uint32Array((firsts[slice + 1] ?? table.count) - firsts[slice]).map((_, at) => firsts[slice] + at);
  const weights = { flows: () => 1, bytes: (flow: FlowId) => table.srcBytes[flow] + table.dstBytes[flow] };

  return (['flows', 'bytes'] as const).flatMap((measure) => {
    const totals = Float64Array.from(firsts, (_, slice) => sum(flowsIn(slice), weights[measure]));
    const bar = Math.max(
      LEAST[measure],
      STANDS_OUT.ratio * median(totals),
      STANDS_OUT.share * totalOf(totals),
    );
    const slices = [...selectRows(SLICES, (slice) => totals[slice] >= bar)].sort(
      (a, b) => totals[b] - totals[a],
    );
    return slices.slice(0, MOST_PEAKS).map((slice) => ({
      span: { start: span.start + slice * step, end: span.start + (slice + 1) * step },
      size: measure === 'flows' ? plural(totals[slice], 'flow') : formatBytes(totals[slice]),
      ...explain(scene, flowsIn(slice), weights[measure], findingOfFlow),
    }));
  });
}
