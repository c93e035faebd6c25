import type { PreviewFlow, TablePreview } from '@shared/api/tables';
import { messageOf, UserError } from '@shared/base/errors';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { MAPPED_FIELDS, type MappedField, type TableMapping } from '@shared/traffic/table-mapping';
import { addressText } from '../../traffic/address-book';
import type { Traffic } from '../../traffic/traffic';
import type { InputFile } from '../files/source';
import { buildTraffic } from './build-traffic';
import { shownOrder } from './clock';
import { formatNamed } from './formats/registry';
import { HEAD_BYTES, planTable, type Plan, type PlanOptions } from './planning/plan';
import { readRows } from './rows/read-rows';

const ROWS_SHOWN = 20;
const CELL_LENGTH = 200;

/** How the start of a table reads with the given mappings. */
export function previewTable({ file, options }: { file: InputFile; options: PlanOptions }): TablePreview {
  const { plan, sample } = planTable(file, options);
  const { names } = plan.dialect;
  const preview: TablePreview = {
    format: plan.format,
    rows: sample.slice(0, ROWS_SHOWN).map((row) => row.map((cell) => cell.slice(0, CELL_LENGTH))),
    mapping: mappingOf(plan),
    features: plan.features?.map(({ column }) => names[column]),
    flows: [],
    warnings: [],
  };
  if (plan.features) return preview;

  const stretch = { from: plan.dataStart, to: Math.min(plan.dataStart + HEAD_BYTES, plan.size) };
  const { evidence } = readRows({ plan, ...stretch });
  const dateOrder = plan.dateOrder ?? shownOrder(evidence) ?? formatNamed(plan.format)?.dateOrder;
  if (evidence.ambiguous || shownOrder(evidence))
    preview.dates = { order: dateOrder, example: evidence.ambiguous };
  const rows = readRows({ plan: { ...plan, dateOrder }, ...stretch });
  try {
    const traffic = buildTraffic({ tables: [{ plan, stretches: [rows], evidence }] });
    return { ...preview, flows: firstFlows(traffic), warnings: traffic.health.warnings };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...preview, refusal: messageOf(error) };
  }
}

function mappingOf({
  dialect: { names },
  columns,
  rows,
  durationUnit,
  timeZone,
}: Plan): Required<Omit<TableMapping, 'dateOrder'>> {
  const fields = Object.keys(MAPPED_FIELDS) as MappedField[];
  return {
    header: names,
    columns: Object.fromEntries(fields.map((field) => [field, names[columns[field][0]] ?? ''])),
    rows,
    durationUnit,
    timeZone,
  };
}

function firstFlows({ flows, addresses, provides }: Traffic): PreviewFlow[] {
  const endpoint = (code: number, port: number): string => {
    const address = addressText(addresses, code);
    return port === ABSENT ? address : `${address.includes(':') ? `[${address}]` : address}:${port}`;
  };
  return Array.from({ length: Math.min(flows.count, ROWS_SHOWN) }, (_, flow) => ({
    start: provides.times ? flows.start[flow] : null,
    duration: flows.duration[flow],
    proto: protocolName(flows.proto[flow]),
    src: endpoint(flows.src[flow], flows.sport[flow]),
    dst: endpoint(flows.dst[flow], flows.dport[flow]),
    state: STATE_NAMES[flows.state[flow]],
    packets: [flows.srcPackets[flow], flows.dstPackets[flow]],
    bytes: [flows.srcBytes[flow], flows.dstBytes[flow]],
  }));
}
