import type { Writable } from 'node:stream';
import { isoTime } from '@shared/base/time';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import type { Session } from '../../app/analysis/session';
import { writeCsv, type Cell } from '../../base/csv';
import { hasRun, type Assessment } from '../../detect/kit/detector';
import { addressText } from '../../traffic/address-book';
import { communityId } from '../../traffic/community-id';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';

/** Header, to the cell of a flow. */
export type FlowColumns = Record<string, (flow: number) => Cell>;

const port = (value: number): Cell => (value === ABSENT ? null : value);
const rounded = (value: number): Cell => (Number.isNaN(value) ? null : Math.round(value * 1e6) / 1e6);

export function trafficColumns(traffic: Traffic): FlowColumns {
  const { flows, files, addresses, texts, provides } = traffic;
  return {
    record: (flow) => flows.record[flow],
    file: (flow) => files[flows.file[flow]].name,
    start: (flow) => (provides.times ? isoTime(flows.start[flow]) : null),
    duration: (flow) => rounded(flows.duration[flow]),
    proto: (flow) => protocolName(flows.proto[flow]),
    src: (flow) => addressText(addresses, flows.src[flow]),
    sport: (flow) => port(flows.sport[flow]),
    dst: (flow) => addressText(addresses, flows.dst[flow]),
    dport: (flow) => port(flows.dport[flow]),
    state: (flow) => STATE_NAMES[flows.state[flow]],
    src_packets: (flow) => flows.srcPackets[flow],
    dst_packets: (flow) => flows.dstPackets[flow],
    src_bytes: (flow) => flows.srcBytes[flow],
    dst_bytes: (flow) => flows.dstBytes[flow],
    service: (flow) => textAt(texts, flows.service[flow]),
    name: (flow) => textAt(texts, flows.name[flow]),
    community_id: (flow) => communityId(traffic, flow),
  };
}

export function analysisColumns(session: Session): FlowColumns {
  const { findings, outcomes, ranks } = session;
  const ids = findings.set.detectors.map(({ id }) => id);
  const flagging = ids
    .filter((id) => hasRun(outcomes[id]) && !session.suppressing.detectors.includes(id))
    .map((id) => ({
      id,
      scores: session.assessment(id).flowScores,
      bar: Math.fround(session.threshold(id)),
    }));
  const clustering = outcomes.cluster as Assessment<{ clusterOfFlow?: Int32Array }> | undefined;
  const ownScores = ids.map((id): [string, FlowColumns[string]] => {
    const outcome = outcomes[id];
    return [`score_${id}`, (flow) => (hasRun(outcome) ? rounded(outcome.flowScores[flow]) : null)];
  });
  return {
    score: (flow) => rounded(findings.flowScores[flow]),
    finding: (flow) => ranks[flow] || null,
    detectors: (flow) =>
      flagging
        .filter(({ scores, bar }) => scores[flow] >= bar)
        .map(({ id }) => id)
        .join(';'),
    ...Object.fromEntries(ownScores),
    cluster: (flow) => clustering?.detail?.clusterOfFlow?.[flow] || null,
  };
}

export function writeFlowsCsv(out: Writable, columns: FlowColumns, flows: Iterable<number>): Promise<void> {
  const cells = Object.values(columns);
  function* rows(): Generator<Cell[]> {
    for (const flow of flows) yield cells.map((cell) => cell(flow));
  }
  return writeCsv(out, Object.keys(columns), rows());
}
