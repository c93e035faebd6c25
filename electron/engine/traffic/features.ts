import { sharedColumn } from '@shared/base/memory';
import { mix32 } from '@shared/base/random';
import type { Unit } from '@shared/base/units';
import { FIRST_USER_PORT } from '@shared/network/protocols';
import { groupByCode, type Groups } from '../base/columns/groups';
import { allRows } from '../base/columns/rows';
import { slideWindow, type WindowMeter } from '../base/columns/sliding-window';
import type { CategoricalColumn, Dataset, NumericColumn } from '../mining/dataset';
import type { AddressBook } from './address-book';
import type { FlowTable } from './flow-table';
import { gather } from './gather';
import type { Traffic } from './traffic';

export const WINDOW_SECONDS = 10;
/** Per host, not of the whole capture. */
export const WINDOW_FLOWS = 256;

/** The column names of MINDS' features, in the order of its numbers 1 to 16. */
export const FEATURE = {
  src: 'Source address',
  dst: 'Destination address',
  sport: 'Source port',
  dport: 'Destination port',
  proto: 'Protocol',
  duration: 'Duration',
  packetSize: 'Bytes per packet',
  bytes: 'Bytes',
  targetsByTime: `Inside targets of the source, last ${WINDOW_SECONDS} s`,
  targetsByFlows: `Inside targets of the source, last ${WINDOW_FLOWS} flows`,
  toPortByTime: `Flows of the source to this port, last ${WINDOW_SECONDS} s`,
  toPortByFlows: `Flows of the source to this port, last ${WINDOW_FLOWS} flows`,
  callersByTime: `Inside callers of the destination, last ${WINDOW_SECONDS} s`,
  callersByFlows: `Inside callers of the destination, last ${WINDOW_FLOWS} flows`,
  fromPortByTime: `Flows to the destination from this port, last ${WINDOW_SECONDS} s`,
  fromPortByFlows: `Flows to the destination from this port, last ${WINDOW_FLOWS} flows`,
} as const;

/** Ports and protocols are held one up, so that ABSENT is 0. The value after the last port stands for all ephemeral ones. */
const EPHEMERAL = 65537;

/** A client's port says nothing, unless it is the service's own, as in mDNS or SIP. */
export function hasEphemeralSource(flows: FlowTable, flow: number): boolean {
  return flows.sport[flow] >= FIRST_USER_PORT && flows.sport[flow] !== flows.dport[flow];
}

function smallValueColumn(name: string, rows: number, valueOf: (flow: number) => number): CategoricalColumn {
  const codeOfValue = new Int32Array(EPHEMERAL + 1).fill(-1);
  const codes = sharedColumn(Uint32Array, rows);
  const keys: number[] = [];
  for (let flow = 0; flow < rows; flow++) {
    const value = valueOf(flow);
    if (codeOfValue[value] < 0) codeOfValue[value] = keys.push(value) - 1;
    codes[flow] = codeOfValue[value];
  }
  return { name, codes, levels: keys.length, keys: Uint32Array.from(keys) };
}

function addressKeys({ count, words }: AddressBook): Uint32Array {
  const keys = sharedColumn(Uint32Array, count);
  for (let at = 0; at < 4 * count; at++) keys[at >>> 2] = mix32(keys[at >>> 2] ^ words[at]);
  return keys;
}

function sizeColumns(flows: FlowTable): NumericColumn[] {
  const { count, srcBytes, dstBytes, srcPackets, dstPackets } = flows;
  const [packetSize, bytes] = [sharedColumn(Float32Array, count), sharedColumn(Float32Array, count)];
  for (let flow = 0; flow < count; flow++) {
    const packets = srcPackets[flow] + dstPackets[flow];
    bytes[flow] = srcBytes[flow] + dstBytes[flow];
    packetSize[flow] = packets > 0 ? bytes[flow] / packets : 0;
  }
  return [
    { name: FEATURE.packetSize, values: packetSize, unit: 'bytes' },
    { name: FEATURE.bytes, values: bytes, unit: 'bytes' },
  ];
}

/** The flows of each host at one end, host after host, so that windows pass over them without a jump. */
interface Side {
  hosts: Groups;
  start: Float64Array;
  /** The address and port by which its windows tell the flows apart. */
  peers: Uint32Array;
  ports: Int32Array;
}

