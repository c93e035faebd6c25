import { isBinary } from './encodings';

/** A named part of a request. Offsets are those of its value, or of the whole part if the value is empty. */
export interface RequestPart {
  name: string;
  /** As it was sent, one character per byte. */
  raw: string;
  start: number;
  end: number;
}

interface HttpRequest {
  method: RequestPart;
  version: RequestPart;
  path: RequestPart;
  headers: RequestPart[];
  /** Of the query, and of a form, multipart or JSON body. Any other body is one parameter without a name. */
  parameters: (RequestPart & { nameStart: number })[];
}

const REQUEST_LINE = /^[A-Z][A-Z_-]{2,19} [^\r\n]+ HTTP\/\d/;
const HEAD_END = /\r?\n\r?\n/g;
const FORM_FIELD = /([^&=]*)=?([^&]*)/g;
const JSON_FIELD = /"([^"\\]{1,64})"\s{0,8}:\s{0,8}(?:"((?:[^"\\]|\\.)*)|([^\s,[\]{}"]+))/g;
const PART_NAME = /^content-disposition:.*?\bname="([^"\r\n]{1,64})"/im;
/** More parts than a real request has: the rest of a hostile one is not looked at. */
const MOST_PARTS = 100;

export function looksLikeHttp(stream: Buffer): boolean {
  return REQUEST_LINE.test(stream.toString('latin1'));
}

function headEnd(text: string, from: number): number {
  HEAD_END.lastIndex = from;
  return HEAD_END.test(text) ? HEAD_END.lastIndex : text.length;
}

/** Where each request in a client's stream ends. A request that `cut` may have shortened is left out, unless it is the first. */
export function requestEnds(stream: Buffer, cut: boolean): number[] {
  const text = stream.toString('latin1');
  const ends: number[] = [];
  for (let start = 0; start < text.length; start = ends[ends.length - 1]) {
    const bodyStart = headEnd(text, start);
    const head = text.slice(start, bodyStart);
    // What follows an upgrade or a tunnel's opening is no longer HTTP.
    if (start > 0 && !REQUEST_LINE.test(head)) break;
    const lastChunk =
      /^transfer-encoding:.*chunked/im.test(head) && text.indexOf('\r\n0\r\n\r\n', bodyStart - 2);
    const declared = bodyStart + Number(/^content-length:[ \t]*(\d+)/im.exec(head)?.[1] ?? 0);
    const end = lastChunk === false ? declared : lastChunk < 0 ? text.length : lastChunk + 7;
    if (start > 0 && cut && end >= text.length) break;
    ends.push(Math.min(end, text.length));
  }
  return ends;
}

const partAt = (name: string, raw: string, start: number): RequestPart => ({
  name,
  raw,
  start,
  end: start + raw.length,
});

function formFields(form: string, offset: number): HttpRequest['parameters'] {
  return [...form.matchAll(FORM_FIELD)]
    .filter(([whole]) => whole !== '')
    .map(({ 0: whole, 1: name, 2: raw, index }) => {
      const [nameStart, end] = [offset + index, offset + index + whole.length];
      return { name, raw, nameStart, start: raw === '' ? nameStart : end - raw.length, end };
    });
}

function multipartFields(body: string, offset: number, boundary: string): HttpRequest['parameters'] {
  const delimiter = `--${boundary}`;
  let nameStart = offset - delimiter.length;
  return body.split(delimiter, MOST_PARTS).flatMap((part) => {
    const start = (nameStart += delimiter.length);
    nameStart += part.length;
    const valueAt = headEnd(part, 0);
    const name = PART_NAME.exec(part.slice(0, valueAt))?.[1];
    const raw = part.slice(valueAt).replace(/\r?\n$/, '');
    return name === undefined ? [] : [{ ...partAt(name, raw, start + valueAt), nameStart: start }];
  });
}

function bodyFields(body: string, offset: number, type: string): HttpRequest['parameters'] {
  if (body === '') return [];
  const boundary = /^multipart\/.*boundary="?([^";\s]+)/i.exec(type)?.[1];
  const parts = boundary ? multipartFields(body, offset, boundary) : [];
  if (parts.length > 0) return parts;
  if (/^\s*[[{]/.test(body)) {
    return [...body.matchAll(JSON_FIELD)].map((match) => {
      const [raw, nameStart] = [match.at(2) ?? match[3], offset + match.index];
      return { ...partAt(match[1], raw, nameStart + match[0].length - raw.length), nameStart };
    });
  }
  // Cut at each stray ampersand, binary data would be a hundred parameters that never recur.
  return /^$|urlencoded/i.test(type) && !isBinary(body)
    ? formFields(body, offset)
    : [{ ...partAt('', body, offset), nameStart: offset }];
}

/** Never fails: whatever is sent to a web server is read as a request, however odd. */
export function parseRequest(text: string): HttpRequest {
  const bodyStart = headEnd(text, 0);
  const [first, ...lines] = text.slice(0, bodyStart).split('\n', MOST_PARTS);
  const line = first.trimEnd();
  const targetStart = line.indexOf(' ') + 1;
  const versionAt = line.lastIndexOf(' HTTP/');
  const targetEnd = versionAt >= targetStart ? versionAt : line.length;
  const target = line.slice(targetStart, targetEnd);
  const [path] = target.split('?', 1);

  const headers: RequestPart[] = [];
  let offset = first.length + 1;
  for (const header of lines) {
    const colon = header.indexOf(':');
    const raw = header.slice(colon + 1).trim();
    if (raw !== '') {
      const name = header.slice(0, Math.max(0, colon)).toLowerCase();
      headers.push(partAt(name, raw, offset + header.indexOf(raw, colon + 1)));
    }
    offset += header.length + 1;
  }
  const type = headers.find(({ name }) => name === 'content-type')?.raw ?? '';
  return {
    method: partAt('', line.slice(0, Math.max(0, targetStart - 1)), 0),
    version: partAt('', line.slice(targetEnd + 1), Math.min(line.length, targetEnd + 1)),
    path: partAt('', path, targetStart),
    headers,
    parameters: formFields(target.slice(path.length + 1), targetStart + path.length + 1)
      .concat(bodyFields(text.slice(bodyStart), bodyStart, type))
      .slice(0, MOST_PARTS),
  };
}
