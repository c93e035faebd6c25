import { formatCount, plural } from '@shared/base/units';
import type { Assessed } from '../../kit/analysis';
import { summarised } from '../../patterns/contrast';
import type { ReportSection } from '../report';

const MOST_ROWS = 12;

export async function patternsSection(analysis: Assessed): Promise<ReportSection> {
  const { lines, totals, left } = await summarised(analysis);
  const cut = lines.length > MOST_ROWS ? ` These are the ${MOST_ROWS} with the highest scores.` : '';
  return {
    title: 'Patterns',
    lead: `${formatCount(totals.anomalous - left)} of the ${plural(totals.anomalous, 'flagged flow')} come down to ${plural(lines.length, 'pattern')}. Each is a filter, with the normal flows that it also matches.${cut}`,
    table: {
      header: ['Pattern', 'Filter', 'Flagged', 'Normal', 'Findings'],
      numeric: [2, 3, 4],
      rows: lines
        .slice(0, MOST_ROWS)
        .map(({ description, filter, anomalous, normal, classes }) => [
          description,
          filter,
          formatCount(anomalous),
          formatCount(normal),
          classes.map(({ place }) => place).join(', '),
        ]),
    },
  };
}
