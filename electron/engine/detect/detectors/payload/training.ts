import { sumOf, totalOf } from '@shared/base/statistics';
import {
  VOTE_BINS,
  type PayloadParameters,
  type SensorId,
  type Training,
  type VoteReport,
} from '@shared/methods/payloads';
import { KeyIndex } from '../../../base/columns/key-index';
import type { FlowTable } from '../../../traffic/flow-table';
import { remoteRemarks, type RemoteModel } from './abnormal';
import type { Ballots } from './ballots';
import { calibrate, WINDOW } from './calibration';
import { digestOf, type Message, type MessageReader } from './messages';
import type { Sample } from './sample';
import { sanitize, type MicroModel, type Sanitized } from './sanitize';
import { anagramSensor } from './sensors/anagram';
import { filterFor, gramHashes, type BloomFilter } from './sensors/bloom-filter';
import { httpSensor } from './sensors/http-sensor';
import { paylSensor } from './sensors/payl';
import type { Sensor } from './sensors/sensor';
import type { Service } from './services';

/** What one sensor keeps of one service. */
export interface SensorModel {
  sensor: SensorId;
  /** Oldest first. */
  window: MicroModel[];
  alertThreshold: number;
  /** Missing in a baseline that was saved before V could be moved. */
  ballots?: Ballots;
}

export interface ServiceModel {
  http: boolean;
  /** The size of Anagram's filters, which can only be merged if it stays the same. */
  filterBytes: number;
  sensors: SensorModel[];
  /** The abnormal model: n-grams of what sanitization threw out. */
  abnormal: BloomFilter;
  /** Of the latest update. */
  training: Training;
}

/** By service key. */
export type PayloadModel = Map<string, ServiceModel>;

/** A service that is open for reading. */
export interface Subject extends Sample {
  service: Service;
  http: boolean;
  reader: MessageReader;
  sites: RemoteModel[];
  earlier?: ServiceModel;
}

export interface Trained {
  filterBytes: number;
  sensors: Sensor[];
  /** Per sensor, what it read from each message of the sample, and how they were judged. */
  items: unknown[][];
  results: Sanitized[];
  training: Training;
}

/** Fewer messages than this teach too little; a baseline's model can be updated with fewer. */
export const LEAST_MESSAGES = 100;
export const LEAST_FOR_UPDATE = 20;
const [LEAST_FILTER_BYTES, MOST_FILTER_BYTES] = [2 ** 13, 2 ** 18];
/** A request that the server refused is learned only if most micro-models know its like. */
const MOST_VOTES_IF_REFUSED = 0.5;

export function sensorsFor(http: boolean, filterBytes: number): Sensor[] {
  return http ? [httpSensor()] : [anagramSensor(filterBytes), paylSensor];
}

function filterBytesFor(sample: Message[]): number {
  const grams = new KeyIndex();
  for (const { bytes } of sample) for (const hash of gramHashes(bytes)) grams.add(hash);
  return filterFor(grams.size, LEAST_FILTER_BYTES, MOST_FILTER_BYTES).length;
}

function reportVotes(
  { id }: Sensor,
  result: Sanitized,
  { slices }: Training['calibration'],
  threshold?: number,
): VoteReport {
  const { shares, kept, separating, automatic, polluted, alertThreshold } = result;
  const histogram = new Array<number>(VOTE_BINS + 2).fill(0);
  for (const share of shares)
    histogram[share === 1 ? VOTE_BINS + 1 : Math.max(0, Math.ceil(share * VOTE_BINS - 1e-4))]++;
  const thrownOut = slices.map(({ first, count }) => count - totalOf(kept.subarray(first, first + count)));
  return {
    sensor: id,
    histogram,
    separating,
    automatic,
    threshold: threshold ?? automatic,
    thrownOut,
    polluted,
    alertThreshold,
  };
}

/** Calibrates on a service's sample and sanitizes it for each sensor, going on from the earlier model if there is one. */
export function trainService(
  subject: Subject,
  flows: FlowTable,
  parameters: PayloadParameters,
  fixedFilterBytes = subject.earlier?.filterBytes,
): Trained {
  const { service, http, sample, sites, earlier } = subject;
  const filterBytes = fixedFilterBytes ?? (http ? 0 : filterBytesFor(sample));
  const sensors = sensorsFor(http, filterBytes);
  const items = sensors.map((sensor) => sample.map(({ bytes }) => sensor.read(bytes)));
  const calibration = calibrate(
    sample.map(({ time }) => time),
    (message, visit) => sensors[0].visitContent(items[0][message], visit),
    earlier?.training.calibration.intervalSeconds,
  );

  const cleared = new Set(parameters.cleared);
  const reported = sample.map(({ bytes }) => remoteRemarks(sites, bytes).length > 0);
  const ruling = (message: number, share: number): boolean | undefined => {
    const { flow, part, bytes } = sample[message];
    if ((share > 0 || reported[message]) && cleared.size > 0 && cleared.has(digestOf(service.key, bytes)))
      return true;
    const refused = http && part === 0 && flows.reply[flow] >= 400;
    return reported[message] || (refused && share > MOST_VOTES_IF_REFUSED) ? false : undefined;
  };
  const threshold = parameters.votingThresholds[service.key] as number | undefined;
  const results = sensors.map((sensor, at) => {
    const former = earlier?.sensors[at];
    const result = sanitize(sensor, items[at], calibration.slices, {
      earlier: former?.window ?? [],
      voting: parameters.voting,
      threshold,
      ruling,
    });
    // A few new messages say little about a high quantile, so the former threshold keeps its share of the window.
    const formerShare = Math.max(
      0,
      1 - sample.length / sumOf(result.models.slice(-WINDOW), ({ messages }) => messages),
    );
    result.alertThreshold +=
      formerShare * ((former?.alertThreshold ?? result.alertThreshold) - result.alertThreshold);
    return result;
  });
  const votes = sensors.map((sensor, at) => reportVotes(sensor, results[at], calibration, threshold));
  return { filterBytes, sensors, items, results, training: { messages: sample.length, calibration, votes } };
}
