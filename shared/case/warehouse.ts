import { UserError } from '../base/errors';
import type { TableMapping } from '../traffic/table-mapping';

/** Where a network's flows lie. The password is no part of it, so that it is never stored. */
export interface Warehouse {
  /** Of ClickHouse's HTTP interface. */
  url: string;
  user: string;
  /** `database.table`, or a table of the user's default database. */
  table: string;
  mapping?: TableMapping;
  /** The column that holds the sampling rate, or the rate itself. */
  sampling?: string;
  /** In PEM: the authority that signed the server's certificate, if it is not a public one. */
  authority?: string;
}

/** The address in its usual form. No message repeats the text, as it may hold a password. */
export function warehouseUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError('the address of a warehouse looks like https://clickhouse.example:8443');
  if (url.username || url.password || url.search || url.hash)
    throw new UserError('the address of a warehouse takes no user, password or parameters');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Whether others on the way could read the password and the flows. */
export function isExposed(url: string): boolean {
  return !/^https:|^http:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i.test(url);
}
