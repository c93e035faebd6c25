/** The analyst's own findings, titles, severities and incidents. */
import type { Casework, Incident } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import { useCase } from './case';
import { caseStore } from './case-store';
import { edit } from './casework';

export const useFindingDialog = caseStore<{ subject: { finding?: Finding; filter: string } | null }>({
  subject: null,
});

export const makeFinding = (filter: string): void => useFindingDialog.setState({ subject: { filter } });

export function editFinding(finding: Finding): void {
  useFindingDialog.setState({ subject: { finding, filter: finding.filter } });
}

/** It has the form of a finding's key, which filters and pseudonyms know. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}

/** An incident that is left with no finding goes. */
function without(incidents: Incident[], key: string): Incident[] {
  return incidents
    .map((each) =>
      each.findings.includes(key) ? { ...each, findings: each.findings.filter((own) => own !== key) } : each,
    )
    .filter(({ findings }) => findings.length > 0);
}

/** A finding is in one incident at most. It joins before the first step that began later than it. */
export function placedIn(
  { incidents }: Casework,
  key: string,
  target: Pick<Incident, 'id' | 'title'> | null,
  start?: number,
): Incident[] {
  const joined = incidents.find(({ id }) => id === target?.id);
  if (joined?.findings.includes(key)) return incidents;
  const others = without(incidents, key);
  if (!target) return others;
  if (!joined) return [...others, { ...target, findings: [key] }];
  const startOf = (step: string): number =>
    useCase.getState().results?.set.findings.find((finding) => finding.key === step)?.span.start ?? -Infinity;
  const later = joined.findings.findIndex((step) => startOf(step) > (start ?? Infinity));
  const findings = joined.findings.toSpliced(later < 0 ? Infinity : later, 0, key);
  return others.map((each) => (each.id === joined.id ? { ...each, findings } : each));
}

export function takeOutOfIncident(key: string): void {
  edit('the change to an incident', ({ incidents }) => ({ incidents: without(incidents, key) }));
}

function changeIncident(label: string, id: string, change: (incident: Incident) => Incident[]): void {
  edit(label, ({ incidents }) => ({
    incidents: incidents.flatMap((each) => (each.id === id ? change(each) : each)),
  }));
}

export function renameIncident(id: string, title: string): void {
  changeIncident('the title of an incident', id, (incident) => [{ ...incident, title }]);
}

export function removeIncident(id: string): void {
  changeIncident('the removal of an incident', id, () => []);
}

export function moveStep(id: string, at: number, by: 1 | -1): void {
  changeIncident('the order of an incident', id, (incident) => {
    const { findings } = incident;
    return [{ ...incident, findings: findings.with(at, findings[at + by]).with(at + by, findings[at]) }];
  });
}

export function removeOwnFinding(key: string): void {
  edit('the removal of your finding', ({ ownFindings, annotations, incidents }) => ({
    ownFindings: ownFindings.filter(({ id }) => id !== key),
    annotations: annotations.filter((each) => each.kind !== 'finding' || each.key !== key),
    incidents: without(incidents, key),
  }));
}
