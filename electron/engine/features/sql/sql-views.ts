import { SCORE_PREFIX } from '@shared/filter/fields';
import { EVENT_KIND_NAMES, EVENT_KINDS, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import type { TableSource } from '../../store/duckdb/arrow-tables';
import { textColumn } from '../../store/duckdb/text-column';
import type { Scope, Statement } from '../../store/statement';
import { SIDE } from '../../traffic/sides';
import { mainClustering } from '../clusters/levels';
import type { Analysis } from '../kit/analysis';
import { addressTable, ColumnWriter } from './column-writer';
import { localTime } from './local-time';

interface ViewRequest {
  analysis: Analysis;
  /** The flows that the filter bar matches. */
  selected: Uint32Array;
  /** Columns that the query cannot mean are left out, and so never loaded. */
  wants: (column: string) => boolean;
}

interface SqlView {
  about: string;
  /** The events that its scope is over, if not the flows. */
  kind?: EventKind;
  /** Column, to its SQL; and all that follows FROM. */
  write: (scope: Scope, request: ViewRequest) => { columns: Record<string, string>; from: string };
}

const FLOW_COLUMNS =
  `time proto src sport dst dport service name url party way state duration bytes src_bytes dst_bytes packets
  src_packets dst_packets icmp_type status rcode failed blocked inbound outbound internal tunnel epoch`.split(
    /\s+/,
  );
const RECORD_COLUMNS = ['score', 'finding', 'cluster', 'suppressed', 'label', 'file', 'record'];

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

function findingTable(statement: Statement, { listed }: Analysis): string {
  const rows = listed.map(({ finding, bits, evidence }, at) => ({
    ...finding,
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

function flowView(scope: Scope, { analysis, wants }: ViewRequest): ReturnType<SqlView['write']> {
  const { traffic, store } = analysis;
  const { fields, columns: own } = store.catalogue;
  const writer = new ColumnWriter(scope, analysis);
  function write(name: string): string {
    if (Object.hasOwn(own, name)) return writer.write(`column ${name}`, own[name]);
    if (name === 'flow') return `${scope.row}::BIGINT`;
    if (name === 'epoch') return scope.value('time', fields.time);
    return name in fields ? writer.write(name, fields[name]) : 'NULL::BIGINT';
  }
  const first = traffic.table ? Object.keys(own) : FLOW_COLUMNS;
  const names = new Set([...first, ...RECORD_COLUMNS]);
  const columns = ['flow', ...[...names].filter(wants)].map((name) => [name, write(name)]);
  return { columns: Object.fromEntries(columns), from: writer.from };
}

const EVENT_PLACE = ['time', 'src', 'sport', 'dst', 'dport'];

function eventView(kind: EventKind): SqlView {
  return {
    about: `${EVENT_KINDS[kind].about}; join on flow`,
    kind,
    write(scope, { analysis, wants }) {
      const [events, writer] = [analysis.store.events(kind), new ColumnWriter(scope, analysis)];
      const columns: Record<string, string> = { flow: `${scope.flow}::BIGINT` };
      for (const column of [...EVENT_PLACE, ...fieldsOfKind(kind).map(([own]) => own)].filter(wants)) {
        const name = EVENT_PLACE.includes(column) ? column : `${kind}.${column}`;
        const field = events.field(name);
        if (field) columns[column] = writer.write(name, field);
      }
      return { columns, from: writer.from };
    },
  };
}

export const SQL_VIEWS: Readonly<Record<string, SqlView>> = {
  flows: { about: 'Every flow of the case', write: flowView },
  selected: {
    about: 'The flows that the filter bar matches',
    write(scope, request) {
      const flows = request.selected;
      const view = flowView(scope, request);
      if (flows.length === request.analysis.traffic.flows.count) return view;
      const table = scope.statement.table('selection', [flows], () => ({ flows }));
      return { ...view, from: `${view.from} WHERE ${scope.row} IN (FROM ${table})` };
    },
  },
  findings: {
    about: 'The listed findings; flows.finding is their rank',
    write: ({ statement }, { analysis }) => ({
      columns: {
        ...whole('rank'),
        ...plain('severity', 'title', 'subject', 'bits', 'detectors'),
        ...whole('flows', 'bytes'),
        began: localTime(analysis, 'began'),
        ended: localTime(analysis, 'ended'),
        key: 'key',
      },
      from: findingTable(statement, analysis),
    }),
  },
  scores: {
    about: 'Each detector’s score of each flow',
    write(scope, { analysis, wants }) {
      const { fields } = analysis.store.catalogue;
      const ids = Object.keys(analysis.outcomes).filter((id) => SCORE_PREFIX + id in fields && wants(id));
      const scores = ids
        .toSorted()
        .map((id) => [id, scope.value(SCORE_PREFIX + id, fields[SCORE_PREFIX + id])]);
      return { columns: { flow: `${scope.row}::BIGINT`, ...Object.fromEntries(scores) }, from: scope.from };
    },
  },
  hosts: {
    about: 'Every address: of a host inside or outside, or of a group (multicast, broadcast)',
    write: ({ statement }, { analysis }) => ({
      columns: { address: 'text', inside: `side = ${SIDE.inside}`, is_group: `side = ${SIDE.group}` },
      from: `${addressTable(statement, analysis)} WHERE place > 0`,
    }),
  },
  clusters: {
    about: 'The clusters; flows.cluster is their id',
    write({ statement }, { analysis }) {
      const clustering = mainClustering(analysis);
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
    write({ statement }, { analysis }) {
      const { annotations } = analysis.work;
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
  ...Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, eventView(kind)])),
};
