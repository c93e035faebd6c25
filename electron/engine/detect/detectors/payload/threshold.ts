import { totalOf } from '@shared/base/statistics';
import type { NotedMessage, ServiceReport } from '@shared/methods/payloads';
import type { Watched } from './watch';

/** A service's alerts, counted at the analyst's threshold in place of the automatic one. */
export function reportAt({ report, scored: { scores, bins } }: Watched, threshold: number): ServiceReport {
  const alerts = report.activity.alerts.map(() => 0);
  scores.forEach((score, at) => score >= threshold && alerts[bins[at]]++);
  return { ...report, alerts: totalOf(alerts), activity: { ...report.activity, alerts } };
}

export function noteAt<Note extends NotedMessage>(note: Note, threshold: number): Note {
  if (note.state === 'cleared' || note.state === 'learned') return note;
  return { ...note, state: Math.fround(note.score) >= threshold ? 'alert' : 'normal' };
}
