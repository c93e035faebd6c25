import { unescape } from 'node:querystring';
import { parameterOf } from './headers';

/** The name in a Content-Disposition header (RFC 6266). */
export function declaredName(disposition: string): string {
  if (disposition === '') return '';
  const encoded = parameterOf(disposition, 'filename\\*');
  return encoded
    ? unescape(encoded.slice(encoded.lastIndexOf("'") + 1))
    : parameterOf(disposition, 'filename');
}

/** The last part of a URI's path, without the fields that some servers put there. */
export function nameInUri(uri: string): string {
  const end = uri.search(/[?#;]/);
  const path = end < 0 ? uri : uri.slice(0, end);
  const slash = path.lastIndexOf('/');
  if (path[slash - 1] === '/' && path[slash - 2] === ':') return '';
  const name = path.slice(slash + 1);
  return name.includes('%') ? unescape(name) : name;
}
