import type { ReactElement } from 'react';
import { formatDay } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import type { Seen } from '@shared/case/network';
import { Sparkline } from '@shared/charts/sparkline';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { Facts } from '../widgets/panel';
import type { TableColumn } from '../widgets/table';

const FEWEST_BARS = 14;

export function Trend({ values, width = 84 }: { values: number[]; width?: number }): ReactElement {
  const label = `Flows on each of the last ${plural(values.length, 'day')}: up to ${formatCount(Math.max(...values))}, and ${formatCount(values.at(-1) ?? 0)} on this one`;
  return (
    <span title={label} style={{ display: 'flex' }}>
      <Sparkline
        values={[...Array<number>(Math.max(0, FEWEST_BARS - values.length)).fill(0), ...values]}
        label={label}
        width={width}
        height={18}
        color="var(--series-1)"
      />
    </span>
  );
}

export function seenColumns<Row>(seenOf: (row: Row) => Seen | undefined): TableColumn<Row>[] {
  const day = (title: string, end: 'first' | 'last'): TableColumn<Row> => ({
    title,
    value: (row) => seenOf(row)?.[end] ?? '',
    cell: (row) => seenOf(row) && formatDay(seenOf(row)?.[end] ?? ''),
    width: 96,
  });
  const trend = (row: Row): ReactElement | undefined =>
    seenOf(row) && <Trend values={seenOf(row)?.trend ?? []} />;
  return [day('First seen', 'first'), day('Last seen', 'last'), { title: 'Trend', cell: trend, width: 104 }];
}

export function SeenFacts({ seen }: { seen: Seen }): ReactElement {
  return (
    <Facts
      items={{
        'First seen': formatDay(seen.first),
        'Last seen': formatDay(seen.last),
        Trend: <Trend values={seen.trend} width={140} />,
      }}
    />
  );
}

/** For a host, party or finding of a case that belongs to a network; otherwise nothing. */
export function SeenInNetwork({
  address,
  finding,
}: {
  address?: string;
  finding?: string;
}): ReactElement | null {
  const network = useCase(({ status }) => status?.settings.network);
  const { data } = useEngine(
    () => (network ? api.seenInNetwork(finding ? { finding } : { address: address ?? '' }) : null),
    [network, address, finding],
  );
  if (!data) return null;
  return (
    <section className="stack" style={{ gap: 4 }}>
      <h3 className="eyebrow">In the history of {network}</h3>
      <SeenFacts seen={data} />
    </section>
  );
}
