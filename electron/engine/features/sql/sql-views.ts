import { SCORE_PREFIX } from '@shared/filter/fields';
import { protocolName, STATE_NAMES, TUNNEL_NAMES } from '@shared/network/protocols';
import { hasRun } from '../../detect/kit/detector';
import type { TableSource } from '../../store/duckdb/arrow-tables';
import { textColumn } from '../../store/duckdb/text-column';
import { clusteringOf, sqlField, stored, vocabularyOf } from '../../store/flow-fields';
import type { Statement } from '../../store/statement';
import { localTime } from './local-time';

interface ViewRequest {
  /** The flows that the filter bar matches. */
  selected: Uint32Array;
  /** Columns that the query cannot mean are left out, and so never loaded. */
  wants: (column: string) => boolean;
}

/** What the SQL console offers: plain names, real text, and signed numbers that can be subtracted. */
interface SqlView {
  about: string;
  /** Column, to its SQL; and all that follows FROM. */
  write: (statement: Statement, request: ViewRequest) => { columns: Record<string, string>; from: string };
}

type WriteColumn = (name: string) => string;

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A small table from objects. */
function tableOf<Row>(
  rows: readonly Row[],
  texts: Record<string, (row: Row) => string>,
  numbers: Record<string, (row: Row) => number> = {},
): TableSource {
  return Object.fromEntries([
    ...Object.entries(numbers).map(([name, read]) => [name, Float64Array.from(rows, read)]),
    ...Object.entries(texts).map(([name, read]) => [name, textColumn(rows.map(read))]),
  ]);
}

const plain = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, name]));
const whole = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, `${name}::BIGINT`]));

function addressTable(statement: Statement): string {
  const { traffic, inside } = statement.session.scene;
  const book = traffic.addresses;
  return statement.table('addresses', [book, inside], () => ({
    code: { rows: book.count },
    text: { book },
    inside,
  }));
}

function findingTable(statement: Statement): string {
  const { listed } = statement.session;
  const rows = listed.map(({ finding, index, bits, evidence }, at) => ({
    ...finding,
    index,
    bits,
    evidence,
    rank: at + 1,
  }));
  return statement.table('listed', [listed], () =>
    tableOf(
      rows,
      {
        key: (row) => row.key,
        severity: (row) => row.severity,
        title: (row) => row.title,
        subject: (row) => row.subject,
        detectors: (row) => row.evidence.map(({ detector }) => detector).join(' '),
      },
      {
        place: (row) => row.index,
        rank: (row) => row.rank,
        bits: (row) => row.bits,
        flows: (row) => row.flows,
        bytes: (row) => row.bytes,
        began: (row) => row.span.start,
        ended: (row) => row.span.end,
      },
    ),
  );
}

function flowView(statement: Statement, { wants }: ViewRequest): ReturnType<SqlView['write']> {
  const { session } = statement;
  const joins: string[] = [];
  const plainValue = (field: string): string => sqlField(statement, field).value;
  const integer = (field: string): string => `try_cast(${plainValue(field)} AS BIGINT)`;
  const joined = (table: string, key: string, value: string): string => {
    const alias = `joined${joins.length}`;
    joins.push(`LEFT JOIN ${table} AS ${alias} ON ${alias}.${key} = ${value}`);
    return alias;
  };
  const text = (field: string, isColumn = false): string => {
    const { value, dictionary } = sqlField(statement, field, isColumn);
    return dictionary ? `nullif(${joined(dictionary, 'code', value)}.text, '')` : value;
  };
  const choice = (names: readonly string[]) => (field: string) =>
    `nullif([${names.map(sqlText).join(', ')}][${plainValue(field)}::INTEGER + 1], '')`;
  const address = (name: 'src' | 'dst') => () =>
    `${joined(addressTable(statement), 'code', stored(statement, name))}.text`;
  const each = (write: WriteColumn, fields: string): Record<string, WriteColumn> =>
    Object.fromEntries(fields.split(' ').map((field) => [field, write]));

  const own = session.traffic.table
    ? Object.fromEntries(vocabularyOf(session).columns.map(({ name }) => [name, () => text(name, true)]))
    : {
        time: () => localTime(session, plainValue('time')),
        proto: choice(Array.from({ length: 256 }, (_, proto) => protocolName(proto))),
        src: address('src'),
        sport: integer,
        dst: address('dst'),
        dport: integer,
        ...each(text, 'service name url'),
        state: choice(STATE_NAMES),
        duration: plainValue,
        ...each(integer, 'bytes src_bytes dst_bytes packets src_packets dst_packets icmp_type status rcode'),
        ...each(plainValue, 'failed inbound outbound internal'),
        tunnel: choice(TUNNEL_NAMES),
        epoch: () => plainValue('time'),
      };
  const common = {
    score: plainValue,
    finding: () => `${joined(findingTable(statement), 'place', plainValue('finding'))}.rank::BIGINT`,
    ...each(plainValue, 'cluster suppressed'),
    ...each(text, 'label file'),
    record: integer,
  };
  // The second `own` keeps a table's columns where their names clash with ours.
  const all: Record<string, WriteColumn> = { flow: integer, ...own, ...common, ...own };
  const wanted = Object.entries(all).filter(([name]) => name === 'flow' || wants(name));
  const columns = Object.fromEntries(wanted.map(([name, write]) => [name, write(name)]));
  return { columns, from: `${statement.from} ${joins.join(' ')}` };
}

