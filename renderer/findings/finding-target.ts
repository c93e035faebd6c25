import type { Target } from '@shared/case/casework';
import { quote } from '@shared/filter/write';
import type { Finding } from '@shared/findings/finding';
import { addClause } from '../stores/selection';

export function findingTarget({ key, title, detected }: Finding): Target {
  return { kind: 'finding', key, title: detected?.title ?? title, filter: `finding = ${quote(key)}` };
}

export function filterToFinding(finding: Finding): void {
  addClause({ origin: 'finding', text: findingTarget(finding).filter, label: finding.title });
}
