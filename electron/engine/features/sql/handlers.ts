import type { Handlers } from '@shared/api';
import type { SqlApi } from '@shared/api/flows';
import { writeCsv } from '../../base/csv';
import type { Desk } from '../kit/desk';
import type { SqlConsole } from './sql-console';

export function sqlApi(desk: Desk): Handlers<SqlApi> {
  let loaded: Promise<SqlConsole> | undefined;
  const sqlConsole = (): Promise<SqlConsole> =>
    (loaded ??= import('./sql-console').then(({ SqlConsole }) => new SqlConsole(desk.analysis)));
  return {
    sqlViews: async () => (await sqlConsole()).views(),
    runSql: async (sql, filter) => (await sqlConsole()).run(sql, filter),
    cancelSql: async () => (await sqlConsole()).cancel(),

    async exportSql(sql, filter) {
      const { header, rows } = await (await sqlConsole()).allRows(sql, filter);
      return desk.offer('query.csv', (out) => writeCsv(out, header, rows));
    },
  };
}
