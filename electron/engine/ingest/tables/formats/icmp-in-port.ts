import { ABSENT } from '@shared/network/protocols';
import { octet, type RowReader } from '../rows/row-reader';

/** NetFlow puts 256 × type + code in the destination port. Newer versions of nfdump print it as "type.code". */
export function icmpFromPort(row: RowReader): void {
  if (!row.isIcmp || row.icmpType !== ABSENT) return;
  const [, type, code] = /^(\d{1,3})[.,](\d{1,2})$/.exec(row.word(row.columns.dport)) ?? [];
  const packed = type ? 256 * Number(type) + Number(code) : row.count(row.columns.dport);
  row.icmpType = octet(Math.floor(packed / 256));
  row.icmpCode = octet(packed % 256);
}
