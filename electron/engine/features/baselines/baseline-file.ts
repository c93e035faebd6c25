import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import { parse, stringify } from 'devalue';
import { z } from 'zod';
import type { Column } from '@shared/base/memory';
import { encodeStored, readStored, type StoredFormat } from '../../base/stored/stored-file';
import type { Baseline } from './baseline';

const COLUMN_TYPES = {
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
};
type ColumnName = keyof typeof COLUMN_TYPES;
const LARGEST_PART_BYTES = 500_000_000;

const pack = (data: Uint8Array | string): string => deflateSync(data).toString('base64');
const unpack = (text: string): Buffer =>
  inflateSync(Buffer.from(text, 'base64'), { maxOutputLength: LARGEST_PART_BYTES });
const checksum = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Only the column's own bytes: its buffer may be shared with much else. */
function packColumn(value: unknown): [string, string] | false {
  if (!ArrayBuffer.isView(value)) return false;
  return [
    (value as Column)[Symbol.toStringTag],
    pack(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)),
  ];
}

function unpackColumn([type, bytes]: [ColumnName, string]): Column {
  return new COLUMN_TYPES[type](new Uint8Array(unpack(bytes)).buffer);
}

const FIELDS = z.object({
  lessons: z.array(
    z.object({
      files: z.array(z.string()),
      flows: z.number().int().nonnegative(),
      span: z.object({ start: z.number(), end: z.number() }).nullable(),
    }),
  ),
  /** By detector id. */
  models: z.record(z.string(), z.string()),
  sha256: z.string(),
});
type Fields = z.infer<typeof FIELDS>;

const digestOf = ({ lessons, models }: Omit<Fields, 'sha256'>): string =>
  checksum(
    JSON.stringify([lessons.map(({ files, flows, span }) => [files, flows, span?.start, span?.end]), models]),
  );

const ABOUT = { name: 'baseline', version: 1 };
const WRITTEN: StoredFormat<Fields> = { ...ABOUT, schema: FIELDS };
/** The detectors trust their models, so nothing is unpacked until the checksum shows the file to be whole. */
const READ: StoredFormat<Baseline> = {
  ...ABOUT,
  schema: FIELDS.refine((fields) => fields.sha256 === digestOf(fields)).transform(({ lessons, models }) => ({
    lessons,
    warnings: [],
    models: Object.fromEntries(
      Object.entries(models).map(([id, text]): [string, unknown] => [
        id,
        parse(unpack(text).toString(), { Column: unpackColumn }),
      ]),
    ),
  })),
};

function fieldsOf({ lessons, models }: Baseline): Fields {
  const learned = Object.entries(models).filter(([, model]) => model !== undefined);
  const packed = Object.fromEntries(
    learned.map(([id, model]) => [id, pack(stringify(model, { Column: packColumn }))]),
  );
  return { lessons, models: packed, sha256: digestOf({ lessons, models: packed }) };
}

export const encodeBaseline = (baseline: Baseline): string => encodeStored(WRITTEN, fieldsOf(baseline));
export const readBaseline = (path: string): Promise<Baseline> => readStored(READ, path);

export const tasks = { read: readBaseline, encode: encodeBaseline };

declare module '../../base/pool/runner' {
  interface TaskModules {
    baselines: typeof tasks;
  }
}
