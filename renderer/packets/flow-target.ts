import type { FlowDetail, FlowEnd } from '@shared/api/packets';
import type { Target } from '@shared/case/casework';
import { quote } from '@shared/filter/write';

export function endText({ address, port }: FlowEnd): string {
  if (port === null) return address;
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}

export function flowTarget({ key, file, record, ends }: FlowDetail): Target {
  const title = ends[0].address ? ends.map(endText).join(' → ') : `Record ${record}`;
  return { kind: 'flow', key, title, filter: `file = ${quote(file)} and record = ${record}` };
}
