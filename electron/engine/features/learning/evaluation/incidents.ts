import type { Incident } from '@shared/methods/evaluation';
import type { Traffic } from '../../../traffic/traffic';
import { NORMAL, relabelled, type Labels } from '../labels/labels';

/** A class that falls silent for longer than this starts a new incident. */
const PAUSE_SECONDS = 3600;

export interface Incidents {
  list: Incident[];
  /** Per flow: UNLABELLED, NORMAL, or 1 + its place in `list`. */
  ofFlow: Int32Array;
}

export function findIncidents({ flows, provides }: Traffic, labels: Labels): Incidents {
  const list: Incident[] = [];
  const latest = labels.classes.map(() => -1);
  const ofFlow = relabelled(labels.ofFlow, (label, flow) => {
    if (label <= NORMAL) return label;
    const start = flows.start[flow];
    const earlier = list[latest[label]] as Incident | undefined;
    if (!earlier || (!labels.areIncidents && earlier.span && start - earlier.span.end > PAUSE_SECONDS))
      latest[label] = list.push({ label, flows: 0, span: provides.times ? { start, end: start } : null }) - 1;
    const incident = list[latest[label]];
    incident.flows++;
    if (incident.span) incident.span.end = Math.max(incident.span.end, start + flows.duration[flow]);
    return latest[label] + 1;
  });
  return { list, ofFlow };
}
