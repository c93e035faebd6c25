import type { PayloadParameters } from '@shared/methods/payloads';
import type { FlowTable } from '../../../traffic/flow-table';
import { partsAt, votesAt } from './ballots';
import type { Panel, Seat } from './panel';
import {
  LEAST_FOR_UPDATE,
  LEAST_MESSAGES,
  sensorsFor,
  trainService,
  type ServiceModel,
  type Subject,
  type Trained,
} from './training';
import { windowAt, windowStart } from './voting';

const KEPT_PANELS = 4;

/** A stretch of time that one window of micro-models judges. It lasts until the next one's `start`. */
interface Period {
  start: number;
  seats: Seat[];
}

interface Judging extends Pick<Trained, 'sensors' | 'training'> {
  periods: Period[];
  /** What the sensors read from the sample, if the capture was trained on. */
  items?: Trained['items'];
  /** How the sample was voted on, if `training` tells of that vote. */
  results?: Trained['results'];
}

function periodsOf({ results, training }: Trained): Period[] {
  const { slices } = training.calibration;
  const earlier = results[0].models.length - slices.length;
  return slices.flatMap(({ start }, at) => {
    if (at > 0 && windowStart(earlier + at) === 0) return [];
    const seats = results.map(({ models, alertThreshold }, sensor) => ({
      sensor,
      parts: windowAt(models, earlier + at).map(({ clean }) => clean),
      alertThreshold,
    }));
    return [{ start: at === 0 ? -Infinity : start, seats }];
  });
}

/** A baseline's models as they stand, cleaned anew if the analyst has moved V. */
function standing(
  { sensors, training }: ServiceModel,
  v: number | undefined,
): { seats: Seat[]; training: Trained['training'] } {
  const seats = sensors.map(({ window, ballots, alertThreshold }, sensor) => {
    const clean = window.map((model) => model.clean);
    return { sensor, parts: ballots && v !== undefined ? partsAt(clean, ballots, v) : clean, alertThreshold };
  });
  const votes = training.votes.map((report, at) => {
    const { ballots } = sensors[at];
    return ballots ? votesAt(report, ballots, v) : { ...report, fixed: true };
  });
  return { seats, training: { ...training, votes } };
}

/** The models that judge a service: those that the capture trains, a baseline's, or both. */
export function modelsFor(subject: Subject, flows: FlowTable, parameters: PayloadParameters): Judging {
  const { earlier, http, sample, service } = subject;
  // The analyst's verdicts apply afterwards, so that a cleared alert can still be shown and taken back.
  const unbiased = { ...parameters, cleared: [] };
  if (!earlier || (parameters.selfUpdate && sample.length >= LEAST_FOR_UPDATE)) {
    const trained = trainService(subject, flows, unbiased);
    return { ...trained, periods: periodsOf(trained) };
  }
  const { seats, training } = standing(earlier, parameters.votingThresholds[service.key]);
  if (sample.length < LEAST_MESSAGES)
    return {
      sensors: sensorsFor(http, earlier.filterBytes),
      training,
      periods: [{ start: -Infinity, seats }],
    };

  // A small baseline cannot be much surprised. So that it never finds less than none would, a second model
  // holds what it and the capture have taught together.
  const own = trainService({ ...subject, earlier: undefined }, flows, unbiased, earlier.filterBytes);
  const periods = periodsOf(own).map((period) => ({
    start: period.start,
    seats: [
      ...seats,
      ...period.seats.map((seat) => ({ ...seat, parts: [...seats[seat.sensor].parts, ...seat.parts] })),
    ],
  }));
  return { sensors: own.sensors, training, periods, items: own.items };
}

/** Keeps the panels of the latest periods asked for: messages come nearly in order of time. */
export function panelFinder(periods: Period[], make: (seats: Seat[]) => Panel): (time: number) => Panel {
  const panels = new Map<Period, Panel>();
  return (time) => {
    const period = periods.findLast(({ start }) => start <= time) ?? periods[0];
    const panel = panels.get(period) ?? make(period.seats);
    if (panels.size > KEPT_PANELS) panels.clear();
    panels.set(period, panel);
    return panel;
  };
}
