import type { FlowTable } from '../flow-table';
import { findText } from '../text-dictionary';
import { NO_FLOW, type Events } from './event-tables';

const CLEARTEXT = ['ftp', 'telnet', 'smtp', 'pop3', 'imap', 'http'];
const MAX_COUNT = 255;

/** Adds the results of cleartext logins to their flows. */
export function countLogins(flows: FlowTable, { login, texts }: Events): void {
  if (login.count === 0) return;
  const cleartext = CLEARTEXT.map((protocol) => findText(texts, protocol));
  const success = findText(texts, 'success');
  for (let row = 0; row < login.count; row++) {
    const flow = login.flow[row];
    if (flow === NO_FLOW || login.result[row] === 0 || !cleartext.includes(login.protocol[row])) continue;
    const counts = login.result[row] === success ? flows.logins : flows.failedLogins;
    if (counts[flow] < MAX_COUNT) counts[flow]++;
  }
}
