import type { Rows } from '../../base/columns/rows';
import type { Assessed } from '../kit/analysis';

/** The flows of each listed finding, in the order of the list. */
export function flowsOfListed({ findings: { set, findingOfFlow, ownFlows }, listed }: Assessed): Rows[] {
  const counts = new Uint32Array(set.findings.length);
  for (const place of findingOfFlow) if (place >= 0) counts[place]++;
  const byPlace = new Array<Rows | undefined>(counts.length);
  for (const { index } of listed) byPlace[index] = new Uint32Array(counts[index]);
  for (let flow = findingOfFlow.length - 1; flow >= 0; flow--) {
    const place = findingOfFlow[flow];
    const rows = place >= 0 && byPlace[place];
    if (rows) rows[--counts[place]] = flow;
  }
  return listed.map(({ index }) => ownFlows?.get(index) ?? byPlace[index] ?? new Uint32Array());
}
