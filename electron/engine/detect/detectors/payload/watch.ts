import { totalOf } from '@shared/base/statistics';
import type { NotedMessage, PayloadParameters, ServiceReport } from '@shared/methods/payloads';
import { KeyIndex } from '../../../base/columns/key-index';
import type { Outline } from '../../../traffic/behaviours/scene';
import { address } from '../../kit/words';
import { matchingSpans } from './abnormal';
import { digestOf, type Message } from './messages';
import { Panel } from './panel';
import { modelsFor, panelFinder } from './periods';
import { quoteRequest } from './quote';
import { gramHashes } from './sensors/bloom-filter';
import type { Remark } from './sensors/sensor';
import type { Service } from './services';
import type { Subject } from './training';

export interface Note extends NotedMessage {
  remarks: Remark[];
  /** What a finding may say of an alert. */
  quote: string;
}

export interface Watched {
  service: Service;
  report: ServiceReport;
  /** In order of time. */
  notes: Note[];
  /** Each message that scores at all and was not cleared, with its bin of `report.activity`. */
  scored: { scores: Float32Array; bins: Uint8Array };
}

const ACTIVITY_BINS = 60;
/** Past the first limit, only each client's first few messages are noted; past the second, none. All are still counted and scored. */
const [MANY_NOTES, MOST_NOTES, NOTES_PER_CLIENT] = [2500, 5000, 5];
const UNSAMPLED = -1;
/** Messages that fall short of an alert, for when the analyst lowers the threshold. */
const MOST_NEAR_MISSES = 500;
const MOST_REMARKS = 48;
const OPENING_BYTES = 160;
/** A message that is no alert is noted and explained down to this share of the threshold. */
const FAINT_SHARE = 0.5;

/** The strongest remark counts whole, and each further one half, since they overlap. */
function strengthOf(remarks: Remark[]): number {
  const distinct = [...new Map(remarks.map(({ text, bits }) => [text, bits])).values()].slice(0, 6);
  return distinct.reduce((total, bits, at) => total + (at === 0 ? bits : bits / 2), 0);
}

