import type { FindingSet } from '@shared/findings/finding';
import {
  AUTOMATIC,
  CONVINCING_BITS,
  FAINT_BITS,
  NOTHING_SUPPRESSED,
  rankFindings,
} from '@shared/findings/ranking';

/** Doubtful findings only fill the list up to this length, or to twice as long once there is an incident to look into. */
const SHORT_LIST = 5;
/** These lines take no attention, and so no place on that list. */
const NOISE = ['background-scan', 'background-guessing'];

/** Convincing findings are always listed and faint ones never. In between, an analyst's attention is the limit. */
export function automaticThreshold(set: FindingSet): number {
  const ranked = rankFindings(set, AUTOMATIC, NOTHING_SUPPRESSED);
  const incident = ranked.some(({ finding, bits }) => finding.severity === 'high' && bits >= CONVINCING_BITS);
  const firstLeftOut =
    ranked.filter(({ finding }) => !NOISE.includes(finding.kind)).at(incident ? 2 * SHORT_LIST : SHORT_LIST)
      ?.bits ?? 0;
  const nextTenth = (Math.floor(10 * firstLeftOut) + 1) / 10;
  return Math.min(CONVINCING_BITS, Math.max(FAINT_BITS, nextTenth));
}
