import type { SuppressionEffect } from '@shared/api/suppressions';
import { plural } from '@shared/base/units';
import type { Suppression } from '@shared/case/casework';
import { hiddenWords } from '@shared/case/suppressions';

export const KIND_NAMES: Record<Suppression['kind'], string> = {
  pattern: 'Pattern',
  network: 'Network',
  port: 'Port',
  domain: 'Domain',
  detector: 'Detector',
};

export function effectWords({ flows, hidden }: SuppressionEffect): string {
  return `${hidden.length > 0 ? `Hides ${hiddenWords(hidden)}` : 'Hides no finding'} · ${plural(flows, 'flow')}`;
}
