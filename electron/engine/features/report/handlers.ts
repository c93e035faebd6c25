import type { Handlers } from '@shared/api';
import type { ReportsApi } from '@shared/api/reports';
import { csvText } from '../../base/csv';
import { assessed } from '../kit/analysis';
import type { Desk } from '../kit/desk';

const reports = (): Promise<typeof import('./make-report')> => import('./make-report');

export function reportsApi(desk: Desk): Handlers<ReportsApi> {
  return {
    async previewReport(options) {
      const { makeReport, WRITERS } = await reports();
      return WRITERS.html((await makeReport(assessed(desk.analysis()), options)).report);
    },

    async exportReport(format, options) {
      const { makeReport, WRITERS } = await reports();
      const { report } = await makeReport(assessed(desk.analysis()), options);
      return desk.offer(`${report.title.slice(0, 80)}.${format}`, WRITERS[format](report));
    },

    async exportPseudonyms(options) {
      const { pseudonyms } = await (await reports()).makeReport(assessed(desk.analysis()), options);
      return desk.offer('pseudonyms.csv', csvText([['pseudonym', 'stands for'], ...pseudonyms]));
    },
  };
}
