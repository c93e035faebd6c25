import type { Handlers } from '@shared/api';
import type { ExportsApi } from '@shared/api/exports';
import type { Workspace } from '../../app/workspace';
import { csvText } from '../../base/csv';

export function exportsApi(workspace: Workspace): Handlers<ExportsApi> {
  return {
    exportRows: (name, rows) => workspace.offer(`${name}.csv`, csvText(rows)),
    exportFile: (name, content) => workspace.offer(name, content),
  };
}
