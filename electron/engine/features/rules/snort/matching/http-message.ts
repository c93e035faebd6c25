import { FIELD, OF_REQUEST, PAYLOAD, percentDecoded, SNORT_HEADER, subjectsOf } from '../language/buffers';

/** The buffers that are the value of one header. */
const FIELDS: Readonly<Record<string, string>> = {
  'http.host.raw': 'host',
  'http.user_agent': 'user-agent',
  'http.referer': 'referer',
  'http.accept': 'accept',
  'http.accept_enc': 'accept-encoding',
  'http.accept_lang': 'accept-language',
  'http.connection': 'connection',
  'http.content_type': 'content-type',
  'http.content_len': 'content-length',
  'http.server': 'server',
  'http.location': 'location',
};
/** Of the body, a rule that mixes HTTP buffers with plain contents sees as much as Snort puts into one unit. */
const PAYLOAD_BYTES = 16_384;
const FIELD_LINE = /^([^:\r\n]+):[ \t]*([^\r\n]*)/gm;
const COOKIE = /^(set-)?cookie$/i;

/** Undoes percent escapes and, in the path, the detours that name the same file. */
export function normalisedUri(uri: string): string {
  if (!/%|\+|\/[./]/.test(uri)) return uri;
  const [path, ...query] = uri.replace(/^[a-z]+:\/\/[^/?]*(?=\/)/i, '').split('?');
  const segments: string[] = [];
  const written = percentDecoded(path).split('/');
  for (const [at, segment] of written.entries()) {
    // A climb above the root stays, for rules look for it.
    if (segment === '..' && segments.length > 1 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '.' && (segment !== '' || at === 0 || at === written.length - 1))
      segments.push(segment);
  }
  return [segments.join('/'), ...query.map((part) => percentDecoded(part.replaceAll('+', ' ')))].join('?');
}

/** The buffers of one request or response, as Suricata's manual describes them. */
export class HttpMessage {
  readonly isRequest: boolean;
  body?: Buffer;
  /** Of a response. */
  request?: HttpMessage;
  private readonly line: string;
  private readonly rawHeader: string;
  private parsedFields?: [name: string, value: string][];

  constructor(private readonly head: string) {
    this.isRequest = !head.startsWith('HTTP/');
    const feed = head.indexOf('\n') + 1 || head.length;
    this.line = head.slice(0, feed).trimEnd();
    this.rawHeader = head.slice(feed);
  }

  read(buffer: string): Buffer | string | undefined {
    const { line, isRequest, body } = this;
    if (!isRequest && subjectsOf(buffer) === OF_REQUEST) return this.request?.read(buffer);
    switch (buffer) {
      case PAYLOAD:
        return this.head + (body?.toString('latin1', 0, PAYLOAD_BYTES) ?? '');
      case 'http.request_body':
      case 'http.response_body':
      case 'file.data':
        return body;
      case 'http.request_line':
      case 'http.response_line':
        return line;
      case 'http.method':
        return line.split(' ', 1)[0];
      case 'http.uri':
        return normalisedUri(this.target);
      case 'http.uri.raw':
        return this.target;
      case 'http.protocol':
        return (isRequest ? /HTTP\/\S*$/ : /^\S*/).exec(line)?.[0];
      case 'http.stat_code':
        return line.split(' ', 2)[1];
      case 'http.stat_msg':
        return line.split(' ').slice(2).join(' ');
      case 'http.host':
        return this.valueOf('host')?.toLowerCase().replace(/:\d*$/, '');
      case 'http.cookie':
        return this.valueOf(isRequest ? 'cookie' : 'set-cookie');
      case 'http.start':
        return this.head;
      case 'http.header.raw':
        return this.rawHeader;
      case 'http.header':
        return this.fields
          .map(([name, value]) => (COOKIE.test(name) ? '' : `${name}: ${value}\r\n`))
          .join('');
      case SNORT_HEADER:
        return `${isRequest ? '' : '\r\n'}${this.rawHeader.replace(/^((?:set-)?cookie: ?).*/gim, '$1')}`;
      case 'http.header_names':
        return `\r\n${this.fields.map(([name]) => `${name}\r\n`).join('')}\r\n`;
      default:
        return this.valueOf(FIELDS[buffer] ?? buffer.slice(FIELD.length));
    }
  }

  private get target(): string {
    const { line } = this;
    const version = line.lastIndexOf(' HTTP/');
    return line.slice(line.indexOf(' ') + 1, version < 0 ? undefined : version);
  }

  private get fields(): [name: string, value: string][] {
    return (this.parsedFields ??= Array.from(this.rawHeader.matchAll(FIELD_LINE), ([, name, value]) => [
      name,
      value,
    ]));
  }

  private valueOf(wanted: string): string | undefined {
    const found = this.fields.filter(([name]) => name.toLowerCase() === wanted);
    return found.length > 0 ? found.map(([, value]) => value).join(', ') : undefined;
  }
}
