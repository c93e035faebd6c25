import { createHash } from 'node:crypto';
import { createReadStream, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@shared/base/errors';
import { patientRename } from '../../../base/stored/patient-rename';
import { fileFault, fileVersion } from '../../files/files';
import { checkExpansion, KEPT, PrivateCopy } from '../../files/private-copy';
import type { InputFile } from '../../files/source';
import { parseJsonLine } from '../cells/json';
import { readBytes } from '../cells/read-bytes';
import { flowTuples, TUPLE_HEADER } from '../formats/azure';
import { JsonRecords, jsonShape } from './json-records';

const HEAD_BYTES = 1 << 16;
const CHUNK_BYTES = 1 << 20;
const MOST_RECORD_BYTES = 256 << 20;
const NEWLINE = Buffer.from('\n');

type Write = (data: Uint8Array | string) => void;
/** Returns what was wrong with the file, if anything. */
export type Conversion = (file: InputFile, write: Write) => Promise<string>;

/** A file in which each record is a line of UTF-8, so that stretches of it can be read side by side. */
export interface Lined {
  file: InputFile;
  /** Its lines are not those of the user's file. */
  relined: boolean;
  warnings: string[];
}

const chunksOf = ({ plainPath }: InputFile): AsyncIterable<Buffer> =>
  createReadStream(plainPath, { highWaterMark: CHUNK_BYTES });

/** By its byte-order mark, or by the zeros that it puts beside Latin letters. */
export function utf16Of(head: Buffer): string | undefined {
  const start = head.toString('latin1', 0, 32);
  if (/^(\xff\xfe|([\t-~]\0){16})/.test(start)) return 'utf-16le';
  return /^(\xfe\xff|(\0[\t-~]){16})/.test(start) ? 'utf-16be' : undefined;
}

function fromUtf16(encoding: string): Conversion {
  return async (file, write) => {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of chunksOf(file)) write(decoder.decode(chunk, { stream: true }));
    return '';
  };
}

function fromJson(wrapped: boolean, hasTuples: boolean): Conversion {
  return async (file, write) => {
    const lines: Buffer[] = [];
    let damaged = false;
    const records = new JsonRecords(wrapped, (record) => {
      if (!hasTuples) return void lines.push(record, NEWLINE);
      const parsed = parseJsonLine(record, 0, record.length);
      damaged ||= parsed === null;
      const tuples = flowTuples(parsed);
      if (tuples.length > 0) lines.push(Buffer.from(tuples.join('\n')), NEWLINE);
    });
    if (hasTuples) write(`${TUPLE_HEADER}\n`);
    for await (const chunk of chunksOf(file)) {
      records.read(chunk);
      write(Buffer.concat(lines.splice(0)));
      if (records.pendingBytes > MOST_RECORD_BYTES)
        throw new UserError(
          `${file.name}: one record of the JSON is over ${MOST_RECORD_BYTES >> 20} MB long`,
        );
    }
    if (records.isCutShort) return `the JSON is cut short${KEPT}`;
    return damaged ? 'skipped records that are not valid JSON' : '';
  };
}

const fromParquet: Conversion = async (file, write) => {
  const { writeParquet } = await import('./parquet');
  await writeParquet(file, write);
  return '';
};

/** What a file needs before its rows can be read, if anything. */
export function conversionOf(head: Buffer): Conversion | undefined {
  const encoding = utf16Of(head);
  if (encoding) return fromUtf16(encoding);
  if (head.toString('latin1', 0, 4) === 'PAR1') return fromParquet;
  const shape = jsonShape(head);
  const hasTuples = head.includes('"flowTuples"');
  // The interface of a tuple is named by the record around it, which may stand on a line of its own.
  const isEnvelope = /^\W*(\[|records"|value")/.test(
    head.toString('latin1', 0, 64).replace(/^\xef\xbb\xbf/, ''),
  );
  return shape && fromJson(shape === 'wrapped' && (!hasTuples || isEnvelope), hasTuples);
}

/** Makes a private copy of a file that needs one. A copy is made once for all readings of a case. */
export async function inLines(given: InputFile, scratchFolder: string): Promise<Lined> {
  const lined: Lined = { file: given, relined: false, warnings: [] };
  for (let step = 0; step < 2 && !lined.relined; step++) {
    const { file } = lined;
    const { bytes: head, size } = readBytes(file, 0, Buffer.allocUnsafe(HEAD_BYTES));
    const convert = conversionOf(head);
    if (!convert) break;
    const { copy, fault } = await converted(file, size, convert, scratchFolder);
    if (fault) lined.warnings.push(`${file.name}: ${fault}`);
    lined.file = copy;
    lined.relined = !utf16Of(head);
  }
  return lined;
}

export async function converted(
  file: InputFile,
  size: number,
  convert: Conversion,
  scratchFolder: string,
): Promise<{ copy: InputFile; fault: string }> {
  const key = createHash('sha256').update(fileVersion(file.plainPath)).digest('hex').slice(0, 32);
  const plainPath = join(scratchFolder, `lines-${key}`);
  // A copy with a fault is made anew each time, which brings its warning back.
  const fault = existsSync(plainPath) ? '' : await writeCopy(file, size, convert, plainPath);
  return { copy: { ...file, plainPath: fault ? `${plainPath}-faulty` : plainPath }, fault };
}

async function writeCopy(file: InputFile, size: number, convert: Conversion, path: string): Promise<string> {
  const draft = `${path}-${crypto.randomUUID()}`;
  try {
    mkdirSync(join(path, '..'), { recursive: true, mode: 0o700 });
    const copy = new PrivateCopy(draft);
    const fault = await convert(file, (data) => {
      checkExpansion(file.name, copy.bytes, size);
      copy.write(typeof data === 'string' ? Buffer.from(data) : data);
    }).finally(() => copy.close());
    await patientRename(draft, fault ? `${path}-faulty` : path);
    return fault;
  } catch (error) {
    rmSync(draft, { force: true });
    throw fileFault(file.name, error);
  }
}
