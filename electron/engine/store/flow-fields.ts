import { SCORE_PREFIX, TCP_FLAGS, type Vocabulary } from '@shared/filter/fields';
import { ABSENT, FAILED_STATES, ICMP, ICMP6, STATE } from '@shared/network/protocols';
import type { Session } from '../app/analysis/session';
import type { ClusterDetail } from '../detect/detectors/cluster';
import { hasRun, type Assessment } from '../detect/kit/detector';
import type { FlowColumnName } from '../traffic/flow-table';
import { textColumn } from './duckdb/text-column';
import { sqlName, type Statement } from './statement';

/** A field in SQL. NULL is a missing value, and an address is its place in the `AddressOrder`. */
export interface SqlField {
  value: string;
  /** For text: the table in which `value` is a code. */
  dictionary?: string;
  /** Held in 32 bits, so that numbers must be rounded alike before they are compared. */
  isSingle?: boolean;
}

type Write = (statement: Statement) => string;

const NOTHING: SqlField = { value: 'NULL::DOUBLE' };

export function vocabularyOf({ inputs, traffic: { table } }: Session): Vocabulary {
  const numeric = table?.numeric.map(({ name }) => ({ name, type: 'number' as const })) ?? [];
  const texts = table?.categorical.map(({ name }) => ({ name, type: 'text' as const })) ?? [];
  return { timeZone: inputs.settings.timeZone, columns: [...texts, ...numeric] };
}

export function stored(statement: Statement, name: FlowColumnName): string {
  return statement.column(`flow_${name}`, statement.session.traffic.flows[name]);
}

function through(
  statement: Statement,
  name: FlowColumnName,
  as: string,
  lookUp: Uint8Array | Uint32Array,
): string {
  const codes = statement.session.traffic.flows[name];
  return statement.column(`${as}_${name}`, { codes, lookUp }, [codes, lookUp]);
}

/** SQL in which `{column}` stands for a column of the flow table. */
const sql =
  (template: string): Write =>
  (statement) =>
    template.replace(/\{(\w+)\}/g, (_, name: FlowColumnName) => stored(statement, name));
const optional = (name: FlowColumnName): Write => sql(`nullif({${name}}, ${ABSENT})`);
const address =
  (name: FlowColumnName): Write =>
  (statement) =>
    through(statement, name, 'place', statement.addresses.places);
const timed =
  (write: Write): Write =>
  (statement) =>
    statement.session.traffic.provides.times ? write(statement) : NOTHING.value;

function direction(srcInside: number, dstInside: number): Write {
  return (statement) => {
    const scene = statement.watch(() => statement.session.products.scene);
    if (!scene?.traffic.provides.addresses) return 'false';
    const inside = (name: 'src' | 'dst'): string => through(statement, name, 'inside', scene.inside);
    return `(${inside('src')} = ${srcInside} AND ${inside('dst')} = ${dstInside})`;
  };
}

/** HTTP statuses begin at 100; below that, `reply` is one more than a DNS response code. */
export const FIRST_STATUS = 100;
const FAILED_CODES = FAILED_STATES.map((name) => STATE[name]).join(', ');
const IS_PING = `({proto} = ${ICMP} AND {icmpType} = 8) OR ({proto} = ${ICMP6} AND {icmpType} = 128)`;

