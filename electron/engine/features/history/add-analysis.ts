import { UserError } from '@shared/base/errors';
import { mix32 } from '@shared/base/random';
import type { TimeRange } from '@shared/base/time';
import type { Day } from '@shared/case/network';
import { allRows, type Rows } from '../../base/columns/rows';
import type { Database } from '../../store/database';
import type { FlowId } from '../../traffic/ids';
import type { Traffic } from '../../traffic/traffic';
import type { Assessed } from '../kit/analysis';
import { partsOn, type NetworkStore } from './store/network-store';
import { alarmReader } from './summary/alarms';
import { dayAt, rangeOfDay } from './summary/rows';

const WITNESS_SECONDS = 60;

interface DayOfFlows extends TimeRange {
  day: Day;
  flows: Rows;
}

/** Flows are ordered by start, and belong to the day on which they began. */
export function splitByDay({ flows: { start, count } }: Traffic, zone: string): DayOfFlows[] {
  const [all, days] = [allRows(count), [] as DayOfFlows[]];
  for (let from = 0, to = 0; from < count; from = to) {
    const day = dayAt(start[from], zone);
    const range = rangeOfDay(day, zone);
    do to++;
    while (to < count && start[to] < range.end);
    days.push({ day, ...range, flows: all.subarray(from, to) });
  }
  return days;
}

/** Histories keep these hashes, so the way they are made must never change. */
function hashOf({ flows, addresses: { words } }: Traffic, flow: FlowId): number {
  const ends = mix32(mix32(words[4 * flows.src[flow] + 3]) ^ words[4 * flows.dst[flow] + 3]);
  return (
    mix32(mix32(mix32(ends ^ flows.sport[flow]) ^ flows.dport[flow]) ^ Math.floor(flows.start[flow])) >>> 0
  );
}

/** The lowest hash of each minute. */
function witnessesOf(traffic: Traffic, flows: Rows): number[] {
  const lowest = new Map<number, number>();
  for (const flow of flows) {
    const minute = Math.floor(traffic.flows.start[flow] / WITNESS_SECONDS);
    lowest.set(minute, Math.min(lowest.get(minute) ?? Infinity, hashOf(traffic, flow)));
  }
  return [...lowest.values()];
}

/**
 * Nothing counts twice. A part whose witnesses are all among the new flows gives way to them. One that shares some
 * comes from the same sensor, so the new flows of its time are left out. Any other is further traffic.
 */
async function placeAmongParts(
  network: NetworkStore,
  traffic: Traffic,
  { day, start, flows }: DayOfFlows,
): Promise<{ fresh: Rows; seen: string[]; staying: string[] }> {
  const parts = partsOn(await network.read(), day);
  const staying: string[] = [];
  let fresh = flows;
  for (const part of parts.filter(({ source }) => source.kind === 'files')) {
    // A damaged part gives way too.
    const witnesses = new Set((await network.readPart(day, part).catch(() => undefined))?.witnesses);
    const all = witnesses.size;
    for (const flow of flows) witnesses.delete(hashOf(traffic, flow));
    if (witnesses.size === 0) continue;
    staying.push(part.id);
    // A hash may be equal by chance, so it takes half of those that the shared time could have.
    const secondOf = (flow: FlowId): number => Math.floor(traffic.flows.start[flow] - start);
    const isWithin = (flow: FlowId): boolean => secondOf(flow) >= part.first && secondOf(flow) <= part.last;
    const minutes = witnessesOf(traffic, flows.filter(isWithin)).length;
    if (all > witnesses.size && 2 * (all - witnesses.size) >= Math.min(all, minutes - 2))
      fresh = fresh.filter((flow) => !isWithin(flow));
  }
  return { fresh, seen: parts.map(({ id }) => id), staying };
}

/** Adds each day of an analysis to a network's history, and gives those days. */
export async function addAnalysis(
  network: NetworkStore,
  analysis: Assessed,
  database: Database,
): Promise<Day[]> {
  const { traffic, scene, failures, evidence } = analysis;
  if (traffic.flows.count > 0 && !(traffic.provides.times && traffic.provides.addresses))
    throw new UserError(`${traffic.files[0].name}: a history needs flows with times and addresses.`);
  const { summariseFlows } = await import('./summary/from-scene');
  const alarmsAmong = alarmReader(analysis);
  const days = splitByDay(traffic, (await network.read()).settings.timeZone);
  const source = { kind: 'files' as const, paths: evidence.map(({ path }) => path) };

  async function add(ofDay: DayOfFlows): Promise<void> {
    const { fresh, ...beside } = await placeAmongParts(network, traffic, ofDay);
    if (fresh.length === 0) return;
    const isFresh = new Uint8Array(traffic.flows.count);
    for (const flow of fresh) isFresh[flow] = 1;
    const summary = await summariseFlows(scene, database, fresh, ofDay);
    summary.alarms = alarmsAmong((flow) => isFresh[flow] === 1, ofDay);
    summary.caveats.push(...failures.map((id) => `The detector ${id} failed on ${ofDay.day}.`));
    if (!(await network.add(summary, { source, witnesses: witnessesOf(traffic, fresh), beside })))
      await add(ofDay);
  }
  for (const ofDay of days) await add(ofDay);
  return days.map(({ day }) => day);
}
