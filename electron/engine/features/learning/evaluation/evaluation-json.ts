import { isoTime } from '@shared/base/time';
import { figuresOf, trustInAlarm, type Evaluation, type Confusion } from '@shared/methods/evaluation';
import type { Leak } from '@shared/methods/learning';

/** The result of `oddflow evaluate --json`. What cannot be computed becomes null. */
export function evaluationJson(
  evaluation: Evaluation,
  tallies: Record<string, Confusion>,
  leaks: Leak[],
  baseRate: number,
): object {
  const { attacks, normals, unlabelled, hours, split, classes, incidents, warnings } = evaluation;
  const ran = evaluation.scorers.map(({ id, title, kind, curve, judged }) => {
    const tally = tallies[id];
    const figures = figuresOf(evaluation, tally);
    const { hits, misses, falseAlarms, passed, recall, precision, falseAlarmRate, falseAlarmsPerHour } =
      figures;
    return {
      id,
      title,
      kind,
      ran: true,
      judged,
      auc: curve?.auc ?? null,
      averagePrecision: curve?.averagePrecision ?? null,
      threshold: tally.threshold,
      recall,
      precision,
      falseAlarmRate,
      falseAlarmsPerHour,
      bayesianDetectionRate: trustInAlarm(figures, baseRate),
      confusion: {
        truePositives: hits,
        falseNegatives: misses,
        falsePositives: falseAlarms,
        trueNegatives: passed,
      },
      findings: tally.findings,
      classes: classes
        .map((label, at) => ({ ...label, recall: figures.classes[at].hits / label.flows }))
        .filter(({ flows }, at) => at > 0 && flows > 0),
      incidents: incidents.map(({ label, flows, span }, at) => ({
        name: classes[label].name,
        start: span && isoTime(span.start),
        flows,
        recall: tally.caught[at] / flows,
      })),
      curve: curve?.points ?? null,
    };
  });
  return {
    labels: { attacks, normals, unlabelled, hours },
    split: split && { trainingFlows: split.flows, at: split.at === null ? null : isoTime(split.at) },
    baseRate,
    detectors: [...ran, ...evaluation.abstentions.map((abstention) => ({ ...abstention, ran: false }))],
    leaks,
    warnings,
  };
}
