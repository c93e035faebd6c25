import { UserError } from '@shared/base/errors';
import { mix32 } from '@shared/base/random';
import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import type { Day } from '@shared/case/network';
import { allRows, sum, type Rows } from '../../base/columns/rows';
import type { Database } from '../../store/database';
import type { FlowId } from '../../traffic/ids';
import type { Traffic } from '../../traffic/traffic';
import type { Assessed } from '../kit/analysis';
import type { NetworkRecord } from './store/network-file';
import { partsOn, type NetworkStore } from './store/network-store';
import { alarmReader } from './summary/alarms';
import { dayAt, rangeOfDay } from './summary/rows';

const WITNESS_SECONDS = 60;
const NEARLY_ALL = 0.99;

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
  // A warehouse's day has no witnesses. Files take its place, unless they are only a slice of it.
  const isPiece = parts.some(
    (part) => part.source.kind !== 'files' && flows.length < NEARLY_ALL * part.flows,
  );
  let fresh = isPiece ? new Uint32Array() : flows;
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

/** Gives a function that puts some flows of a day into the history. It gives false if another writer came between. */
async function adderFor(
  network: NetworkStore,
  analysis: Assessed,
  database: Database,
): Promise<
  (ofDay: DayOfFlows, flows: Rows, beside: { seen: string[]; staying: string[] }) => Promise<boolean>
> {
  const { traffic, scene, failures, evidence } = analysis;
  const { summariseFlows } = await import('./summary/from-scene');
  const alarmsAmong = alarmReader(analysis);
  const source = { kind: 'files' as const, paths: evidence.map(({ path }) => path).sort() };
  return async (ofDay, flows, beside) => {
    const isChosen = new Uint8Array(traffic.flows.count);
    for (const flow of flows) isChosen[flow] = 1;
    const summary = await summariseFlows(scene, database, flows, ofDay);
    summary.alarms = alarmsAmong((flow) => isChosen[flow] === 1, ofDay);
    summary.caveats.push(...failures.map((id) => `The detector ${id} failed on ${ofDay.day}.`));
    return network.add(summary, { source, witnesses: witnessesOf(traffic, flows), beside });
  };
}

/** Adds each day of an analysis to a network's history, and gives those days. */
export async function addAnalysis(
  network: NetworkStore,
  analysis: Assessed,
  database: Database,
): Promise<Day[]> {
  const { traffic } = analysis;
  if (traffic.flows.count > 0 && !(traffic.provides.times && traffic.provides.addresses))
    throw new UserError(`${traffic.files[0].name}: a history needs flows with times and addresses.`);
  const add = await adderFor(network, analysis, database);
  const days = splitByDay(traffic, (await network.read()).settings.timeZone);
  for (const ofDay of days) {
    for (let isDone = false; !isDone;) {
      const { fresh, ...beside } = await placeAmongParts(network, traffic, ofDay);
      isDone = fresh.length === 0 || (await add(ofDay, fresh, beside));
    }
  }
  return days.map(({ day }) => day);
}

/** The files of a day that lies in parts. None if one part is nearly all of it, as when a log runs past midnight. */
export function scatteredFiles(record: NetworkRecord, day: Day): string[] {
  const parts = partsOn(record, day);
  const total = sumOf(parts, ({ flows }) => flows);
  if (parts.some(({ flows }) => flows >= NEARLY_ALL * total)) return [];
  return [...new Set(parts.flatMap(({ source }) => (source.kind === 'files' ? source.paths : [])))];
}

/** Puts one analysis of a day's files in the place of its parts, unless the files overlap or have changed. */
export async function replaceParts(
  network: NetworkStore,
  day: Day,
  analysis: Assessed,
  database: Database,
): Promise<void> {
  const record = await network.read();
  const parts = partsOn(record, day);
  const ofDay = splitByDay(analysis.traffic, record.settings.timeZone).find((other) => other.day === day);
  if (!ofDay) return;
  const { srcBytes, dstBytes } = analysis.traffic.flows;
  const bytes = sum(ofDay.flows, (flow) => srcBytes[flow] + dstBytes[flow]);
  const [keptFlows, keptBytes] = [sumOf(parts, ({ flows }) => flows), sumOf(parts, (part) => part.bytes)];
  // Flows that were cut where a capture was rotated are one again, so there may be fewer.
  const isSame = ofDay.flows.length <= keptFlows && (keptBytes > 0 || ofDay.flows.length === keptFlows);
  if (!isSame || Math.abs(bytes - keptBytes) > keptBytes / 1000) return;
  const add = await adderFor(network, analysis, database);
  await add(ofDay, ofDay.flows, { seen: parts.map(({ id }) => id), staying: [] });
}
