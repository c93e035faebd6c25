import { totalOf } from '@shared/base/statistics';
import type { NotedMessage, PayloadParameters, ServiceReport } from '@shared/methods/payloads';
import { KeyIndex } from '../../../base/columns/key-index';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowTable } from '../../../traffic/flow-table';
import { address } from '../../kit/words';
import { matchingSpans } from './abnormal';
import { digestOf, type Message } from './messages';
import { Panel, periodsOf, type Period } from './panel';
import { gramHashes } from './sensors/bloom-filter';
import type { Remark } from './sensors/sensor';
import type { Service } from './services';
import { LEAST_FOR_UPDATE, sensorsFor, trainService, type Subject, type Trained } from './training';

export interface Note extends NotedMessage {
  remarks: Remark[];
}

export interface Watched {
  service: Service;
  report: ServiceReport;
  /** In order of time. */
  notes: Note[];
}

const ACTIVITY_BINS = 60;
/** Past the first limit, only each client's first few messages are noted; past the second, none. All are still counted and scored. */
const [MANY_NOTES, MOST_NOTES, NOTES_PER_CLIENT] = [2500, 5000, 5];
const UNSAMPLED = -1;
const KEPT_PANELS = 4;
const MOST_REMARKS = 48;
const OPENING_BYTES = 160;
/** A message that was thrown out but is no alert is explained down to this share of the threshold. */
const FAINT_SHARE = 0.5;

/** The strongest remark counts whole, and each further one half, since they overlap. */
function strengthOf(remarks: Remark[]): number {
  const distinct = [...new Map(remarks.map(({ text, bits }) => [text, bits])).values()].slice(0, 6);
  return distinct.reduce((total, bits, at) => total + (at === 0 ? bits : bits / 2), 0);
}

/** Keeps the panels of the latest periods asked for: messages come nearly in order of time. */
function panelFinder(periods: Period[], make: (period: Period) => Panel): (time: number) => Panel {
  const panels = new Map<Period, Panel>();
  return (time) => {
    const period = periods.findLast(({ start }) => start <= time) ?? periods[0];
    const panel = panels.get(period) ?? make(period);
    if (panels.size > KEPT_PANELS) panels.clear();
    panels.set(period, panel);
    return panel;
  };
}

/** The models that judge a service: the baseline's as they stand, or those that the capture trains. */
function modelsFor(
  subject: Subject,
  flows: FlowTable,
  parameters: PayloadParameters,
): Pick<Trained, 'sensors' | 'training'> & { periods: Period[]; trained?: Trained } {
  const { earlier, http, sample } = subject;
  if (earlier && !(parameters.selfUpdate && sample.length >= LEAST_FOR_UPDATE)) {
    const periods = [{ start: -Infinity, models: earlier.sensors }];
    return { sensors: sensorsFor(http, earlier.filterBytes), training: earlier.training, periods };
  }
  // The analyst's verdicts apply afterwards, so that a cleared alert can still be shown and taken back.
  const trained = trainService(subject, flows, { ...parameters, cleared: [] });
  const { sensors, training, results } = trained;
  const all = results.map(({ models, alertThreshold }, at) => ({
    sensor: sensors[at].id,
    window: models,
    alertThreshold,
  }));
  return { sensors, training, periods: periodsOf(all, training.calibration.slices), trained };
}

/** Judges every message of a service, and raises the scores of its flows. */
export function watchService(
  scene: Scene,
  subject: Subject,
  parameters: PayloadParameters,
  flowScores: Float32Array,
  signaturesOf: (flow: number) => string[],
): Watched {
  const { service, http, sites, earlier } = subject;
  const { flows, span } = scene.traffic;
  const { sensors, training, periods, trained } = modelsFor(subject, flows, parameters);
  const panelAt = panelFinder(periods, ({ models }) => new Panel(sensors, models, sites, []));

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
    ({ models }) => new Panel(sensors, models, sites, [...clearedBytes.values()]),
  );
  const stateOf = ({ bytes, time }: Message, score: number): NotedMessage['state'] => {
    if (score < 1) return 'normal';
    if (clearedBytes.size === 0) return 'alert';
    if (clearedBytes.has(digestOf(service.key, bytes))) return 'cleared';
    return taughtPanelAt(time).score(bytes) < 1 ? 'learned' : 'alert';
  };

  const { start, end } = span ?? { start: 0, end: 0 };
  const activity = {
    start,
    end,
    messages: new Array<number>(ACTIVITY_BINS).fill(0),
    alerts: new Array<number>(ACTIVITY_BINS).fill(0),
  };
  const notes: Note[] = [];
  const notesOfClient = new Map<number, number>();

  visitAll(subject, (message, place) => {
    const { flow, part, time, bytes } = message;
    const voted = place !== UNSAMPLED ? trained : undefined;
    const score = panelAt(time).score(bytes, voted && ((sensor): unknown => voted.items[sensor][place]));
    const state = stateOf(message, score);
    const bin = Math.min(
      ACTIVITY_BINS - 1,
      Math.floor((ACTIVITY_BINS * (time - start)) / (end - start || 1)),
    );
    activity.messages[bin]++;
    if (state === 'alert') activity.alerts[bin]++;
    const counted = state === 'alert' || state === 'normal' ? score : 0;
    if (!(flowScores[flow] >= counted)) flowScores[flow] = counted;

    const thrownOut = !!voted?.results.some(({ kept }) => !kept[place]);
    if (state === 'normal' && !thrownOut) return;
    const noted = notesOfClient.get(flows.src[flow]) ?? 0;
    if (notes.length >= (noted < NOTES_PER_CLIENT ? MOST_NOTES : MANY_NOTES)) return;
    notesOfClient.set(flows.src[flow], noted + 1);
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
      votes: voted ? Math.max(...voted.results.map(({ shares }) => shares[place])) : null,
      thrownOut,
      state,
      reason:
        remarks[0]?.text ?? 'Most micro-models had not seen its like, but the sanitized model accepts it.',
      remarks: remarks.slice(0, MOST_REMARKS),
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
    learnedFrom: !earlier ? 'capture' : trained ? 'followed' : 'baseline',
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
