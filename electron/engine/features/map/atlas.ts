import type { MapQuery } from '@shared/api/map';
import type { Session } from '../../app/analysis/session';
import { firstPassing } from '../../base/columns/order';
import type { AddressOrder } from '../../store/address-order';
import type { AddressBook } from '../../traffic/address-book';
import type { FlowTable } from '../../traffic/flow-table';
import type { EndIndex } from './end-index';

/** What every map of a case is drawn from. A "place" is an address's position in numeric order. */
export interface Atlas extends EndIndex {
  flows: FlowTable;
  addresses: AddressBook;
  order: AddressOrder;
}

export const IN_CONTEXT = 1;
const IN_FILTER = 2;
export const LIT = IN_CONTEXT | IN_FILTER;

/** A query's flows. One is lit if it has both marks and is numbered from `from` up to `to`. */
export interface Shown {
  /** Per flow. */
  marks: Uint8Array;
  from: number;
  to: number;
  /** Per flow, the combined score; empty before the findings are ready. */
  scores: Float32Array;
}

export function atlasOf(session: Session): Promise<Atlas> {
  const { scene } = session;
  return session.memo('map atlas', [scene], async () => {
    const { flows, addresses } = scene.traffic;
    const { addresses: order } = await (await session.database()).statement();
    const job = { flows, addresses, places: order.places, inside: scene.inside };
    return { ...(await session.runner.run('map', 'indexEnds', job)), flows, addresses, order };
  });
}

function markFlows(count: number, context: Uint32Array, filter: Uint32Array): Uint8Array {
  const marks = new Uint8Array(count);
  const isSame = filter === context;
  for (let at = 0; at < context.length; at++) marks[context[at]] = isSame ? LIT : IN_CONTEXT;
  if (!isSame) for (let at = 0; at < filter.length; at++) marks[filter[at]] |= IN_FILTER;
  return marks;
}

export async function shownBy(session: Session, { context, filter, during }: MapQuery): Promise<Shown> {
  const inContext = await session.select(context);
  const inFilter = filter === context ? inContext : await session.select(filter);
  const { count, start } = session.traffic.flows;
  const firstFrom = (time: number): number => firstPassing(0, count, (flow) => start[flow] >= time);
  return {
    marks: session.memo('map marks', [inContext, inFilter], () => markFlows(count, inContext, inFilter)),
    from: during ? firstFrom(during.start) : 0,
    to: during ? firstFrom(during.end) : count,
    scores: session.products.findings?.flowScores ?? new Float32Array(),
  };
}
