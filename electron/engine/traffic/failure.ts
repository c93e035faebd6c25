import { isIcmp } from '../network/ports';
import { isEchoRequest } from './behaviours/attempts';
import { hasFailed, type FlowTable } from './flow-table';

/** The filter's `failed`. The state of a ping is OTH whether or not it was answered, so its packets decide. */
export function isRefusedOrUnanswered(flows: FlowTable, flow: number): boolean {
  return (
    hasFailed(flows, flow) ||
    (isIcmp(flows.proto[flow]) && flows.dstPackets[flow] === 0 && isEchoRequest(flows, flow))
  );
}
