import type { MapQuery } from '@shared/api/map';
import { GRAVITY } from '@shared/findings/gravity';
import type { RankedFinding } from '@shared/findings/ranking';
import { firstPassing } from '../../base/columns/order';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import type { AddressOrder } from '../../store/address-order';
import type { AddressBook } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import { resultsOf } from '../../traffic/fields/results';
import type { FlowTable } from '../../traffic/flow-table';
import type { Analysis } from '../kit/analysis';
import { FLAG_BITS, type EndIndex } from './end-index';

/** What every map of a case is drawn from. A "place" is an address's position in numeric order. */
export interface Atlas extends EndIndex {
  flows: FlowTable;
  /** Per flow, how the attempt ended. */
  results: Uint8Array;
  addresses: AddressBook;
  order: AddressOrder;
}

export const IN_CONTEXT = 1;
const IN_FILTER = 2;
export const LIT = IN_CONTEXT | IN_FILTER;
/** Above those bits, a mark holds the gravity of the flow's finding. */
export const GRAVITY_SHIFT = 2;

/** A query's flows. One is lit if it has both marks and is numbered from `from` up to `to`. */
export interface Shown {
  /** Per flow. */
  marks: Uint8Array;
  from: number;
  to: number;
  /** Per end of the atlas, its flow's score. Reading them in order is far quicker than looking them up. */
  endScores: Float32Array;
}

const atlasIn = derived(async (scene: Scene, order: AddressOrder, runner: Runner) => {
  const [{ flows, addresses }, results] = [scene.traffic, resultsOf(scene)];
  const index = await runner.run('map', 'indexEnds', {
    flows,
    results,
    addresses,
    places: order.places,
    sides: scene.sides,
  });
  return { ...index, flows, results, addresses, order };
});

export async function atlasOf({ scene, store, runner }: Analysis): Promise<Atlas> {
  return atlasIn(scene, await store.addressOrder(), runner);
}

const marksOf = derived(
  (ranks: Uint16Array, listed: RankedFinding[], context: Uint32Array, filter: Uint32Array): Uint8Array => {
    const marks = new Uint8Array(ranks.length);
    const grave = Uint8Array.from([
      0,
      ...listed.map(({ finding }) => GRAVITY[finding.severity] << GRAVITY_SHIFT),
    ]);
    const isSame = filter === context;
    for (let at = 0; at < context.length; at++)
      marks[context[at]] = (isSame ? LIT : IN_CONTEXT) | grave[ranks[context[at]]];
    if (!isSame) for (let at = 0; at < filter.length; at++) marks[filter[at]] |= IN_FILTER;
    return marks;
  },
);

const NO_SCORES = new Float32Array();

const scoresOfEnds = derived(({ ends }: Atlas, scores: Float32Array): Float32Array => {
  const ofEnd = new Float32Array(ends.length);
  if (scores.length > 0) for (let at = 0; at < ends.length; at++) ofEnd[at] = scores[ends[at] >>> FLAG_BITS];
  return ofEnd;
});

export async function shownBy(analysis: Analysis, { context, filter, during }: MapQuery): Promise<Shown> {
  const inContext = await analysis.store.select(context);
  const inFilter = filter === context ? inContext : await analysis.store.select(filter);
  const { count, start } = analysis.traffic.flows;
  const scores = analysis.findings?.flowScores ?? NO_SCORES;
  const firstFrom = (time: number): number => firstPassing(0, count, (flow) => start[flow] >= time);
  return {
    marks: marksOf(analysis.ranks, analysis.listed, inContext, inFilter),
    from: during ? firstFrom(during.start) : 0,
    to: during ? firstFrom(during.end) : count,
    endScores: scoresOfEnds(await atlasOf(analysis), scores),
  };
}
