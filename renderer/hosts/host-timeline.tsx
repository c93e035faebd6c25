import clsx from 'clsx';
import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Cable,
  ChevronRight,
  Globe,
  KeyRound,
  Terminal,
  TriangleAlert,
  Waypoints,
  type LucideIcon,
} from 'lucide-react';
import { Fragment, useState, type ReactElement } from 'react';
import type { HostTimeline as Stretch, Moment, MomentKind } from '@shared/api/host-timeline';
import { formatTime } from '@shared/base/time';
import { formatCount, formatDuration, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useTimeZone } from '../stores/case';
import { inspectFlow, showView } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { SeverityBadge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { Empty, Loaded } from '../widgets/states';
import styles from './host-timeline.module.css';

const ICONS: Record<MomentKind, LucideIcon> = {
  finding: TriangleAlert,
  login: KeyRound,
  contact: Waypoints,
  request: Globe,
  download: ArrowDownToLine,
  upload: ArrowUpFromLine,
  operation: Terminal,
  lease: Cable,
};
/** Further back than this, a clock time says more than a distance. */
const NEAR_SECONDS = 3600;

/** One moment, or a run of routine ones. */
interface Step {
  moments: Moment[];
  day: string;
  isAfterMark: boolean;
}

function stepsOf(moments: Moment[], zone: string, mark: number | null): Step[] {
  const steps: Step[] = [];
  for (const moment of moments) {
    const [last, day] = [steps.at(-1), formatTime(moment.time, zone).slice(0, 10)];
    const isAfterMark = mark !== null && moment.time >= mark;
    const continues =
      moment.isRoutine && last?.moments[0].isRoutine && last.day === day && last.isAfterMark === isAfterMark;
    if (continues) last.moments.push(moment);
    else steps.push({ moments: [moment], day, isAfterMark });
  }
  return steps;
}

function Row({ moment, mark }: { moment: Moment; mark: number | null }): ReactElement {
  const { time, kind, text, detail, count, flow, finding, isRoutine } = moment;
  const Icon = ICONS[kind];
  const lead = mark === null ? 0 : mark - time;
  return (
    <li>
      <button
        type="button"
        className={clsx(styles.row, isRoutine && styles.routine, finding && styles.finding)}
        title={[text, detail].filter(Boolean).join('\n')}
        onClick={() => (finding ? showView('findings', finding.key) : inspectFlow(flow < 0 ? null : flow))}
      >
        <time>{formatTime(time, useTimeZone(), 'clock')}</time>
        <Icon size={14} aria-hidden style={{ color: finding && `var(--${finding.severity})` }} />
        <span className={styles.words}>
          <span className={finding ? undefined : 'ellipsis'}>{text}</span>
          {detail && (
            <span className="ellipsis faint" data-reveals-payload={!finding || undefined}>
              {detail}
            </span>
          )}
        </span>
        <span className={styles.aside}>
          {finding && <SeverityBadge severity={finding.severity} />}
          {count > 1 && <span>{formatCount(count)} times</span>}
          {lead > 0 && lead < NEAR_SECONDS && <span>{formatDuration(lead)} before</span>}
        </span>
      </button>
    </li>
  );
}

function Routine({ moments, mark }: { moments: Moment[]; mark: number | null }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <li>
        <button
          type="button"
          className={clsx(styles.row, styles.routine)}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <time>{formatTime(moments[0].time, useTimeZone(), 'clock')}</time>
          <ChevronRight size={14} aria-hidden style={{ rotate: isOpen ? '90deg' : undefined }} />
          <span>{plural(moments.length, 'routine step')}</span>
        </button>
      </li>
      {isOpen && moments.map((moment, at) => <Row key={at} moment={moment} mark={mark} />)}
    </>
  );
}

/** Leaves most of the room for what came before. */
function scrollToMark(element: HTMLElement | null): void {
  const list = element?.parentElement;
  if (list) list.scrollTop = element.offsetTop - 0.7 * list.clientHeight;
}

function Steps({
  stretch,
  mark,
  onMove,
}: {
  stretch: Stretch;
  mark: number | null;
  onMove: (time: number) => void;
}): ReactElement {
  const zone = useTimeZone();
  const { moments, earlier, later } = stretch;
  const steps = stepsOf(moments, zone, mark);
  const marked = steps.findIndex(({ isAfterMark }) => isAfterMark);
  const markLine = mark !== null && (
    <li ref={scrollToMark} className={styles.mark}>
      You came from here, {formatTime(mark, zone, 'fineClock')}
    </li>
  );
  const more = (count: number, side: string, { time }: Moment): ReactElement | false =>
    count > 0 && (
      <li className={styles.more}>
        <Button look="quiet" onClick={() => onMove(time)}>
          {formatCount(count)} {side}
        </Button>
      </li>
    );
  return (
    <ol className={`grow scroll ${styles.list}`} aria-label="Timeline of the host">
      {more(earlier, 'earlier', moments[0])}
      {steps.map(({ moments: own, day }, at) => (
        <Fragment key={earlier + at}>
          {day !== steps[at - 1]?.day && <li className={`eyebrow ${styles.day}`}>{day}</li>}
          {at === marked && (at > 0 || earlier === 0) && markLine}
          {own[0].isRoutine ? <Routine moments={own} mark={mark} /> : <Row moment={own[0]} mark={mark} />}
        </Fragment>
      ))}
      {marked < 0 && later === 0 && markLine}
      {more(later, 'later', moments[moments.length - 1])}
    </ol>
  );
}

/** What a host did for the first time, in order. `mark` is the moment that the user asked about. */
export function HostTimeline({ address, mark }: { address: string; mark: number | null }): ReactElement {
  const [around, setAround] = useState(mark);
  const query = useEngine(() => api.hostTimeline(address, around), [address, around]);
  return (
    <Loaded query={query}>
      {(stretch) =>
        stretch.moments.length > 0 ? (
          <Steps key={stretch.earlier} stretch={stretch} mark={mark} onMove={setAround} />
        ) : (
          <Empty title="Nothing with a time" />
        )
      }
    </Loaded>
  );
}
