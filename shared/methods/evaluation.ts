import { totalOf } from '../base/statistics';
import type { TimeRange } from '../base/time';
import { formatShare } from '../base/units';
import type { Thresholds } from '../findings/finding';

export const NORMAL_CLASS = 'normal';

export interface CurvePoint {
  threshold: number;
  recall: number;
  falseAlarmRate: number;
  precision: number;
}

export interface Curve {
  /** Area under the ROC curve: the chance that an attack outscores a normal flow. */
  auc: number;
  averagePrecision: number;
  /** By falling threshold. */
  points: CurvePoint[];
}

export interface ScorerName {
  id: string;
  title: string;
  kind: 'combined' | 'detector' | 'learned' | 'baseline';
}

export interface Incident {
  /** Its place in `Evaluation.classes`. */
  label: number;
  flows: number;
  span: TimeRange | null;
}

/** The part of an evaluation that no threshold changes. */
export interface Evaluation {
  attacks: number;
  normals: number;
  /** Tested flows that count neither way. */
  unlabelled: number;
  /** Null where the input has no times. */
  hours: number | null;
  /** The flows before the tested ones, if those trained the tree. `at` is null for a split by row order. */
  split: { flows: number; at: number | null } | null;
  /** The first is normal. `unseen` classes were not in the training data. */
  classes: { name: string; flows: number; unseen: boolean }[];
  incidents: Incident[];
  /** No curve can be drawn without both attacks and normal flows. `judged` is the share that it gave a score. */
  scorers: (ScorerName & { curve: Curve | null; judged: number })[];
  abstentions: { id: string; title: string; reason: string }[];
  warnings: string[];
}

export interface Bars {
  thresholds: Thresholds;
  /** See DEFAULT_ALARM_BUDGET. */
  budget: number;
}

/** What one scorer flags at its threshold. */
export interface Confusion {
  threshold: number;
  falseAlarms: number;
  /** Flagged flows of each incident. */
  caught: number[];
  /** For the combined score: listed findings that hold more normal flows than attacks, and all that hold either. */
  findings?: { wrong: number; listed: number };
}

/** Tested flows that one scorer flags or passes. */
export interface Cell {
  scorer: string;
  flagged: boolean;
  of: 'attacks' | 'normals' | { label: number } | { incident: number };
}

/** Rates are NaN where there is nothing to divide by. */
export interface Figures {
  hits: number;
  misses: number;
  falseAlarms: number;
  passed: number;
  recall: number;
  precision: number;
  falseAlarmRate: number;
  falseAlarmsPerHour: number;
  incidentsCaught: number;
  /** In the order of `Evaluation.classes`. */
  classes: { hits: number; incidents: number; incidentsCaught: number }[];
}

export function figuresOf(
  { attacks, normals, hours, classes, incidents }: Evaluation,
  { caught, falseAlarms }: Confusion,
): Figures {
  const byClass = classes.map(() => ({ hits: 0, incidents: 0, incidentsCaught: 0 }));
  incidents.forEach(({ label }, at) => {
    byClass[label].hits += caught[at];
    byClass[label].incidents++;
    if (caught[at] > 0) byClass[label].incidentsCaught++;
  });
  const hits = totalOf(caught);
  return {
    hits,
    misses: attacks - hits,
    falseAlarms,
    passed: normals - falseAlarms,
    recall: hits / attacks,
    precision: hits / (hits + falseAlarms),
    falseAlarmRate: falseAlarms / normals,
    falseAlarmsPerHour: hours ? falseAlarms / hours : NaN,
    incidentsCaught: caught.filter((flows) => flows > 0).length,
    classes: byClass,
  };
}

export const DEFAULT_BASE_RATE = 1e-4;

/** The chance that an alarm is an attack, where `baseRate` of all flows are attacks. */
export function bayesianDetectionRate(baseRate: number, recall: number, falseAlarmRate: number): number {
  return (baseRate * recall) / (baseRate * recall + (1 - baseRate) * falseAlarmRate);
}

/**
 * No false alarm among n normal flows shows only that the rate is below 3/n, with 95% confidence.
 * Taking it for 0 would promise that every alarm is real.
 */
export function trustInAlarm({ recall, falseAlarms, passed }: Figures, baseRate: number): number {
  return bayesianDetectionRate(baseRate, recall, Math.min(1, (falseAlarms || 3) / (falseAlarms + passed)));
}

/** A dash stands for what cannot be computed. */
export function orDash(value: number | undefined, format: (value: number) => string): string {
  return value === undefined || Number.isNaN(value) ? '-' : format(value);
}

export const formatArea = (area: number): string => area.toFixed(3);

/** With a decimal, since detectors often differ by less than a point. Never 0% or 100% for what is not. */
export function formatRate(rate: number): string {
  return rate < 0.01 || rate > 0.999 ? formatShare(rate) : `${(100 * rate).toFixed(1)}%`;
}
