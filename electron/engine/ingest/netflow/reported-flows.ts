import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@shared/base/errors';
import { formatCount, plural } from '@shared/base/units';
import { UDP } from '@shared/network/protocols';
import { fileOfPacket } from '../../traffic/packet-index';
import type { Traffic, TrafficFile } from '../../traffic/traffic';
import { Defragmenter } from '../capture/fragments';
import { isFlowExport } from '../capture/layers/flow-export';
import { FLOW, FRAGMENT, Packet } from '../capture/layers/packet';
import { CapturedPackets, REPLAY_BYTES } from '../capture/packet-store';
import { fileFault } from '../files/files';
import type { InputFile } from '../files/source';
import { newPrivateFolder } from '../files/unpack';
import { ExportReader } from './export-reader';
import { HEADER, rowOf } from './record-row';

const ROWS_PER_WRITE = 10_000;

/** Visits the export messages in the order of the files. */
function eachMessage(
  traffic: Traffic,
  visit: (message: Buffer, exporter: string, row: number) => void,
): void {
  const { packets, flows } = traffic;
  const [store, whole] = [new CapturedPackets(traffic), new Packet()];
  const offer = ({ bytes, view, at, end }: Packet, row: number): void => {
    const sender = (packets.fromResponder[row] ? flows.dst : flows.src)[packets.flow[row]];
    if (isFlowExport(view, at, end)) visit(bytes.subarray(at, end), `${sender}`, row);
  };
  const defragmenter = new Defragmenter(whole, (ending, [row]) => ending === FLOW && offer(whole, row));
  try {
    for (let row = 0; row < packets.count; row++) {
      if (packets.flow[row] < 0 || flows.proto[packets.flow[row]] !== UDP) continue;
      const ending = store.load(row, REPLAY_BYTES);
      store.packet.time = packets.time[row];
      if (ending === FLOW) offer(store.packet, row);
      else if (ending === FRAGMENT) defragmenter.add(store.packet, [row]);
    }
  } finally {
    store.close();
  }
}

/** Writes the records that captures carry as private tables, one for each, to be paired and joined like any flow log. */
export function writeReportedFlows({ traffic, scratchFolder }: { traffic: Traffic; scratchFolder: string }): {
  files: InputFile[];
  warnings: string[];
} {
  const reader = new ExportReader();
  const tables = new Map<TrafficFile, { file: InputFile; rows: string[] }>();
  const flush = ({ file, rows }: { file: InputFile; rows: string[] }): void =>
    appendFileSync(file.plainPath, rows.splice(0).join(''), { mode: 0o600 });
  const [{ name }] = traffic.files;
  try {
    const folder = newPrivateFolder(scratchFolder);
    eachMessage(traffic, (message, exporter) => reader.read(message, exporter));
    eachMessage(traffic, (message, exporter, packet) =>
      reader.read(message, exporter, (record) => {
        const [row, capture] = [rowOf(record), fileOfPacket(traffic, packet)];
        if (!row) return;
        const table = tables.get(capture) ?? {
          file: {
            name: capture.name,
            path: capture.path,
            bytes: capture.bytes,
            plainPath: join(folder, `plain-${tables.size}`),
          },
          rows: [HEADER],
        };
        tables.set(capture, table);
        if (table.rows.push(row) === ROWS_PER_WRITE) flush(table);
      }),
    );
    tables.forEach(flush);
  } catch (error) {
    throw fileFault(name, error);
  }

  const { withoutTemplate, sampling } = reader;
  const unread = `${plural(withoutTemplate, 'set')} of flow records cannot be read, because no template was captured`;
  if (tables.size === 0)
    throw new UserError(`${name}: ${withoutTemplate > 0 ? unread : 'it holds no NetFlow or IPFIX records'}`);
  const warnings = [
    withoutTemplate > 0 && `${name}: ${unread}`,
    sampling > 1 &&
      `${name}: an exporter samples one packet in ${formatCount(sampling)}; volumes are as it reported them`,
  ];
  return {
    files: [...tables.values()].map(({ file }) => file),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