function sideOf(
  { flows, addresses }: Traffic,
  end: Uint32Array,
  peers: Uint32Array,
  ports: Int32Array,
): Side {
  const { count } = flows;
  const hosts = groupByCode(new Int32Array(end.buffer, end.byteOffset, end.length), addresses.count);
  const side = {
    start: new Float64Array(count),
    peers: new Uint32Array(count),
    ports: new Int32Array(count),
  };
  gather(side.start, flows.start, hosts.members);
  gather(side.peers, peers, hosts.members);
  gather(side.ports, ports, hosts.members);
  return { ...side, hosts };
}

/** For each flow, among its host's earlier flows within both limits: distinct inside peers, and flows with its port. */
function countInWindow(
  { hosts, start, peers, ports }: Side,
  inside: Uint8Array,
  seconds: number,
  length: number,
): [peers: Float32Array, samePort: Float32Array] {
  const { members } = hosts;
  const insidePeers = sharedColumn(Float32Array, start.length);
  const samePort = sharedColumn(Float32Array, start.length);
  const flowsOfPeer = new Int32Array(hosts.count);
  const flowsOfPort = new Int32Array(EPHEMERAL);
  let distinct = 0;
  const meter: WindowMeter = {
    leave(at) {
      flowsOfPort[ports[at] + 1]--;
      if (--flowsOfPeer[peers[at]] === 0) distinct -= inside[peers[at]];
    },
    enter(at) {
      insidePeers[members[at]] = distinct;
      samePort[members[at]] = flowsOfPort[ports[at] + 1]++;
      if (flowsOfPeer[peers[at]]++ === 0) distinct += inside[peers[at]];
    },
  };
  slideWindow({ ...hosts, members: allRows(start.length) }, start, { seconds, rows: length }, meter);
  return [insidePeers, samePort];
}

function windowColumns(traffic: Traffic, inside: Uint8Array): NumericColumn[] {
  const { flows, provides } = traffic;
  const columns: NumericColumn[] = [];
  const unit: Unit = 'count';
  const add = (side: Side, seconds: number, length: number, peerName: string, portName: string): void => {
    if (seconds < Infinity && !provides.times) return;
    const [peers, samePort] = countInWindow(side, inside, seconds, length);
    columns.push({ name: peerName, values: peers, unit });
    if (provides.ports) columns.push({ name: portName, values: samePort, unit });
  };
  const source = sideOf(traffic, flows.src, flows.dst, flows.dport);
  add(source, WINDOW_SECONDS, flows.count, FEATURE.targetsByTime, FEATURE.toPortByTime);
  add(source, Infinity, WINDOW_FLOWS, FEATURE.targetsByFlows, FEATURE.toPortByFlows);
  const destination = sideOf(traffic, flows.dst, flows.src, flows.sport);
  add(destination, WINDOW_SECONDS, flows.count, FEATURE.callersByTime, FEATURE.fromPortByTime);
  add(destination, Infinity, WINDOW_FLOWS, FEATURE.callersByFlows, FEATURE.fromPortByFlows);
  return columns;
}

/** MINDS' features, less those that the input cannot give. A table without addresses brings its own columns. */
export function extractFeatures(traffic: Traffic, inside: Uint8Array): Dataset {
  if (traffic.table) return traffic.table;
  const { flows, addresses, provides } = traffic;
  const rows = flows.count;
  const categorical: CategoricalColumn[] = [];
  const numeric: NumericColumn[] = [];
  if (provides.addresses) {
    const book = { levels: addresses.count, keys: addressKeys(addresses) };
    categorical.push(
      { name: FEATURE.src, codes: flows.src, ...book },
      { name: FEATURE.dst, codes: flows.dst, ...book },
    );
  }
  if (provides.ports) {
    categorical.push(
      smallValueColumn(FEATURE.sport, rows, (flow) =>
        hasEphemeralSource(flows, flow) ? EPHEMERAL : flows.sport[flow] + 1,
      ),
      smallValueColumn(FEATURE.dport, rows, (flow) => flows.dport[flow] + 1),
    );
  }
  categorical.push(smallValueColumn(FEATURE.proto, rows, (flow) => flows.proto[flow] + 1));
  if (provides.times) {
    const values = sharedColumn(Float32Array, rows);
    values.set(flows.duration);
    numeric.push({ name: FEATURE.duration, values, unit: 'seconds' });
  }
  numeric.push(...sizeColumns(flows));
  if (provides.addresses) numeric.push(...windowColumns(traffic, inside));
  return { rows, numeric, categorical };
}
