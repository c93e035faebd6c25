import { DateTime } from 'luxon';
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { CalendarDay } from '@shared/api/networks';
import { formatDay } from '@shared/base/time';
import { formatBytes, plural } from '@shared/base/units';
import type { Day } from '@shared/case/network';
import { SEVERITIES, type Severity } from '@shared/findings/finding';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Legend, Panel } from '../widgets/panel';
import styles from './networks.module.css';

const FEWEST_WEEKS = 48;
const MOST_WEEKS = 530;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };
const COLOURS = { High: 'var(--high)', Medium: 'var(--series-5)', 'No alarm': 'var(--traffic)' };

const dateOf = (day: Day): DateTime => DateTime.fromISO(day, { zone: 'utc', locale: 'en-US' });

export function severityWords(severities: Severity[]): string {
  const counts = SEVERITIES.map((severity) => [
    severities.filter((own) => own === severity).length,
    severity,
  ]);
  return (
    counts.flatMap(([count, severity]) => (count ? `${count} ${severity}` : [])).join(', ') || 'no finding'
  );
}

const colourOf = ({ severities }: CalendarDay): string =>
  severities.includes('high')
    ? COLOURS.High
    : severities.includes('medium')
      ? COLOURS.Medium
      : COLOURS['No alarm'];

export function Calendar({
  days,
  chosen,
  onChoose,
}: {
  days: CalendarDay[];
  chosen: Day;
  onChoose: (day: Day) => void;
}): ReactElement {
  const grid = useRef<HTMLDivElement>(null);
  const byDay = new Map(days.map((kept) => [kept.day, kept]));
  const last = dateOf(days[days.length - 1].day).startOf('week');
  const weeks = Math.min(
    MOST_WEEKS,
    Math.max(FEWEST_WEEKS, 1 + Math.ceil(last.diff(dateOf(days[0].day), 'weeks').weeks)),
  );

  useEffect(() => {
    const cell = grid.current?.querySelector<HTMLElement>('[aria-pressed=true]');
    cell?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (grid.current?.contains(document.activeElement)) cell?.focus();
  }, [chosen]);

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    const aim = dateOf(chosen).plus({ days: by }).toISODate() as Day;
    const next =
      by > 0
        ? (days.find(({ day }) => day >= aim) ?? days.at(-1))
        : (days.findLast(({ day }) => day <= aim) ?? days[0]);
    if (next) onChoose(next.day);
  }

  function cellOf(day: Day): ReactElement {
    const kept = byDay.get(day);
    if (!kept) return <i key={day} />;
    const words = `${formatDay(day)}: ${severityWords(kept.severities)}; ${plural(kept.flows, 'flow')}, ${formatBytes(kept.bytes)}`;
    return (
      <button
        key={day}
        type="button"
        aria-label={words}
        aria-pressed={day === chosen}
        tabIndex={day === chosen ? 0 : -1}
        style={{ background: colourOf(kept) }}
        onClick={() => onChoose(day)}
        onPointerMove={(event) => showTip(event, words)}
        onPointerLeave={hideTip}
      />
    );
  }

  return (
    <Panel
      title="Calendar"
      className="grow"
      note={plural(days.length, 'day')}
      actions={<Legend items={COLOURS} />}
    >
      <div ref={grid} className={styles.calendar} role="group" aria-label="Days" onKeyDown={step}>
        {['', 'Mon', '', 'Wed', '', 'Fri', '', 'Sun'].map((name, row) => (
          <span key={row}>{name}</span>
        ))}
        {Array.from({ length: weeks }, (_, week) => last.minus({ weeks: weeks - 1 - week })).flatMap(
          (monday) => [
            <span key={`week ${monday.toISODate()}`}>
              {monday.day <= 7 && monday.toFormat(monday.month === 1 ? 'yyyy' : 'LLL')}
            </span>,
            ...Array.from({ length: 7 }, (_, row) => cellOf(monday.plus({ days: row }).toISODate() as Day)),
          ],
        )}
      </div>
    </Panel>
  );
}
