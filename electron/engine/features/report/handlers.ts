import type { Handlers } from '@shared/api';
import type { ReportsApi } from '@shared/api/reports';
import type { Workspace } from '../../app/workspace';
import { csvText } from '../../base/csv';

const reports = (): Promise<typeof import('./make-report')> => import('./make-report');

export function reportsApi(workspace: Workspace): Handlers<ReportsApi> {
  return {
    async previewReport(options) {
      const { makeReport, WRITERS } = await reports();
      return WRITERS.html((await makeReport(workspace.session, options)).report);
    },

    async exportReport(format, options) {
      const { makeReport, WRITERS } = await reports();
      const { report } = await makeReport(workspace.session, options);
      return workspace.offer(`${report.title.slice(0, 80)}.${format}`, WRITERS[format](report));
    },

    async exportPseudonyms(options) {
      const { pseudonyms } = await (await reports()).makeReport(workspace.session, options);
      return workspace.offer('pseudonyms.csv', csvText([['pseudonym', 'stands for'], ...pseudonyms]));
    },
  };
}
