import { messageOf } from '@shared/base/errors';

const LONGEST_DETAIL = 200;
const NO_SUCH_TABLE = 'it has no such table';
const WRONG_LOGIN = 'it refused the user name or the password';
const NO_RIGHT = 'this account may not read the table';

/** By the numbers of ClickHouse's ErrorCodes.cpp. */
const SERVER_FAULTS: Record<string, string> = {
  60: NO_SUCH_TABLE,
  81: 'it has no such database',
  159: "the query ran past the account's max_execution_time",
  192: WRONG_LOGIN,
  193: WRONG_LOGIN,
  194: 'it wants a password for this user',
  195: 'this account may not connect from this machine',
  201: "the account's quota is used up",
  202: 'it is running too many queries',
  241: 'it ran out of memory; set max_bytes_before_external_group_by in the profile of the account',
  279: 'one of its shards cannot be reached',
  291: NO_RIGHT,
  394: 'the query was stopped on the server',
  497: NO_RIGHT,
  516: WRONG_LOGIN,
};

const BROKEN = 'the connection broke before the answer was whole';
const NOT_HTTP = "that port does not speak ClickHouse's HTTP interface, which is usually on 8123 or 8443";

const LINE_FAULTS: [code: RegExp, cause: string][] = [
  [/ECONNREFUSED/, 'nothing listens there'],
  [/ENOTFOUND|EAI_AGAIN/, 'its name is not known'],
  [/EHOSTUNREACH|ENETUNREACH|ETIMEDOUT/, 'it cannot be reached'],
  [/ECONNRESET|EPIPE|PREMATURE_CLOSE/, BROKEN],
  [/EPROTO|WRONG_VERSION_NUMBER/, 'that port does not speak HTTPS'],
  [/^HPE_/, NOT_HTTP],
];

/** Why a query failed, in a few words. A server that fails after its first rows appends the fault to them. */
export function causeOf(error: unknown): string {
  const message = messageOf(error);
  const code = String((error as { code?: unknown }).code ?? '');
  const [, number = code, words = message] =
    /Code: (\d+)\b[^\n]*?Exception: ([^\n]*)/.exec(message)?.values() ?? [];
  const detail = words.split(/\n|, e\.what\(\)/)[0].slice(0, LONGEST_DETAIL);
  if (/^\d+$/.test(number)) return SERVER_FAULTS[number] ?? `it refused the query: ${detail}`;
  if (/CERT|SIGNATURE|ISSUER/.test(code)) return `its certificate is not trusted: ${detail}`;
  const known = LINE_FAULTS.find(([pattern]) => pattern.test(code));
  if (known) return known[1];
  return code ? detail : 'what answers there is not ClickHouse, or is a proxy that cannot reach it';
}
