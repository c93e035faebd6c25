import type { Handlers } from '@shared/api';
import type { ExportsApi } from '@shared/api/exports';
import { csvText } from '../../base/csv';
import type { Desk } from '../kit/desk';

export function exportsApi(desk: Desk): Handlers<ExportsApi> {
  return {
    exportRows: (name, rows) => desk.offer(`${name}.csv`, csvText(rows)),
    exportFile: (name, content) => desk.offer(name, content),
  };
}
