import { CONTENT_MODIFIERS } from './buffers';
import type { Option } from './options';
import { MODIFIERS } from './parse-content';
import type { Dialect } from './signature';

const SNORT3_OPTIONS = new Set(['service', 'bufferlen', 'raw_data', 'rem']);
const SURICATA_OPTIONS =
  /\.|^(startswith|endswith|bsize|noalert|app-layer-protocol|http_(host|raw_host|user_agent|server_body|header_names)|(dns|tls|ja3)_\w+)$/;
const STATED = /\bdialect (snort2|snort3|suricata)\b/;

/** Snort 3 writes these within the content. */
export const hasLooseModifiers = (options: Option[]): boolean =>
  options.some(({ name }) => MODIFIERS.has(name));

/** The language of a rule, if it shows: by a statement in its metadata, or by what only one language has. */
export function dialectShown(header: string, options: Option[]): Dialect | undefined {
  let shown: Dialect | undefined;
  let hasContent = false;
  for (const { name, value } of options) {
    const stated = name === 'metadata' && STATED.exec(value);
    if (stated) return stated[1] as Dialect;
    const comesFirst = CONTENT_MODIFIERS.has(name) && (!hasContent || value !== '');
    if (SNORT3_OPTIONS.has(name) || comesFirst || (name === 'content' && !value.endsWith('"')))
      shown = 'snort3';
    else if (SURICATA_OPTIONS.test(name)) shown ??= 'suricata';
    hasContent ||= name === 'content' || name === 'uricontent';
  }
  if (!header.includes('>')) return 'snort3';
  return (
    shown ?? (usualDialect(header) === 'suricata' && hasLooseModifiers(options) ? 'suricata' : undefined)
  );
}

/** Snort 2 knows no protocols above TCP and UDP. */
export const usualDialect = (header: string): Dialect =>
  /^\s*\w+\s+(ip|tcp|udp|icmp)\s/.test(header) ? 'snort2' : 'suricata';

/** Whether the languages would read a rule differently. */
export const dependsOnDialect = (options: Option[]): boolean =>
  options.some(
    ({ name, value }) =>
      /^(http_|isdataat|urilen|ttl)/.test(name) ||
      (name === 'pcre' && /\/\w*H\w*"$/.test(value)) ||
      (name === 'fast_pattern' && value === 'only') ||
      (name === 'dsize' && value.includes('<>')),
  );

/** Says so within the rule, in a way that all three accept, so that a stored rule stands by itself. */
export const withDialect = (text: string, dialect: Dialect): string =>
  text.replace('(', `(metadata:dialect ${dialect}; `);

export const withoutDialect = (text: string): string => text.replace(/\(metadata:dialect \w+; /, '(');
