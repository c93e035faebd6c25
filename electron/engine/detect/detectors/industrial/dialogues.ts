import { allRows, splitRows, type Rows } from '../../../base/columns/rows';
import { effectOf, type Effect } from '../../../network/industrial';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';

/** Fewer requests than this are a visit, not polling. */
const FEWEST_POLLS = 10;

/** All that one master asks of one device. */
export interface Dialogue {
  master: number;
  device: number;
  rows: Rows;
  start: number;
  end: number;
  isPolling: boolean;
}

/** `unknown` is a maker's own function, or none at all. */
export function effectReader({ traffic }: Scene): (row: number) => Effect | 'unknown' {
  const { industrial } = traffic.events;
  const text = eventTexts(traffic);
  return (row) => {
    const effect = effectOf(text(industrial.protocol[row]), industrial.function[row]) ?? 'unknown';
    // Some diagnostics restart the device.
    return industrial.changes[row] && effect !== 'write' ? 'control' : effect;
  };
}

export function dialoguesIn(scene: Scene): Dialogue[] {
  const { flows, events } = scene.traffic;
  const { flow, time, count } = events.industrial;
  const [masterOf, deviceOf] = [flows.src, flows.dst].map((end) => (row: number) => end[flow[row]]);
  return splitRows(allRows(count), 1, masterOf, deviceOf).map((rows) => ({
    master: masterOf(rows[0]),
    device: deviceOf(rows[0]),
    rows,
    start: time[rows[0]],
    end: time[rows[rows.length - 1]],
    isPolling: rows.length >= FEWEST_POLLS,
  }));
}

/**
 * The master that was polling the device well before this one came, and went on. One that stopped has handed over,
 * as in a failover.
 */
export function incumbentOf(dialogue: Dialogue, polling: Dialogue[]): Dialogue | undefined {
  return polling.find((other) => {
    if (other === dialogue) return false;
    const interval = (other.end - other.start) / other.rows.length;
    if (!dialogue.isPolling)
      return (
        other.rows.length >= FEWEST_POLLS * dialogue.rows.length ||
        other.start < dialogue.start - 10 * interval
      );
    const lead = dialogue.start - other.start;
    return (
      lead > Math.max(30, 10 * interval) &&
      other.end > Math.min(dialogue.end, dialogue.start + lead / 10 + 30)
    );
  });
}
