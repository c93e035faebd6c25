import { ListFilter, Pause, Play, Square } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { describeRange, type TimeRange } from '@shared/base/time';
import { useTimeZone } from '../stores/case';
import { brushTime, useBrushedTime } from '../stores/time-brush';
import { IconButton } from '../widgets/button';
import { useChoices } from './choices';

/** A window of `WINDOW_STEPS` slides over the `STEPS` of the whole. */
const STEPS = 120;
const WINDOW_STEPS = 5;
const LAST_STEP = STEPS - WINDOW_STEPS;
const STEP_MS = 120;
/** A window leaves out its end, but the last must hold the last flow. */
const INSTANT = 0.001;

/** Plays through the brushed time, or else all of it. */
export function Player({ span }: { span: TimeRange }): ReactElement {
  const { start, end } = useBrushedTime() ?? span;
  const zone = useTimeZone();
  const during = useChoices((now) => now.during);
  const [step, setStep] = useState<number | null>(null);
  const [wantsToPlay, setPlaying] = useState(false);
  const isPlaying = wantsToPlay && step !== null && step < LAST_STEP;

  useEffect(() => {
    const timeAt = (at: number): number => start + ((end + INSTANT - start) * at) / STEPS;
    useChoices.setState({
      during: step === null ? null : { start: timeAt(step), end: timeAt(step + WINDOW_STEPS) },
    });
  }, [step, start, end]);
  useEffect(() => () => useChoices.setState({ during: null }), []);
  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setInterval(
      () => setStep((now) => (now === null ? now : Math.min(LAST_STEP, now + 1))),
      STEP_MS,
    );
    return () => clearInterval(timer);
  }, [isPlaying]);

  function playOrPause(): void {
    if (step === null || step === LAST_STEP) setStep(0);
    setPlaying(!isPlaying);
  }

  const shown = during ? `${describeRange(during, zone)} ${zone}` : 'All times';
  return (
    <div className="row grow">
      <div className="row grow" style={{ gap: 2, maxWidth: 320 }} data-not-in-figure>
        <IconButton
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? 'Pause' : 'Play through time'}
          onClick={playOrPause}
        />
        <IconButton icon={Square} label="Show all times" disabled={!during} onClick={() => setStep(null)} />
        <input
          type="range"
          className="grow"
          aria-label="Time"
          aria-valuetext={shown}
          max={LAST_STEP}
          value={step ?? 0}
          onChange={({ target }) => (setPlaying(false), setStep(target.valueAsNumber))}
        />
        <IconButton
          icon={ListFilter}
          label="Filter to this time"
          disabled={!during}
          onClick={() => (brushTime(during), setStep(null))}
        />
      </div>
      <span className="ellipsis number soft">{shown}</span>
    </div>
  );
}
