import { Check, Columns3 } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useState, type ReactElement } from 'react';
import { create } from 'zustand';
import { capitalised, formatCount, plural } from '@shared/base/units';
import { Button } from '../widgets/button';
import overlays from '../widgets/overlays.module.css';
import { Sized } from '../widgets/sized';
import { fittingFields, type FlowColumn } from './flow-columns';
import { FlowGrid, type FlowGridProps } from './flow-grid';
import styles from './flows.module.css';

const SCROLL_BAR_WIDTH = 12;
const FOOTER_HEIGHT = 32;

/** Columns that the user has turned on or off, by grid and field. All others come and go with the room there is. */
const useChosenColumns = create<Record<string, Record<string, boolean> | undefined>>(() => ({}));

function ColumnMenu({
  name,
  available,
  shown,
}: {
  name: string;
  available: FlowColumn[];
  shown: FlowColumn[];
}): ReactElement {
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
              onCheckedChange={(isOn) =>
                useChosenColumns.setState((all) => ({ [name]: { ...all[name], [column.field]: isOn } }))
              }
            >
              <Check size={14} visibility={shown.includes(column) ? 'visible' : 'hidden'} aria-hidden />
              <span className="ellipsis">{column.title}</span>
            </DropdownMenu.CheckboxItem>
          ))}
          <DropdownMenu.Separator className={overlays.separator} />
          <DropdownMenu.Item
            className={overlays.item}
            onSelect={() => useChosenColumns.setState({ [name]: undefined })}
          >
            Show what fits
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface GridFrameProps extends Omit<FlowGridProps, 'columns' | 'height' | 'onCount'> {
  available: FlowColumn[];
  /** Where room is short, columns are kept in this order. */
  byImportance: string[];
  /** How many rows there are without a filter. */
  total: number;
  exports: (isEmpty: boolean) => ReactElement;
}

/** A grid with the columns that fit, and under it its count, its choice of columns and its exports. */
export function GridFrame({
  available,
  byImportance,
  total,
  exports,
  ...grid
}: GridFrameProps): ReactElement {
  const chosen = useChosenColumns((all) => all[grid.name]) ?? {};
  const [count, setCount] = useState<number>();
  const counted = count === undefined || count === total ? '' : `${formatCount(count)} of `;
  return (
    <Sized>
      {({ width, height }) => {
        const fitting = fittingFields(available, byImportance, width - SCROLL_BAR_WIDTH);
        const wanted = available.filter(({ field }) =>
          Object.hasOwn(chosen, field) ? chosen[field] : fitting.includes(field),
        );
        const columns = wanted.length > 0 ? wanted : available;
        return (
          <div className={styles.frame}>
            <FlowGrid {...grid} columns={columns} height={height - FOOTER_HEIGHT} onCount={setCount} />
            <footer className="row" style={{ height: FOOTER_HEIGHT }} data-not-in-figure>
              <output className="grow ellipsis soft" aria-label={`${capitalised(grid.unit)}s shown`}>
                {count !== undefined && counted + plural(total, grid.unit)}
              </output>
              <ColumnMenu name={grid.name} available={available} shown={columns} />
              {exports(!count)}
            </footer>
          </div>
        );
      }}
    </Sized>
  );
}
