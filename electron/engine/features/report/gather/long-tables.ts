import { formatCount } from '@shared/base/units';

export const MOST_ROWS = 100;

/** The sentence that ends the lead of a table which was cut short. */
export const onlyFirst = (count: number, most = MOST_ROWS): string =>
  count > most ? ` These are the first ${most} of ${formatCount(count)}.` : '';
