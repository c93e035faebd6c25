import type { Handlers } from '@shared/api';
import type { ReportFormat, ReportsApi } from '@shared/api/reports';
import { csvText } from '../../base/csv';
import { assessed } from '../kit/analysis';
import type { Desk } from '../kit/desk';

const ENDINGS: Partial<Record<ReportFormat, string>> = { indicators: 'indicators.csv', stix: 'stix.json' };

const reports = (): Promise<typeof import('./make-report')> => import('./make-report');

export function reportsApi(desk: Desk): Handlers<ReportsApi> {
  return {
    async previewReport(choices) {
      const { makeReport, WRITERS } = await reports();
      const { report, redactions } = await makeReport(assessed(desk.analysis()), choices);
      return { html: WRITERS.html(report), indicators: report.indicators.length, redactions };
    },

    async exportReport(format, choices) {
      const { makeReport, WRITERS } = await reports();
      const { report } = await makeReport(assessed(desk.analysis()), choices);
      return desk.offer(`${report.title.slice(0, 80)}.${ENDINGS[format] ?? format}`, WRITERS[format](report));
    },

    async exportPseudonyms(choices) {
      const { redactions } = await (await reports()).makeReport(assessed(desk.analysis()), choices);
      const rows = redactions.replacements.map(({ pseudonym, original }) => [pseudonym, original]);
      return desk.offer('pseudonyms.csv', csvText([['pseudonym', 'stands for'], ...rows]));
    },
  };
}
