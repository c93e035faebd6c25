import type { Branch, UnexpectednessGrid } from '@shared/api/simplicity';
import { FIELDS, MEASURES, type Field, type Measure } from '@shared/methods/simplicity';
import { intervalOfNode } from '@shared/methods/simplicity-codes';
import { KEY_SIZE } from '../../detect/detectors/simplicity/channels';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import { flowOfEvent, flowsOfEvents, timesOfEvents } from '../../detect/detectors/simplicity/events';
import { contextOfEvent, measureOf, scaleOf } from '../../detect/detectors/simplicity/work-out';
import type { Traffic } from '../../traffic/traffic';

export interface Selection {
  traffic: Traffic;
  detail: SimplicityDetail;
  /** Per flow, 1 if the filter matches it. */
  selected: Uint8Array;
}

function isSelected({ traffic, selected }: Selection, event: number): boolean {
  const flow = flowOfEvent(traffic, event);
  return flow >= 0 && selected[flow] === 1;
}

/** Spans the selected flows that were judged. Null if there are none. */
export function countGrid(selection: Selection, slices: number): UnexpectednessGrid | null {
  const { traffic, detail, selected } = selection;
  const { flows } = traffic;
  const flowsByBits: number[] = [];
  const counted = new Uint8Array(flows.count);
  let start = Infinity;
  let end = -Infinity;
  for (let flow = 0; flow < flows.count; flow++) {
    const peak = detail.peaks[flow];
    if (selected[flow] === 0 || Number.isNaN(peak)) continue;
    while (flowsByBits.length <= peak) flowsByBits.push(0);
    flowsByBits[peak]++;
    counted[flow] = 1;
    start = Math.min(start, flows.start[flow]);
    end = Math.max(end, flows.start[flow] + (detail.events.kind === 'flow' ? 0 : flows.duration[flow]));
  }
  if (flowsByBits.length === 0) return null;
  end = Math.max(end, start + 0.001);
  const counts = new Uint32Array(slices * flowsByBits.length);
  const examples = new Uint32Array(counts.length);
  const { bits } = detail;
  const perSecond = slices / (end - start);
  const [flowOf, times] = [flowsOfEvents(traffic), timesOfEvents(traffic)];
  for (let event = 0; event < bits.length; event++) {
    const flow = flowOf[event];
    if (flow < 0 || counted[flow] === 0) continue;
    const slice = ((times[event] - start) * perSecond) | 0;
    const cell = bits[event] * slices + (slice < 0 ? 0 : slice < slices ? slice : slices - 1);
    if (counts[cell]++ === 0) examples[cell] = event;
  }
  return { start, end, slices, counts, examples, flowsByBits };
}

function liesOn(
  { traffic, detail }: Selection,
  { context, dimension, node }: Branch,
): (event: number) => boolean {
  const inContext = (event: number): boolean => contextOfEvent(detail, event) === context;
  if (dimension === undefined || node === undefined) return inContext;
  const field = FIELDS.indexOf(dimension as Field);
  if (field >= 0) {
    const { entries, offsets } = detail.prototypes;
    const entry = offsets[KEY_SIZE * context + field] + node - 1;
    return (event) => entries[KEY_SIZE * detail.events.channel[event] + field] === entry;
  }
  const measure = MEASURES.indexOf(dimension as Measure);
  const [{ intervalOf }, interval] = [scaleOf(detail, context, measure), intervalOfNode(node)];
  return (event) => inContext(event) && intervalOf(measureOf(traffic, detail, measure, event)) === interval;
}

function strongestPeak({ detail: { peaks, peakEvents }, selected }: Selection): number | null {
  let best = -1;
  for (let flow = 0; flow < peaks.length; flow++) {
    if (selected[flow] === 0 || Number.isNaN(peaks[flow])) continue;
    const lead = best < 0 ? 1 : peaks[flow] - peaks[best] || peakEvents[best] - peakEvents[flow];
    if (lead > 0) best = flow;
  }
  return best < 0 ? null : peakEvents[best];
}

export function findStrongest(selection: Selection, branch?: Branch): number | null {
  if (!branch) return strongestPeak(selection);
  const { bits } = selection.detail;
  const fits = liesOn(selection, branch);
  let [strongest, most] = [-1, -1];
  for (let event = 0; event < bits.length; event++) {
    if (bits[event] > most && isSelected(selection, event) && fits(event)) {
      strongest = event;
      most = bits[event];
    }
  }
  return strongest < 0 ? null : strongest;
}

export function findNext(
  selection: Selection,
  from: number,
  direction: number,
  least: number,
): number | null {
  const { bits } = selection.detail;
  for (let event = from + direction; event >= 0 && event < bits.length; event += direction) {
    if (bits[event] >= least && isSelected(selection, event)) return event;
  }
  return null;
}
