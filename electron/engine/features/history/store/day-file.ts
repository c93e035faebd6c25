import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { SEVERITIES } from '@shared/findings/finding';
import { decodeStored, type StoredFormat } from '../../../base/stored/stored-file';
import { keyOf, type DaySummary, type SummaryRow } from '../summary/rows';

/** A summary as it is kept. Its witnesses are hashes of some of its flows, by which the same traffic is known again. */
export interface Part extends DaySummary {
  witnesses: number[];
}

const TEXTS = ['client', 'party', 'server'] as const;
const NUMBERS = [
  ...(['service', 'direction', 'flows', 'served', 'failed', 'sent', 'received'] as const),
  ...(['first', 'last', 'minutes', 'behaviours', 'period', 'jitter'] as const),
];
const LARGEST_BYTES = 2 ** 28;

/** A schema per cell would take longer than all else. */
export const columnOf = <Cell>(type: 'string' | 'number'): z.ZodType<Cell[]> =>
  z.custom<Cell[]>((cells) => Array.isArray(cells) && cells.every((cell) => typeof cell === type));

export const DAY = z.iso.date();

export const SIGNATURE = z.object({
  kind: z.string(),
  subject: z.string(),
  members: z.array(z.object({ client: z.string(), party: z.string(), service: z.number() })),
});

const ALARM = SIGNATURE.extend({
  title: z.string(),
  why: z.string(),
  couldAlsoBe: z.string(),
  checkNext: z.array(z.string()),
  severity: z.enum(SEVERITIES),
  filter: z.string(),
  stage: z
    .enum(['inbound-scan', 'inbound-exploit', 'download', 'control', 'upload', 'outbound-scan'])
    .optional(),
  bits: z.number(),
  flows: z.number(),
  detectors: z.array(z.string()),
  reasons: z.array(z.object({ text: z.string(), bits: z.number() })),
});

const COLUMNS = z.object({
  day: DAY,
  texts: columnOf<string>('string'),
  /** Those of TEXTS, and `tried`, hold places in `texts`. */
  columns: z.record(z.enum([...TEXTS, 'tried', ...NUMBERS]), columnOf<number>('number')),
  marks: z.array(
    z.object({
      thing: z.enum(['account', 'program', 'fingerprint']),
      name: z.string(),
      host: z.string(),
      uses: z.number(),
    }),
  ),
  alarms: z.array(ALARM).nullable(),
  caveats: z.array(z.string()),
  witnesses: columnOf<number>('number'),
});
type Columns = z.infer<typeof COLUMNS>;

const DAY_FORMAT: StoredFormat<Columns> = { name: 'day of a network', version: 1, schema: COLUMNS };

/** Without the indentation of other stored files, since nobody reads these by eye. */
export function pack<Data>({ name, version }: StoredFormat<Data>, data: Data): Buffer {
  return gzipSync(JSON.stringify({ oddflow: name, version, data }), { level: 4 });
}

export async function readPacked<Data>(format: StoredFormat<Data>, path: string): Promise<Data> {
  let bytes = await readFile(path);
  try {
    bytes = gunzipSync(bytes, { maxOutputLength: LARGEST_BYTES });
  } catch {
    // What is left is no JSON, which gives the message for a damaged file.
  }
  return decodeStored(format, bytes, basename(path));
}

/** The same summary gives the same bytes, whatever the order of its rows. */
export function encodePart({ rows: unordered, ...rest }: Part): Buffer {
  const rows = unordered
    .map((row) => ({ row, key: `${keyOf(row)} ${row.direction}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ row }) => row);
  const places = new Map<string, number>();
  const placeOf = (text: string): number => places.get(text) ?? places.set(text, places.size).size - 1;
  const columns = Object.fromEntries([
    ...TEXTS.map((name) => [name, rows.map((row) => placeOf(row[name]))]),
    ['tried', rows.map(({ tried }) => placeOf(tried.join(' ')))],
    ...NUMBERS.map((name) => [name, rows.map((row) => row[name])]),
  ]) as Columns['columns'];
  return pack(DAY_FORMAT, { ...rest, texts: [...places.keys()], columns });
}

const NONE_TRIED: string[] = [];

export async function readPart(path: string): Promise<Part> {
  const { texts, columns: of, ...rest } = await readPacked(DAY_FORMAT, path);
  const rows = of.client.map((client, at): SummaryRow => ({
    client: texts[client],
    party: texts[of.party[at]],
    service: of.service[at],
    direction: of.direction[at],
    server: texts[of.server[at]],
    flows: of.flows[at],
    served: of.served[at],
    failed: of.failed[at],
    sent: of.sent[at],
    received: of.received[at],
    first: of.first[at],
    last: of.last[at],
    minutes: of.minutes[at],
    behaviours: of.behaviours[at],
    tried: texts[of.tried[at]] ? texts[of.tried[at]].split(' ') : NONE_TRIED,
    period: of.period[at],
    jitter: of.jitter[at],
  }));
  return { ...rest, rows };
}