export const SQL_VIEWS: Readonly<Record<string, SqlView>> = {
  flows: { about: 'Every flow of the case', write: flowView },
  selected: {
    about: 'The flows that the filter bar matches',
    write(statement, request) {
      const flows = request.selected;
      const view = flowView(statement, request);
      if (flows.length === statement.session.traffic.flows.count) return view;
      const table = statement.table('selection', [flows], () => ({ flows }));
      return { ...view, from: `${view.from} WHERE flow.flow IN (FROM ${table})` };
    },
  },
  findings: {
    about: 'The listed findings; flows.finding is their rank',
    write: (statement) => ({
      columns: {
        ...whole('rank'),
        ...plain('severity', 'title', 'subject', 'bits', 'detectors'),
        ...whole('flows', 'bytes'),
        began: localTime(statement.session, 'began'),
        ended: localTime(statement.session, 'ended'),
        key: 'key',
      },
      from: findingTable(statement),
    }),
  },
  scores: {
    about: 'Each detector’s score of each flow',
    write(statement, { wants }) {
      const { outcomes } = statement.session;
      const ids = Object.keys(outcomes).filter((id) => hasRun(outcomes[id]) && wants(id));
      const scores = ids.toSorted().map((id) => [id, sqlField(statement, SCORE_PREFIX + id).value]);
      return { columns: { flow: 'flow.flow::BIGINT', ...Object.fromEntries(scores) }, from: statement.from };
    },
  },
  hosts: {
    about: 'Every address, and whether it is in a home network',
    write: (statement) => ({
      columns: { address: 'text', inside: 'inside = 1' },
      from: `${addressTable(statement)} WHERE code > 0`,
    }),
  },
  clusters: {
    about: 'The clusters; flows.cluster is their id',
    write(statement) {
      const clustering = clusteringOf(statement.session);
      const source = (): TableSource =>
        tableOf(
          clustering?.clusters ?? [],
          { key: (row) => row.key, description: (row) => row.description },
          { id: (row) => row.id, flows: (row) => row.flows },
        );
      const from = statement.table('cluster_list', [clustering], source);
      return { columns: { ...whole('id', 'flows'), ...plain('description', 'key') }, from };
    },
  },
  notes: {
    about: 'Your verdicts, tags and notes',
    write(statement) {
      const { annotations } = statement.session.work;
      const source = (): TableSource =>
        tableOf(annotations, {
          kind: (row) => row.kind,
          key: (row) => row.key,
          title: (row) => row.title,
          verdict: (row) => row.verdict ?? '',
          tags: (row) => row.tags.join(', '),
          note: (row) => row.note,
        });
      const from = statement.table('annotations', [annotations], source);
      return { columns: plain('kind', 'key', 'title', 'verdict', 'tags', 'note'), from };
    },
  },
};
