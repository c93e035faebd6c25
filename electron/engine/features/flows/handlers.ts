import type { Handlers } from '@shared/api';
import type { FlowsApi, Ordering } from '@shared/api/flows';
import type { Session } from '../../app/analysis/session';
import type { Workspace } from '../../app/workspace';
import { writeCsv } from '../../base/csv';
import { commonValues, flowFields, flowRows, tableReaders } from '../../store/flow-values';
import type { SqlConsole } from '../sql/sql-console';
import { analysisColumns, trafficColumns, writeFlowsCsv } from './flows-csv';

/** Finding the first rows of an order is much quicker than sorting all, and few scroll further. */
const FIRST_ROWS = 2000;
const MAX_PAGE_ROWS = 1000;

async function ordered(
  session: Session,
  filter: string,
  ordering: Ordering | null,
  end = Infinity,
): Promise<Uint32Array> {
  if (!ordering) return session.select(filter);
  return (await session.database()).sorted(filter, ordering, end <= FIRST_ROWS ? FIRST_ROWS : undefined);
}

function consoleOf(session: Session): Promise<SqlConsole> {
  return session.memo(
    'console',
    [],
    async () => new (await import('../sql/sql-console')).SqlConsole(session),
  );
}

export function flowsApi(workspace: Workspace): Handlers<FlowsApi> {
  return {
    flowFields() {
      const { session } = workspace;
      return session.memo('flow fields', [session.traffic], () => flowFields(session));
    },

    async flowPage(filter, ordering, from, count) {
      const { session } = workspace;
      const end = from + Math.min(count, MAX_PAGE_ROWS);
      const [all, flows] = await Promise.all([
        session.select(filter),
        ordered(session, filter, ordering, end),
      ]);
      return { total: all.length, from, rows: flowRows(session, flows.subarray(from, end)) };
    },

    async exportFlows(filter, ordering) {
      const { session } = workspace;
      const flows = await ordered(session, filter, ordering);
      const { traffic, products } = session;
      const usual = trafficColumns(traffic);
      const { record, file } = usual;
      const columns = {
        ...(traffic.table ? { record, file, ...tableReaders(traffic) } : usual),
        ...(products.findings && analysisColumns(session)),
      };
      return workspace.offer('flows.csv', (out) => writeFlowsCsv(out, columns, flows));
    },

    async commonValues(filter, fields, typed) {
      const { session } = workspace;
      const selected = await session.select(filter);
      return fields.flatMap((field) => commonValues(session.traffic, selected, field, typed) ?? []);
    },

    sqlViews: async () => (await consoleOf(workspace.session)).views(),
    runSql: async (sql, filter) => (await consoleOf(workspace.session)).run(sql, filter),
    cancelSql: async () => (await consoleOf(workspace.session)).cancel(),

    async exportSql(sql, filter) {
      const { header, rows } = await (await consoleOf(workspace.session)).allRows(sql, filter);
      return workspace.offer('query.csv', (out) => writeCsv(out, header, rows));
    },
  };
}
