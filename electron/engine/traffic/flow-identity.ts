/** Saved cases hold these hashes and keys, so the way they are made must never change. */
import { mix32 } from '@shared/base/random';
import type { Traffic } from './traffic';

const fold = (hash: number, value: number): number => mix32(hash + 0x9e3779b9) ^ value;

function foldAddress(hash: number, { addresses: { words } }: Traffic, code: number): number {
  for (let word = 0; word < 4; word++) hash = fold(hash, words[4 * code + word]);
  return hash;
}

function textHash({ texts: { offsets, bytes } }: Traffic, code: number): number {
  let hash = 0;
  for (let at = offsets[code]; at < offsets[code + 1]; at++) hash = fold(hash, bytes[at]);
  return hash;
}

/** A row of a table without addresses has no content but its values and its place. */
function rowHash({ table, flows }: Traffic, flow: number): number {
  let hash = flows.record[flow];
  for (const { values } of table?.numeric ?? []) hash = fold(hash, values[flow] * 1000);
  return mix32(hash);
}

/** Gives the hash of a flow's client, party and service. The party is the name that was asked for, or else the address. */
export function behaviourHasher(traffic: Traffic): (flow: number) => number {
  if (!traffic.provides.addresses) return (flow) => rowHash(traffic, flow);
  const { src, dst, name, proto, dport } = traffic.flows;
  const ofName = new Int32Array(traffic.texts.count);
  return (flow) => {
    const client = foldAddress(fold(proto[flow], dport[flow]), traffic, src[flow]);
    const text = name[flow];
    if (text === 0) return mix32(foldAddress(client, traffic, dst[flow]));
    return mix32(fold(client, (ofName[text] ||= textHash(traffic, text))));
  };
}

/** The part of a flow's key that does not move with the clock. */
export function endsOfFlow(traffic: Traffic, flow: number): string {
  const { src, dst, proto, sport, dport } = traffic.flows;
  const ports = fold(fold(proto[flow], sport[flow]), dport[flow]);
  const hash = traffic.provides.addresses
    ? mix32(foldAddress(foldAddress(ports, traffic, src[flow]), traffic, dst[flow]))
    : rowHash(traffic, flow);
  return hash.toString(16);
}

function haveSameEnds({ flows: { src, dst, proto, sport, dport } }: Traffic, a: number, b: number): boolean {
  return (
    sport[a] === sport[b] &&
    src[a] === src[b] &&
    dst[a] === dst[b] &&
    dport[a] === dport[b] &&
    proto[a] === proto[b]
  );
}

const isTimed = ({ provides }: Traffic): boolean => provides.times && provides.addresses;

/**
 * Names a flow by its content: when it began, its ends and, where a coarse clock makes flows alike, which of those
 * it is. Without times or addresses, its record stands for the time.
 */
export function flowKey(traffic: Traffic, flow: number): string {
  const { start, record } = traffic.flows;
  if (!isTimed(traffic)) return `${record[flow]}/${endsOfFlow(traffic, flow)}`;
  let twins = 0;
  for (let other = flow - 1; other >= 0 && start[other] === start[flow]; other--)
    if (haveSameEnds(traffic, other, flow)) twins++;
  return `${start[flow].toFixed(6)}/${endsOfFlow(traffic, flow)}/${twins}`;
}

/** Flows are ordered by start. */
function firstFlowFrom({ flows: { start, count } }: Traffic, time: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (start[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The flow of each key that this traffic has. */
export function flowsOfKeys(traffic: Traffic, keys: readonly string[]): Map<string, number> {
  const { start, record, count } = traffic.flows;
  const [wanted, found] = [new Set(keys), new Map<string, number>()];
  const ends = new Set(keys.map((key) => key.split('/')[1]));
  const consider = (flow: number): void => {
    const key = ends.has(endsOfFlow(traffic, flow)) && flowKey(traffic, flow);
    if (key && wanted.has(key)) found.set(key, flow);
  };
  const places = new Set(keys.map((key) => Number.parseFloat(key)));
  if (isTimed(traffic)) {
    for (const time of places)
      for (let flow = firstFlowFrom(traffic, time - 1e-6); start[flow] <= time + 1e-6; flow++) consider(flow);
  } else if (places.size > 0) {
    for (let flow = 0; flow < count; flow++) if (places.has(record[flow])) consider(flow);
  }
  return found;
}
