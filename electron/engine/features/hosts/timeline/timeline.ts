import type { HostTimeline } from '@shared/api/host-timeline';
import { firstPassing } from '../../../base/columns/order';
import { selectRows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import { addressText } from '../../../traffic/address-book';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { Analysis } from '../../kit/analysis';
import { Diary, type Entry } from './diary';
import { noteEvents } from './event-moments';
import { noteFlows } from './flow-moments';

const STRETCH = 600;

const diaryOf = derived((scene: Scene, host: number) => {
  const diary = new Diary(scene, host);
  const rows = selectRows(scene.traffic.flows.count, (flow) => diary.takesPart(flow));
  noteFlows(diary, rows);
  noteEvents(diary);
  return { rows, entries: diary.entries };
});

/** Each finding stands where the host first took part in it. */
function findingEntries({ traffic, listed, ranks }: Analysis, host: number, rows: Uint32Array): Entry[] {
  const firstFlows = new Map<number, number>();
  for (const flow of rows)
    if (ranks[flow] > 0 && !firstFlows.has(ranks[flow])) firstFlows.set(ranks[flow], flow);
  const address = addressText(traffic.addresses, host);
  return listed.flatMap(({ finding: { key, severity, title, subject, span } }, place): Entry[] => {
    const flow = firstFlows.get(place + 1) ?? -1;
    if (flow < 0 && subject !== address) return [];
    const time = traffic.flows.start[flow] ?? span.start;
    const tell: Entry['tell'] = () => ({ text: title, detail: '', isRoutine: false });
    return [{ kind: 'finding', time, flow, count: 1, bytes: 0, finding: { key, severity }, tell }];
  });
}

export function hostTimeline(analysis: Analysis, host: number, around: number | null): HostTimeline {
  const { rows, entries } = diaryOf(analysis.scene, host);
  const all = [...findingEntries(analysis, host, rows), ...entries].sort((a, b) => a.time - b.time);
  const middle = around === null ? 0 : firstPassing(0, all.length, (at) => all[at].time >= around);
  const first = Math.max(0, Math.min(middle - STRETCH / 2, all.length - STRETCH));
  const moments = all.slice(first, first + STRETCH).map((entry) => {
    const { time, kind, count, flow, finding } = entry;
    return { time, kind, count, flow, finding, ...entry.tell(entry) };
  });
  return { moments, earlier: first, later: all.length - first - moments.length };
}
