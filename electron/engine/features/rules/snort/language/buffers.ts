import { createHash } from 'node:crypto';

/**
 * What rules are tried on. A turn is what one side of a TCP connection sends before the other answers. A download
 * is the file in a response, which only rules that want its name need to see again.
 */
export type Subject =
  'packet' | 'turn' | 'request' | 'response' | 'file' | 'download' | 'query' | 'hello' | 'certificate';

interface BufferKind {
  subjects: Subject[];
  /** Keywords besides its name, and besides that name with underscores for dots. */
  spellings?: string[];
  /** The flags of `pcre` that choose it. */
  flags?: string;
}

const EITHER: Subject[] = ['request', 'response'];
/** A response is judged together with its request. */
export const OF_REQUEST = [...EITHER];
const OF_RESPONSE: Subject[] = ['response'];

export const PAYLOAD = 'pkt.data';
/** Snort 2's `http_header` keeps the last empty line, and the names of cookie headers. */
export const SNORT_HEADER = 'http.header.snort';
/** Followed by a header's name in lower case, this is the buffer of its value. */
export const FIELD = 'field ';

/** By their names in Suricata. */
export const BUFFERS: Readonly<Record<string, BufferKind>> = {
  [PAYLOAD]: { subjects: ['packet', 'turn', ...EITHER], spellings: ['raw_data'], flags: 'B' },
  'http.method': { subjects: OF_REQUEST, flags: 'M' },
  'http.uri': { subjects: OF_REQUEST, flags: 'U' },
  'http.uri.raw': { subjects: OF_REQUEST, spellings: ['http_raw_uri'], flags: 'I' },
  'http.request_line': { subjects: OF_REQUEST, spellings: ['http_raw_request'] },
  'http.host': { subjects: OF_REQUEST, flags: 'W' },
  'http.host.raw': { subjects: OF_REQUEST, spellings: ['http_raw_host'], flags: 'Z' },
  'http.user_agent': { subjects: OF_REQUEST, flags: 'V' },
  'http.referer': { subjects: OF_REQUEST },
  'http.accept': { subjects: OF_REQUEST },
  'http.accept_enc': { subjects: OF_REQUEST },
  'http.accept_lang': { subjects: OF_REQUEST },
  'http.request_body': { subjects: OF_REQUEST, spellings: ['http_client_body'], flags: 'P' },
  'http.header': { subjects: EITHER, flags: 'H' },
  [SNORT_HEADER]: { subjects: EITHER },
  'http.header.raw': { subjects: EITHER, spellings: ['http_raw_header'], flags: 'D' },
  'http.header_names': { subjects: EITHER },
  'http.start': { subjects: EITHER },
  'http.cookie': { subjects: EITHER, spellings: ['http_raw_cookie'], flags: 'CK' },
  'http.protocol': { subjects: EITHER, spellings: ['http_version'] },
  'http.connection': { subjects: EITHER },
  'http.content_type': { subjects: EITHER },
  'http.content_len': { subjects: EITHER },
  'http.stat_code': { subjects: OF_RESPONSE, flags: 'S' },
  'http.stat_msg': { subjects: OF_RESPONSE, flags: 'Y' },
  'http.response_line': { subjects: OF_RESPONSE, spellings: ['http_raw_status'] },
  'http.server': { subjects: OF_RESPONSE },
  'http.location': { subjects: OF_RESPONSE },
  'http.response_body': { subjects: OF_RESPONSE, spellings: ['http_server_body'], flags: 'Q' },
  'file.data': { subjects: ['file', 'download', ...EITHER] },
  'file.name': { subjects: ['file', 'download'] },
  'dns.query': { subjects: ['query'], spellings: ['dns.query.name', 'dns.queries.rrname'] },
  'tls.sni': { subjects: ['hello'], spellings: ['quic.sni'] },
  'ja3.hash': { subjects: ['hello'] },
  'ja4.hash': { subjects: ['hello'] },
  'tls.cert_subject': { subjects: ['certificate'] },
  'tls.cert_issuer': { subjects: ['certificate'] },
  'tls.cert_fingerprint': { subjects: ['certificate'] },
};

/** The buffer that each keyword chooses. */
export const BUFFER_KEYWORDS = new Map(
  Object.entries(BUFFERS).flatMap(([name, { spellings = [] }]) =>
    [name, name.replace('.', '_'), ...spellings].map((keyword) => [keyword, name]),
  ),
);

export const BUFFER_FLAGS = new Map(
  Object.entries(BUFFERS).flatMap(([name, { flags = '' }]) => [...flags].map((flag) => [flag, name])),
);

/** Outside Snort 3, these follow the content that they speak of. All others come before it. */
export const CONTENT_MODIFIERS = new Set(
  'method uri raw_uri host raw_host user_agent client_body server_body header raw_header cookie raw_cookie stat_code stat_msg'
    .split(' ')
    .map((name) => `http_${name}`),
);

/** Events hold these names in lower case. */
export const CASELESS_BUFFERS = ['dns.query', 'tls.sni', 'http.host'];

export const baseOf = (buffer: string): string => buffer.split('|', 1)[0];

export const subjectsOf = (buffer: string): Subject[] =>
  buffer.startsWith(FIELD) ? EITHER : BUFFERS[baseOf(buffer)].subjects;

export const percentDecoded = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)));

const digest = (algorithm: string) => (text: string) =>
  createHash(algorithm).update(text, 'latin1').digest('binary');

/** What Suricata can do to a buffer before it looks, and the parts of a URI that Snort 3 can choose. */
export const TRANSFORMS = new Map<string, (text: string) => string>([
  ['dotprefix', (text) => `.${text}`],
  ['to_lowercase', (text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase())],
  ['to_uppercase', (text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())],
  ['header_lowercase', (text) => text.replace(/^[\w-]+/gm, (name) => name.toLowerCase())],
  ['strip_pseudo_headers', (text) => text],
  ['strip_whitespace', (text) => text.replace(/[\t-\r ]+/g, '')],
  ['compress_whitespace', (text) => text.replace(/([\t-\r ])[\t-\r ]+/g, '$1')],
  ['url_decode', (text) => percentDecoded(text.replaceAll('+', ' '))],
  ['to_md5', digest('md5')],
  ['to_sha1', digest('sha1')],
  ['to_sha256', digest('sha256')],
  ['uri path', (uri) => uri.replace(/^[a-z]+:\/\/[^/?]*/i, '').split('?', 1)[0]],
  ['uri query', (uri) => uri.slice(uri.indexOf('?') + 1 || uri.length)],
]);