const FIXED: Readonly<Record<string, Write>> = {
  flow: () => 'flow.flow',
  record: sql('{record}'),
  time: timed(sql('{start}')),
  end: timed(sql('({start} + {duration})')),
  duration: sql(`nullif({duration}, 'NaN')`),
  proto: optional('proto'),
  src: address('src'),
  dst: address('dst'),
  sport: optional('sport'),
  dport: optional('dport'),
  icmp_type: optional('icmpType'),
  icmp_code: optional('icmpCode'),
  state: sql('{state}'),
  src_flags: sql('{srcFlags}'),
  dst_flags: sql('{dstFlags}'),
  ...Object.fromEntries(
    TCP_FLAGS.map((flag, bit) => [flag, sql(`((({srcFlags} | {dstFlags}) >> ${bit}) & 1)`)]),
  ),
  packets: sql('({srcPackets}::BIGINT + {dstPackets})'),
  src_packets: sql('{srcPackets}'),
  dst_packets: sql('{dstPackets}'),
  bytes: sql('({srcBytes} + {dstBytes})'),
  src_bytes: sql('{srcBytes}'),
  dst_bytes: sql('{dstBytes}'),
  status: sql(`(CASE WHEN {reply} >= ${FIRST_STATUS} THEN {reply} END)`),
  rcode: sql(`(CASE WHEN {reply} > 0 AND {reply} < ${FIRST_STATUS} THEN {reply} - 1 END)`),
  logins: sql('{logins}'),
  failed_logins: sql('{failedLogins}'),
  tunnel: sql('{tunnel}'),
  outer_src: address('outerSrc'),
  outer_dst: address('outerDst'),
  failed: sql(`({state} IN (${FAILED_CODES}) OR ({dstPackets} = 0 AND ({state} = 0 OR ${IS_PING})))`),
  inbound: direction(0, 1),
  outbound: direction(1, 0),
  internal: direction(1, 1),
  external: direction(0, 0),
  suppressed(statement) {
    const flows = statement.watch(() => statement.session.suppressing.flows);
    return flows ? `(${statement.column('suppressed', flows)} = 1)` : 'false';
  },
  known(statement) {
    const known = statement.watch(() => statement.session.known);
    return known ? `(${statement.column('known', known.isKnown)} = 1)` : 'false';
  },
  /** The finding's place in the set, whether it is listed or not. */
  finding(statement) {
    const findings = statement.watch(() => statement.session.products.findings);
    return findings ? statement.column('finding', findings.findingOfFlow) : '-1';
  },
  cluster(statement) {
    const clustering = statement.watch(() => clusteringOf(statement.session));
    return clustering
      ? `nullif(${statement.column('cluster', clustering.clusterOfFlow)}, 0)`
      : 'NULL::INTEGER';
  },
};

export function clusteringOf({ outcomes }: Session): ClusterDetail | undefined {
  return hasRun(outcomes.cluster) ? (outcomes.cluster as Assessment<ClusterDetail>).detail : undefined;
}

function single(statement: Statement, name: string, values: Float32Array | undefined): SqlField {
  return values ? { value: `nullif(${statement.column(name, values)}, 'NaN')`, isSingle: true } : NOTHING;
}

function tableColumn(statement: Statement, field: string): SqlField {
  const { table } = statement.session.traffic;
  const name = `column_${sqlName(field)}`;
  const column = table?.categorical.find((known) => known.name === field);
  if (!column) return single(statement, name, table?.numeric.find((known) => known.name === field)?.values);
  const labels = (): string[] =>
    column.labels ?? Array.from({ length: column.levels }, (_, code) => String(code));
  return {
    value: statement.column(name, column.codes),
    dictionary: statement.dictionary(`labels_${name}`, column, () => textColumn(labels())),
  };
}

export function sqlField(statement: Statement, field: string, isColumn = false): SqlField {
  const { session } = statement;
  const { texts, files } = session.traffic;
  if (isColumn) return tableColumn(statement, field);
  if (field === 'service' || field === 'name' || field === 'url' || field === 'label')
    return { value: stored(statement, field), dictionary: statement.dictionary('texts', texts, () => texts) };
  if (field === 'file') {
    const dictionary = statement.dictionary('files', files, () => textColumn(files.map(({ name }) => name)));
    return { value: stored(statement, field), dictionary };
  }
  if (field === 'score')
    return single(statement, field, statement.watch(() => session.products.findings)?.flowScores);
  if (!field.startsWith(SCORE_PREFIX)) return { value: FIXED[field](statement) };
  const id = field.slice(SCORE_PREFIX.length);
  const outcome = statement.watch(() =>
    Object.hasOwn(session.outcomes, id) ? session.outcomes[id] : undefined,
  );
  return single(statement, sqlName(field), hasRun(outcome) ? outcome.flowScores : undefined);
}
