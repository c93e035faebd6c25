import { ArrowLeftRight, Bookmark, Copy, FilterX, Filter, Flag, Radar, Server } from 'lucide-react';
import type { FlowRow } from '@shared/api/flows';
import { isoTime } from '@shared/base/time';
import { annotationOf, type Target } from '@shared/case/casework';
import type { Vocabulary } from '@shared/filter/fields';
import { allOf, quote } from '@shared/filter/write';
import { api } from '../engine/connection';
import { inspectEvent } from '../packets/flow-inspector';
import { useCase } from '../stores/case';
import { annotate } from '../stores/casework';
import { makeFinding } from '../stores/last-word';
import { addClause, inspectFlow, showView } from '../stores/selection';
import { attempt, copyText, notify } from '../stores/toasts';
import type { MenuItem } from '../widgets/menu';
import { cellClause, type FlowColumn, type GridRow } from './flow-columns';

const MARK = 'marked';

function targetOf({ key, values: { src, dst, dport, record, file } }: FlowRow): Target {
  const title = src
    ? `${src} → ${dst}${dport ? ` port ${dport}` : ''}, record ${record}`
    : `Record ${record}`;
  return { kind: 'flow', key, title, filter: `file = ${quote(String(file))} and record = ${record}` };
}

/** A mark is a tag, so it is saved, undone and reported like any note. */
export function toggleMark(row: FlowRow): void {
  const annotation = annotationOf(useCase.getState().work, 'flow', row.key);
  const tags = annotation?.tags ?? [];
  if (annotation && !tags.includes(MARK))
    notify('This flow stays marked while it has a note, a tag or a verdict.');
  else annotate(targetOf(row), { tags: annotation ? tags.filter((tag) => tag !== MARK) : [MARK] });
}

export function inspectRow(row: GridRow): void {
  if ('event' in row) inspectEvent(row);
  else inspectFlow(row.flow);
}

export function copyCell({ values }: GridRow, { field, title }: FlowColumn): Promise<void> {
  return copyText(
    field === 'time' ? isoTime(Number(values.time)) : String(values[field] ?? ''),
    `the ${title.toLowerCase()}`,
  );
}

/** An event that is part of no flow stands for all that say the same. */
function alike({ values }: GridRow): string {
  const own = Object.entries(values).filter(
    ([field, value]) => field.includes('.') && value && typeof value === 'string',
  );
  return allOf(...own.map(([field, value]) => `${field} = ${quote(String(value))}`));
}

/** What can be done with one cell. */
export function cellMenu(row: GridRow, column: FlowColumn, vocabulary: Vocabulary): MenuItem[] {
  const { finding, values, flow } = row;
  const value = values[column.field];
  const [wanted, unwanted] = [false, true].map((exclude) => cellClause(column, value, vocabulary, exclude));
  const isAddress = column.field === 'src' || column.field === 'dst';
  const items: (MenuItem | false | null)[] = [
    value !== null && { label: `Filter to ${wanted}`, icon: Filter, run: () => addClause({ text: wanted }) },
    value !== null && {
      label: `Filter to ${unwanted}`,
      icon: FilterX,
      run: () => addClause({ text: unwanted }),
    },
    !!values.src &&
      !!values.dst && {
        label: 'Filter to these two hosts',
        icon: ArrowLeftRight,
        run: () => addClause({ text: allOf(`host = ${values.src}`, `host = ${values.dst}`) }),
      },
    isAddress &&
      value !== null && {
        label: `Open the page of ${value}`,
        icon: Server,
        run: () => showView('hosts', String(value)),
      },
    finding && {
      label: `Open finding ${finding.rank}`,
      icon: Radar,
      run: () => showView('findings', finding.key),
    },
    {
      label: 'Make a finding of this…',
      icon: Flag,
      run: () =>
        flow === null ? makeFinding(alike(row)) : attempt(api.filterOfFlow(flow).then(makeFinding)),
    },
    'key' in row && { label: 'Mark or unmark the flow', icon: Bookmark, run: () => toggleMark(row) },
    value !== null && { label: 'Copy the value', icon: Copy, run: () => copyCell(row, column) },
  ];
  return items.filter((item) => !!item);
}
