import { formatBits, formatBytes, formatCount, formatNumber } from '@shared/base/units';
import { strongestTerm, type Term } from '@shared/methods/simplicity';
import type { Traffic } from '../../../traffic/traffic';
import type { SimplicityDetail } from './detail';
import { contextLabel } from './labels';
import { contextOfEvent, recall, workOut } from './work-out';

/** The term that matters points close by, and a deep search in a sparse context would cross the whole input. */
const GLANCE_DEPTH = 32;

function rarity(term: Term): string {
  if (term.type === 'measure') {
    return term.dimension === 'length'
      ? `a size of ${formatBytes(term.value)} is far from the mean of ${formatBytes(term.mean)}`
      : `a summary ${term.value} edits from its template is far from the mean of ${formatNumber(term.mean)}`;
  }
  const subject = `${term.dimension} ${term.value}`;
  if (term.weight === 0) return `${subject} is not in the baseline`;
  return `${subject} ranks ${formatCount(term.rank)} of ${formatCount(term.ranks)}`;
}

export function explainFlow(traffic: Traffic, detail: SimplicityDetail, flow: number): string {
  if (!(detail.peaks[flow] > 0)) return 'Nothing in it is both rare and repeated.';
  const event = detail.peakEvents[flow];
  const stack = recall(detail, event, Math.min(GLANCE_DEPTH, detail.parameters.memoryDepth));
  const term = strongestTerm(workOut(traffic, detail, event, stack));
  const context = contextLabel(detail, contextOfEvent(detail, event));
  return `Something rare repeats: ${rarity(term)} (${context}), yet it had just occurred; ${formatBits(detail.peaks[flow])} unexpected in all.`;
}
