import { SCORE_PREFIX } from '@shared/filter/fields';
import type { CsvColumn } from '../../base/csv';
import { communityId } from '../../traffic/community-id';
import { flowFields } from '../../traffic/fields/flow-fields';
import type { Traffic } from '../../traffic/traffic';
import { flaggingOf, type Assessed } from '../kit/analysis';
import { csvColumn } from '../kit/csv-columns';

/** Header, to the cell of a flow. */
export type FlowColumns = Record<string, CsvColumn>;

const AFTER_START = [
  'duration',
  'proto',
  'src',
  'sport',
  'dst',
  'dport',
  'state',
  'src_packets',
  'dst_packets',
  'src_bytes',
  'dst_bytes',
  'service',
  'name',
] as const;

export function trafficColumns(traffic: Traffic): FlowColumns {
  const fields = flowFields(traffic);
  // Scripts add these columns up, so a row of a table without packet counts stands for the packet that it implies.
  const packets = (side: 'src' | 'dst'): CsvColumn => {
    const known = csvColumn(fields[`${side}_packets`]);
    return (flow) => (traffic.flows.uncounted[flow] ? traffic.flows[`${side}Packets`][flow] : known(flow));
  };
  return {
    record: csvColumn(fields.record),
    file: csvColumn(fields.file),
    start: csvColumn(fields.time),
    ...Object.fromEntries(AFTER_START.map((name) => [name, csvColumn(fields[name])])),
    src_packets: packets('src'),
    dst_packets: packets('dst'),
    community_id: (flow) => communityId(traffic, flow),
  };
}

export function analysisColumns(analysis: Assessed): FlowColumns {
  const { findings, suppressing, store } = analysis;
  const { fields } = store.catalogue;
  const columnsOf = (names: string[]): FlowColumns =>
    Object.fromEntries(names.map((name) => [name, name in fields ? csvColumn(fields[name]) : () => '']));
  const ids = findings.set.detectors.map(({ id }) => id);
  const flagging = ids.flatMap((id) => {
    const own = flaggingOf(analysis, id);
    return own && !suppressing.detectors.includes(id) ? { id, ...own } : [];
  });
  return {
    ...columnsOf(['score', 'finding']),
    detectors(flow) {
      let text = '';
      for (const { id, scores, bar } of flagging) if (scores[flow] >= bar) text += text ? `;${id}` : id;
      return text;
    },
    ...columnsOf([...ids.map((id) => SCORE_PREFIX + id), 'cluster']),
  };
}
