import { domainOf } from './domains';

/**
 * Nobody can list what secrets are called, so captured text is quoted the other way round: every value is masked,
 * except the one field that a finding is about. That one stands between ‹ and ›.
 */
export const MASK = '[masked]';

const LONGEST_QUOTE = 200;
/** A second line of defence, for the one field that would be shown. */
const SECRET_NAME =
  /pass|pwd|^pw$|^pin$|secret|token|key|auth|sess|^sid$|jwt|sig|cred|cookie|card|otp|contrase|clave|senha/i;
const WORD = /[\p{L}\p{N}_+~-]{8,}/gu;
/** A field of an address or a form that was packed into a value, as in next=/login?password=…. */
const NESTED_FIELD = /(^|[?&;,\s])([\w.[\]-]{1,64}=)([^&;\s]{4,})/g;
const NESTED_JSON = /("[\w.-]{1,64}"\s{0,4}:\s{0,4})("(?:[^"\\]|\\.)*"?|\d+)/g;
const NESTED_XML = /(>)[^<>]+(?=<\/(?!script))/gi;
const USER_INFO = /(:\/\/)[^\s/@]{1,300}(?=@)/g;
/** A host that stands before a path with no scheme. The slash of a network's length begins no path. */
const BARE_HOST = String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){1,12}(?::\d{1,5})?(?=\/(?!\d{1,3}(?![\w/?])))`;
const ORIGIN = new RegExp(String.raw`^(?:[a-z][\w+.-]*:\/\/[^/?#]*|${BARE_HOST})`, 'i');
const QUOTED_OR_URI = new RegExp(
  String.raw`‹[^‹›]*›|(?<![^\s"“(])(?:[a-z][\w+.-]{1,20}:\/|${BARE_HOST})?\/(?:‹[^‹›]*›|[^\s"”‹])+`,
  'gi',
);
const CODE = [
  /['");]\s*(?:or|and|union|select|insert|update|delete|drop|exec|waitfor|order)\b|\bunion\b.{1,20}\bselect\b|\bselect\b.{1,200}\bfrom\b|\b(?:or|and)\s+\d+\s*=\s*\d/is,
  /<[/!?]?[a-z-]{2,}[\s>/]|\b(?:javascript|php|file|data|expect):|\bon[a-z]{4,12}\s*=/i,
  /\.\.[/\\]|(?:^|\s)\/(?:bin|etc|proc|tmp|usr|var)\/|\b[a-z]:\\/i,
  /[$#%]\{.+\}|\{\{.+\}\}|\$\([a-z]{2,}|`[a-z]{2,}.*`|\(\)\s*\{|[;|&]\s*[a-z/.]{2,}\s+[-/\w]|\b[a-z_]{4,}\(.*\)/is,
  /\r\n[\w-]+:/,
];

/** What comes before a URL's path; empty for a path alone. */
export const originOf = (uri: string): string => ORIGIN.exec(uri)?.[0] ?? '';

export const soundsSecret = (name: string): boolean => SECRET_NAME.test(name);

/** Undoes percent-encoding byte by byte, since requests come in any character set. */
export function percentDecoded(raw: string): string {
  return raw.replace(/%([\da-f]{2})|\+/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : ' ',
  );
}

/** Whether a word looks made by a machine to be hard to guess: long, or with its letters and digits jumbled. */
export function looksLikeToken(word: string): boolean {
  if (/^(?=.*\d)[\da-f-]{16,}$/i.test(word)) return true;
  return word.split(/[_+~-]/).some((part) => {
    const changes = part.match(/\d(?=\p{L})|\p{L}(?=\d)|\p{Ll}(?=\p{Lu})/gu)?.length ?? 0;
    return part.length >= 20 || (part.length >= 8 && changes >= (/\d/.test(part) ? 3 : part.length / 3));
  });
}

/** For names and paths, which are shown, but may carry a token. */
export function maskTokens(text: string): string {
  return text.replace(WORD, (word) => (looksLikeToken(word) ? MASK : word));
}

/** A tunnel carries its payload in the labels before the registered domain. */
export function maskLabels(name: string): string {
  const domain = domainOf(name);
  const labels = name.slice(0, -domain.length).split('.');
  const last = labels.findLastIndex(looksLikeToken);
  return last < 0 ? name : [MASK, ...labels.slice(last + 1)].join('.') + domain;
}

/** Whether a decoded value has the syntax of SQL, markup, a shell or a file path, which no mere credential has. */
export function readsAsCode(value: string): boolean {
  return CODE.some((syntax) => syntax.test(value));
}

/** A decoded value without the tokens, logins and nested fields in it. */
export function maskWithin(value: string, field = ''): string {
  return maskTokens(
    value
      .replace(USER_INFO, `$1${MASK}`)
      .replace(NESTED_XML, `$1${MASK}`)
      .replace(NESTED_JSON, (whole, name: string, own: string) => (readsAsCode(own) ? whole : name + MASK))
      .replace(NESTED_FIELD, (whole, before: string, name: string) =>
        before === '?' || before === '&' || [field, name.slice(0, -1)].some(soundsSecret)
          ? before + name + MASK
          : whole,
      ),
  );
}

/** The field that a finding is about, decoded and fit to be quoted: ‹' OR 1=1--›. */
export function quoteField(name: string, raw: string): string {
  const value = percentDecoded(percentDecoded(raw).replaceAll('+', '%2b'));
  if (soundsSecret(name) && !readsAsCode(value)) return MASK;
  const shown = maskWithin(value.slice(0, 2 * LONGEST_QUOTE), name).replace(/[^ -~]/g, '·');
  return `‹${shown.length > LONGEST_QUOTE ? `${shown.slice(0, LONGEST_QUOTE)}…` : shown}›`;
}

function maskQuery(query: string, about?: string): string {
  const maskField = (field: string): string => {
    const equals = field.indexOf('=');
    // What has no name, or only base64's padding for a value, is a value itself.
    if (equals < 0 || /^.{12,}?=+$/.test(field)) return field && MASK;
    const [name, raw] = [field.slice(0, equals), field.slice(equals + 1)];
    return `${maskTokens(name)}=${name === about ? quoteField(name, raw) : raw && MASK}`;
  };
  return query.split('&').map(maskField).join('&');
}

/**
 * A URL or a request's target, fit to be quoted: /item?id=‹' OR 1=1--›&sid=[masked]. `about` names the parameter
 * that the finding is about, if there is one.
 */
export function maskUri(uri: string, about?: string): string {
  const origin = originOf(uri);
  const [, path, sign, query] = /^([^?#]*)([?#]?)(.*)$/s.exec(uri.slice(origin.length)) ?? [];
  // Servers also take fields from the path, as in /cart;jsessionid=….
  const plainPath = maskTokens(path.replace(/(=|%3d)[^/;]+/gi, `$1${MASK}`));
  return origin.replace(USER_INFO, `$1${MASK}`) + plainPath + sign + maskQuery(query, about);
}

/** Masks the URLs in any text that Oddflow wrote. Fields that were quoted on purpose stay. */
export function maskUris(text: string): string {
  return replaceUris(text, (uri) => (uri.includes('‹') ? uri : maskUri(uri)));
}

/** Rewrites each URL, absolute path and quoted field of a text. The punctuation after one is the sentence's. */
export function replaceUris(text: string, rewrite: (uri: string) => string): string {
  return text.replace(QUOTED_OR_URI, (found) => {
    const after = /[.,;:)]{1,3}$/.exec(found.slice(-3))?.[0] ?? '';
    return rewrite(found.slice(0, found.length - after.length)) + after;
  });
}

const PASSWORD_FIELD = /([?&;](?:[\w.[\]-]{0,40}(?:password|passwd|passphrase|pwd)|pass|pw)\]?=)([^&;#]+)/gi;

/** A URL as it was sent, but for the passwords that go by that name. For exports of the evidence itself. */
export function withoutPasswords(uri: string): string {
  return uri
    .replace(/(:\/\/[^\s/@:]{0,300}:)[^\s/@]{1,300}(?=@)/g, `$1${MASK}`)
    .replace(PASSWORD_FIELD, (whole, name: string, value: string) =>
      readsAsCode(percentDecoded(value.slice(0, 2 * LONGEST_QUOTE))) ? whole : name + MASK,
    );
}
