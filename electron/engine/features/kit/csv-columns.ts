import { isoTime } from '@shared/base/time';
import { cellText, type CsvColumn } from '../../base/csv';
import { valueOf, type Field } from '../../traffic/fields/field';

/** Texts past this many are seldom met twice, and not worth keeping. */
const MOST_KEPT_TEXTS = 1 << 20;

/** A field as an export writes it: times in ISO 8601, and numbers to a millionth. */
export function csvColumn({ at, type, labels }: Field): CsvColumn {
  if (labels) {
    const texts = new Array<string | undefined>(Math.min(labels.count, MOST_KEPT_TEXTS));
    return (row) => {
      const code = at(row);
      if (Number.isNaN(code)) return '';
      return code < texts.length
        ? (texts[code] ??= cellText(labels.text(code)))
        : cellText(labels.text(code));
    };
  }
  if (type !== 'time') return at;
  return (row) => {
    const value = at(row);
    return Number.isNaN(value) ? '' : isoTime(value);
  };
}

/** For the columns of the user's own table, whose numbers may be of any size. */
export const unroundedColumn =
  (field: Field): CsvColumn =>
  (row) =>
    cellText(valueOf(field, row));
