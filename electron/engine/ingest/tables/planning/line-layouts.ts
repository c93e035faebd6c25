import { nameKey } from '../cells/cells';
import { isObject, parseJsonLine, type JsonObject } from '../cells/json';
import { LINE_READERS, type LineSyntax } from '../cells/lines';
import { isJson, type Dialect } from '../cells/records';
import { formatWith } from '../formats/registry';
import { suricata } from '../formats/suricata';
import { zeek } from '../formats/zeek';
import { type TableFormat } from '../rows/format';

export const MOST_COLUMNS = 4096;
const DEEPEST = 4;

/** What the records of a log without a header are made of. */
interface Fields {
  dialect: Pick<Dialect, 'separator' | 'names' | 'root'>;
  format?: TableFormat;
}

function keysOf(record: JsonObject, prefix = '', depth = 1): string[] {
  return Object.entries(record).flatMap(([key, value]) =>
    isObject(value) && depth < DEEPEST ? keysOf(value, `${prefix}${key}.`, depth + 1) : [prefix + key],
  );
}

/** Any record leaves out the keys that it lacks, so a known format gets a column for all that it may have. */
function fieldsOf(records: JsonObject[], separator: LineSyntax | 'json', root?: string): Fields {
  const seen = [...new Set(records.flatMap((record) => keysOf(record)))].slice(0, MOST_COLUMNS);
  const format = formatWith(seen, separator);
  if (!format) return { dialect: { separator, names: seen } };
  const spellings = new Map(seen.map((name) => [nameKey(name), name]));
  const wanted = Object.values(format.columns).flat();
  const labels = seen.filter((name) => /^[^.]*(label|class|attack)/i.test(name));
  // A firewall's other keys may hold what the format knows by another name. Sensors have hundreds, and keep their names.
  const others =
    format === zeek || format === suricata
      ? labels
      : seen.filter((name) => !isJson(separator) || !name.includes('.'));
  const names = [...new Set([...wanted.map((name) => spellings.get(nameKey(name)) ?? name), ...others])];
  return { dialect: { separator, names, root }, format };
}

/** Services that pass a log on, such as AWS Network Firewall or Elasticsearch, put each record in an envelope. */
function fieldsWithin(records: JsonObject[], separator: LineSyntax | 'json'): Fields {
  const plain = fieldsOf(records, separator);
  const roots = plain.format
    ? []
    : new Set(records.flatMap((record) => Object.keys(record).filter((key) => isObject(record[key]))));
  for (const root of [...roots].slice(0, 20)) {
    const inner = fieldsOf(records.map((record) => record[root]).filter(isObject), separator, root);
    if (inner.format) return inner;
  }
  return plain;
}

export function jsonFields(lines: Buffer[]): Fields | null {
  const objectOn = (line: Buffer): JsonObject => parseJsonLine(line, 0, line.length) ?? {};
  if (!lines.slice(0, 3).some((line) => Object.keys(objectOn(line)).length > 0)) return null;
  return fieldsWithin(lines.map(objectOn), 'json');
}

/** Syslog files hold other messages too, so a few lines of a known format are enough. */
export function lineFields(lines: Buffer[]): Fields | null {
  const texts = lines.map((line) => line.toString().trim());
  for (const syntax of Object.keys(LINE_READERS) as LineSyntax[]) {
    const records = texts.map(LINE_READERS[syntax]).filter(isObject);
    const fields = records.length > 0 ? fieldsWithin(records, syntax) : null;
    const isTable =
      records.length > lines.length / 2 &&
      fields?.dialect.names.some((name) => /^(src|source|client|orig)/i.test(name));
    if (fields?.format || isTable) return fields;
  }
  return null;
}
