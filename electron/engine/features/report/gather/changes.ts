import { capitalised, formatCount, plural } from '@shared/base/units';
import type { ReportChoices } from '@shared/case/casework';
import { CHANGE_KINDS, type Change } from '@shared/case/network';
import { baselineChanges } from '../../baselines/changes';
import type { Assessed } from '../../kit/analysis';
import type { ReportSection } from '../report';
import type { Teller } from './teller';

const MOST_PER_KIND = 8;

/** Against the history of the case's network, or else its baseline. */
export async function changesSection(
  analysis: Assessed,
  teller: Teller,
  { pseudonymise }: ReportChoices,
): Promise<ReportSection> {
  const [judgement, baseline] = [await analysis.judgement?.(analysis), baselineChanges(analysis)];
  const { changes = [], changeCounts } = judgement ?? baseline ?? {};
  /** Only what the case holds is known to the pseudonyms. */
  const mayShow = async ({ filter }: Change): Promise<boolean> =>
    !pseudonymise || (filter !== '' && (await analysis.store.count(filter).catch(() => 0)) > 0);
  const shown: Change[] = [];
  for (const kind of CHANGE_KINDS)
    for (const change of changes.filter((other) => other.kind === kind).slice(0, MOST_PER_KIND))
      if (await mayShow(change)) shown.push(change);

  const against = judgement
    ? `${judgement.day} against ${plural(judgement.days.length - 1, 'earlier day')} of its network`
    : 'Against the baseline';
  const counts = CHANGE_KINDS.filter((kind) => changeCounts?.[kind]).map(
    (kind) => `${formatCount(changeCounts?.[kind] ?? 0)} ${kind}`,
  );
  const explained = judgement?.explained.length ?? baseline?.explained ?? 0;
  return {
    title: 'Changes',
    lead: `${against}: ${counts.join(', ')}. The foremost of each kind follow. Earlier traffic explains ${plural(explained, 'minor finding')}.`,
    table: {
      header: ['Change', 'What'],
      numeric: [],
      rows: shown.map(({ kind, title }) => [capitalised(kind), teller.quoting(title)]),
    },
  };
}
