export type JsonObject = Record<string, unknown>;

const BRACE = 0x7b;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object on a line, with or without the brackets and commas of an array around it. */
export function parseJsonLine(bytes: Buffer, start: number, end: number): JsonObject | null {
  const line = bytes.toString('utf8', start, end);
  const text =
    bytes[start] === BRACE && line.endsWith('}')
      ? line
      : line
          .trim()
          .replace(/^\[|[,\]]$/g, '')
          .trim();
  if (text === '') return {};
  try {
    return text.startsWith('{') ? (JSON.parse(text) as JsonObject) : null;
  } catch {
    return null;
  }
}

/** Finds "a.b" as a key, as a path, or as the key "a_b" that log shippers make of it. */
export function jsonField(name: string): (record: JsonObject) => unknown {
  const path = name.split('.');
  if (path.length === 1) return (record) => record[name];
  const joined = path.join('_');
  return (record) => {
    let inner = record[path[0]];
    for (let depth = 1; inner !== undefined && depth < path.length; depth++)
      inner = (inner as JsonObject | null)?.[path[depth]];
    return inner ?? record[name] ?? record[joined];
  };
}
