import { groups } from 'd3';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import type { Filter } from '@shared/filter/conditions';
import { parseFilter } from '@shared/filter/parse';
import { allOf, oneOf, quote } from '@shared/filter/write';
import type { Traffic } from '../../traffic/traffic';
import type { Analysis } from '../kit/analysis';

const MOST_SPELLED_OUT = 5000;

function fieldsIn(filter: Filter): string[] {
  if (filter.kind === 'not') return fieldsIn(filter.part);
  return 'parts' in filter ? filter.parts.flatMap(fieldsIn) : [filter.field];
}

/** A filter that goes on matching the same flows when thresholds, rules or clusters change, and after a restart. */
export async function lastingFilter({ store, traffic }: Analysis, filter: string): Promise<string> {
  const { vocabulary, lookups } = store.catalogue;
  const passing = fieldsIn(parseFilter(filter, vocabulary)).find(
    (field) => Object.hasOwn(lookups, field) || /^(?:score|suppressed)/.test(field),
  );
  if (passing === undefined) return filter;
  const rows = await store.select(filter);
  if (rows.length > MOST_SPELLED_OUT)
    throw new UserError(
      `What “${passing}” matches can change, so the finding would list its flows one by one, and these are more than ${formatCount(MOST_SPELLED_OUT)}. Select them by host, port, name or time.`,
    );
  return filterOfFlows(traffic, rows);
}

export function filterOfFlows({ flows, files }: Traffic, rows: Iterable<number>): string {
  return groups(rows, (flow) => flows.file[flow])
    .map(([file, own]) =>
      allOf(
        `file = ${quote(files[file].name)}`,
        oneOf(
          'record',
          own.map((flow) => flows.record[flow]),
        ),
      ),
    )
    .join(' or ');
}
