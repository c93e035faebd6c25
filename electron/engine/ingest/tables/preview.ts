import type { PreviewFlow, TablePreview } from '@shared/api/tables';
import { messageOf, UserError } from '@shared/base/errors';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { MAPPED_FIELDS, type DateOrder, type MappedField } from '@shared/traffic/table-mapping';
import { addressText } from '../../traffic/address-book';
import { hasPacketCounts } from '../../traffic/flow-table';
import type { Traffic } from '../../traffic/traffic';
import type { InputFile } from '../files/source';
import { possibleOrders } from './cells/dates';
import { buildTraffic } from './joining/build-traffic';
import type { FileRows } from './joining/join-rows';
import { planFile } from './planning/plan-files';
import { HEAD_BYTES, type PlanOptions } from './planning/plan-table';
import { dateOrderOf, faultyField } from './questions';
import { readRows } from './reading/read-rows';
import type { Plan } from './rows/plan';

const ROWS_SHOWN = 20;
const CELL_LENGTH = 200;

/** How the start of a table reads with the given mappings. */
export async function previewTable({
  file,
  options,
}: {
  file: InputFile;
  options: PlanOptions;
}): Promise<TablePreview> {
  const { plan, sample } = await planFile(file, options);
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
  const read = (dateOrder?: DateOrder): FileRows => {
    const ordered = { ...plan, dateOrder };
    const rows = readRows({ plan: ordered, ...stretch });
    return { plan: ordered, stretches: [rows], evidence: rows.evidence };
  };
  const table = read(dateOrderOf(read(plan.dateOrder), []));
  const { dates, yearless, halfClock, fullClock, clockless } = table.evidence;
  const [example] = Object.keys(dates);
  if (example) preview.dates = { order: table.plan.dateOrder, example, possible: possibleOrders(dates) };
  if (yearless) preview.yearless = { year: plan.year, example: yearless };
  if (plan.columns.start.length > 0 && !halfClock && !fullClock && !clockless && !plan.format)
    preview.timeNumbers = plan.timeNumbers === 'days' ? 'days' : 'count';
  const field = faultyField(table);
  preview.doubt = plan.doubt ?? (field && { cause: '', field });
  try {
    const traffic = buildTraffic({ tables: [table] });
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
}: Plan): TablePreview['mapping'] {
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
    packets: hasPacketCounts(flows, flow) ? [flows.srcPackets[flow], flows.dstPackets[flow]] : null,
    bytes: flows.unsized[flow] ? null : [flows.srcBytes[flow], flows.dstBytes[flow]],
    blocked: flows.blocked[flow] === 1,
  }));
}
