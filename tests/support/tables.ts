import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ReadOptions } from '@engine/ingest/files/source';
import { readTables } from '@engine/ingest/tables/read-tables';
import { addressText } from '@engine/traffic/address-book';
import { NO_FLOW } from '@engine/traffic/events/event-tables';
import { textAt } from '@engine/traffic/text-dictionary';
import type { Traffic } from '@engine/traffic/traffic';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { EVENT_KIND_NAMES, fieldsOfKind } from '@shared/traffic/event-kinds';
import { inlineRunner } from './inline-runner';

type Content = string | Uint8Array;

/** Reads the contents as the files t1, t2, … of one case. */
export async function readText(
  contents: Content | Content[],
  options: Partial<ReadOptions> = {},
  stretchBytes?: number,
  inFolder = false,
) {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-tables-'));
  try {
    const files = [contents].flat().map((content, at) => {
      const path = join(folder, `t${at + 1}`);
      writeFileSync(path, content);
      return { name: `t${at + 1}`, path, plainPath: path, bytes: Buffer.byteLength(content), inFolder };
    });
    return await readTables(
      files,
      { timeZone: 'UTC', scratchFolder: folder, ...options },
      { runner: inlineRunner },
      stretchBytes,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const lines = (...rows: string[]) => `${rows.join('\n')}\n`;

/** Each flow as "tcp a:1 > b:2 SF 3/2 300/200", followed by its service, name and label, if any. */
export function flowLines({ flows, addresses, texts }: Traffic) {
  const end = (code, port) => addressText(addresses, code) + (port === ABSENT ? '' : `:${port}`);
  return Array.from({ length: flows.count }, (_, flow) =>
    [
      protocolName(flows.proto[flow]),
      `${end(flows.src[flow], flows.sport[flow])} > ${end(flows.dst[flow], flows.dport[flow])}`,
      STATE_NAMES[flows.state[flow]],
      flows.blocked[flow] && 'blocked',
      `${flows.srcPackets[flow]}/${flows.dstPackets[flow]}`,
      flows.unsized[flow] ? '?' : `${flows.srcBytes[flow]}/${flows.dstBytes[flow]}`,
      ...[flows.service, flows.name, flows.label].map((column) => textAt(texts, column[flow])),
    ]
      .filter(Boolean)
      .join(' '),
  );
}

export const startsOf = ({ flows }: Traffic) =>
  Array.from(flows.start, (time) => new Date(Math.round(time * 1000)).toISOString());

export const jsonLines = (...records: object[]) => lines(...records.map((record) => JSON.stringify(record)));

/** Each event with its kind, its flow and the facts that are known. */
export function eventsIn({ events }: Traffic) {
  return EVENT_KIND_NAMES.flatMap((kind) =>
    Array.from(events[kind].flow, (flow, row) => {
      const facts = fieldsOfKind(kind).map(([name, { type }]) => {
        const value = events[kind][name][row];
        return [name, type === 'text' ? textAt(events.texts, value) : type === 'flag' ? value === 1 : value];
      });
      const known = facts.filter(([, value]) => value || value === 0);
      return { kind, ...(flow !== NO_FLOW && { flow }), ...Object.fromEntries(known) };
    }),
  );
}
