import { Check, Columns3, Download, FileSpreadsheet, Package, ClipboardCopy } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useState, type ReactElement } from 'react';
import { create } from 'zustand';
import type { Ordering } from '@shared/api/flows';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useFlowFields } from '../filter/vocabulary';
import { copyWiresharkFilter, exportPackets } from '../packets/export-packets';
import { save } from '../stores/actions';
import { useSummary, useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { useSelection } from '../stores/selection';
import { Button } from '../widgets/button';
import { Menu } from '../widgets/menu';
import overlays from '../widgets/overlays.module.css';
import { Sized } from '../widgets/sized';
import { Loading } from '../widgets/states';
import { availableColumns, fittingFields, spansDays, type FlowColumn } from './flow-columns';
import { FlowGrid } from './flow-grid';
import styles from './flows.module.css';

const SCROLL_BAR_WIDTH = 12;
const FOOTER_HEIGHT = 32;

/** Columns that the user has turned on or off, by field. All others come and go with the room there is. */
const useChosenColumns = create<Record<string, boolean>>(() => ({}));

function ColumnMenu({ available, shown }: { available: FlowColumn[]; shown: FlowColumn[] }): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button look="quiet" icon={Columns3}>
          Columns
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={`${overlays.menu} ${styles.columnMenu}`}
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          {available.map((column) => (
            <DropdownMenu.CheckboxItem
              key={column.field}
              className={overlays.item}
              checked={shown.includes(column)}
              disabled={shown.length === 1 && shown.includes(column)}
              onSelect={(event) => event.preventDefault()}
              onCheckedChange={(isOn) => useChosenColumns.setState({ [column.field]: isOn })}
            >
              <Check size={14} visibility={shown.includes(column) ? 'visible' : 'hidden'} aria-hidden />
              <span className="ellipsis">{column.title}</span>
            </DropdownMenu.CheckboxItem>
          ))}
          <DropdownMenu.Separator className={overlays.separator} />
          <DropdownMenu.Item className={overlays.item} onSelect={() => useChosenColumns.setState({}, true)}>
            Show what fits
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** The flows that `filter` matches. It fills the column that it is put in, and may be narrow. */
export function FlowTable({ filter }: { filter: string }): ReactElement {
  const [fields, summary, zone, chosen] = [useFlowFields(), useSummary(), useTimeZone(), useChosenColumns()];
  const view = useSelection((state) => state.view);
  const [ordering, setOrdering] = useKept<Ordering | null>(`order of the flows in ${view}`, null);
  const [count, setCount] = useState<number>();
  if (!fields) return <Loading />;

  const withDay = spansDays(summary.span, zone);
  const available = availableColumns(fields, withDay);
  const exports = [
    { label: 'Flows as CSV', icon: FileSpreadsheet, run: () => save(api.exportFlows(filter, ordering)) },
    {
      label: 'Packets as pcapng',
      icon: Package,
      disabled: !summary.provides.payload,
      run: () => exportPackets(filter),
    },
    {
      label: 'Copy a Wireshark filter',
      icon: ClipboardCopy,
      disabled: !summary.provides.addresses,
      run: () => copyWiresharkFilter(filter),
    },
  ];
  const counted = count === undefined || count === summary.flows ? '' : `${formatCount(count)} of `;
  return (
    <Sized>
      {({ width, height }) => {
        const fitting = fittingFields(available, width - SCROLL_BAR_WIDTH);
        const wanted = available.filter(({ field }) =>
          Object.hasOwn(chosen, field) ? chosen[field] : fitting.includes(field),
        );
        const columns = wanted.length > 0 ? wanted : available;
        return (
          <div className={styles.frame}>
            <FlowGrid
              {...{ filter, ordering, columns, withDay }}
              height={height - FOOTER_HEIGHT}
              onOrder={setOrdering}
              onCount={setCount}
            />
            <footer className="row" style={{ height: FOOTER_HEIGHT }} data-not-in-figure>
              <output className="grow ellipsis soft" aria-label="Flows shown">
                {count !== undefined && counted + plural(summary.flows, 'flow')}
              </output>
              <ColumnMenu available={available} shown={columns} />
              <Menu items={exports}>
                <Button look="quiet" icon={Download} disabled={!count} aria-label="Export these flows">
                  Export
                </Button>
              </Menu>
            </footer>
          </div>
        );
      }}
    </Sized>
  );
}