/** Judges every message of a service, and raises the scores of its flows. */
export function watchService(
  scene: Outline,
  subject: Subject,
  parameters: PayloadParameters,
  flowScores: Float32Array,
  signaturesOf: (flow: number) => string[],
): Watched {
  const { service, http, sites, earlier } = subject;
  const { flows, span } = scene.traffic;
  const { sensors, training, periods, items, results } = modelsFor(subject, flows, parameters);
  const panelAt = panelFinder(periods, (seats) => new Panel(sensors, seats, sites, []));

  const cleared = new Set(parameters.cleared);
  const clearedBytes = new Map<string, Buffer>();
  if (cleared.size > 0) {
    visitAll(subject, ({ bytes }) => {
      const digest = digestOf(service.key, bytes);
      if (cleared.has(digest)) clearedBytes.set(digest, Buffer.from(bytes));
    });
  }
  const taughtPanelAt = panelFinder(
    periods,
    (seats) => new Panel(sensors, seats, sites, [...clearedBytes.values()]),
  );
  const stateOf = ({ bytes, time }: Message, score: number): NotedMessage['state'] => {
    if (score > 0 && clearedBytes.size > 0 && clearedBytes.has(digestOf(service.key, bytes)))
      return 'cleared';
    if (score < 1) return 'normal';
    if (clearedBytes.size === 0) return 'alert';
    return taughtPanelAt(time).score(bytes) < 1 ? 'learned' : 'alert';
  };

  const { start, end } = span ?? { start: 0, end: 0 };
  const activity = {
    start,
    end,
    messages: new Array<number>(ACTIVITY_BINS).fill(0),
    alerts: new Array<number>(ACTIVITY_BINS).fill(0),
  };
  const scored = { scores: [] as number[], bins: [] as number[] };
  const notes: Note[] = [];
  let nearMisses = 0;
  const notesOfClient = new Map<number, number>();

  visitAll(subject, (message, place) => {
    const { flow, part, time, bytes } = message;
    const [read, voted] = place === UNSAMPLED ? [] : [items?.map((own) => own[place]), results];
    const score = panelAt(time).score(bytes, read);
    const state = stateOf(message, score);
    const bin = Math.min(
      ACTIVITY_BINS - 1,
      Math.floor((ACTIVITY_BINS * (time - start)) / (end - start || 1)),
    );
    activity.messages[bin]++;
    if (state === 'alert') activity.alerts[bin]++;
    const counted = state === 'alert' || state === 'normal' ? score : 0;
    if (!(flowScores[flow] >= counted)) flowScores[flow] = counted;

    if (counted > 0) {
      scored.scores.push(counted);
      scored.bins.push(bin);
    }

    const thrownOut = !!voted?.some(({ kept }) => !kept[place]);
    if (state === 'normal' && !thrownOut) {
      if (score < FAINT_SHARE || nearMisses === MOST_NEAR_MISSES) return;
      nearMisses++;
    } else {
      const noted = notesOfClient.get(flows.src[flow]) ?? 0;
      if (notes.length - nearMisses >= (noted < NOTES_PER_CLIENT ? MOST_NOTES : MANY_NOTES)) return;
      notesOfClient.set(flows.src[flow], noted + 1);
    }
    const remarks = panelAt(time).explain(bytes, state === 'normal' ? FAINT_SHARE : 1);
    notes.push({
      flow,
      part,
      time,
      client: address(scene, flows.src[flow]),
      opening: bytes.toString('latin1', 0, OPENING_BYTES).split(/ HTTP\/1\.\d\r?\n|\r?\n/)[0],
      digest: digestOf(service.key, bytes),
      score,
      bits: strengthOf(remarks),
      votes: voted ? Math.max(...voted.map(({ shares }) => shares[place])) : null,
      thrownOut,
      state,
      reason:
        remarks[0]?.text ?? 'Most micro-models had not seen its like, but the sanitized model accepts it.',
      remarks: remarks.slice(0, MOST_REMARKS),
      quote: http && state === 'alert' ? quoteRequest(bytes, remarks) : '',
      status: http && part === 0 ? flows.reply[flow] : 0,
      signatures: signaturesOf(flow),
      sites: [...new Set(remarks.flatMap(({ site }) => site ?? []))],
      seenAsAbnormal: !!earlier && matchingSpans(earlier.abnormal, gramHashes(bytes)).length > 0,
    });
  });
  addLaterStatuses(subject, notes);

  const report: ServiceReport = {
    key: service.key,
    name: service.name,
    filter: service.filter,
    http,
    learnedFrom: !earlier ? 'capture' : results ? 'followed' : 'baseline',
    training,
    messages: totalOf(activity.messages),
    alerts: totalOf(activity.alerts),
    activity,
    ignoredSites: parameters.sites
      .map(({ site }) => site)
      .filter((site) => !sites.some((trusted) => trusted.site === site)),
  };
  // A copy, because a view would take its whole buffer along to another thread.
  return {
    service: { ...service, flows: service.flows.slice() },
    report,
    notes: notes.sort((a, b) => a.time - b.time),
    scored: { scores: Float32Array.from(scored.scores), bins: Uint8Array.from(scored.bins) },
  };
}

/** Visits the sample's messages with their places in it, and then any others. */
function visitAll(
  { service, reader, sample, sampledAll }: Subject,
  visit: (message: Message, place: number) => void,
): void {
  sample.forEach((message, place) => visit(message, place));
  if (sampledAll) return;
  const sampled = new KeyIndex();
  for (const { flow, part } of sample) sampled.add(flow, part);
  for (const flow of service.flows)
    reader.visit(flow, (message) => sampled.find(flow, message.part) < 0 && visit(message, UNSAMPLED));
}

/** A flow knows the status of its first response only. */
function addLaterStatuses({ http, reader }: Subject, notes: Note[]): void {
  const statuses = new Map<number, number[]>();
  for (const note of notes) {
    if (!http || note.part === 0) continue;
    if (!statuses.has(note.flow)) statuses.set(note.flow, reader.statuses(note.flow));
    note.status = statuses.get(note.flow)?.[note.part] ?? 0;
  }
}
