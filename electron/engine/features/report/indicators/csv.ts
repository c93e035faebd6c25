import { isoTime } from '@shared/base/time';
import { csvText } from '../../../base/csv';
import type { Report } from '../report';

export function indicatorsCsv({ indicators }: Report): string {
  return csvText([
    ['type', 'value', 'status', 'first_seen', 'last_seen', 'about', 'findings', 'techniques'],
    ...indicators.map(({ type, value, confirmed, span, about, findings, techniques }) => [
      type,
      value,
      confirmed ? 'attack' : 'unconfirmed',
      span && isoTime(span.start),
      span && isoTime(span.end),
      about,
      findings.join(' '),
      techniques.map(({ id }) => id).join(' '),
    ]),
  ]);
}
