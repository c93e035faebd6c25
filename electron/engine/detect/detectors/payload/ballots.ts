import { group } from 'd3';
import { sumOf } from '@shared/base/statistics';
import { VOTE_BINS, type Slice, type VoteReport } from '@shared/methods/payloads';
import { WINDOW } from './calibration';
import type { Sanitized } from './sanitize';
import type { Sensor } from './sensors/sensor';

/** How the latest slices of a baseline were voted on. It keeps no messages, so this is what lets V move afterwards. */
export interface Ballots<Model = unknown> {
  /** Per slice in the window, the model of what is kept at any V. */
  undisputed: Model[];
  /** The other messages, by the least V that keeps them, with how many lie in each slice. */
  disputed: { share: number; model: Model; perSlice: number[] }[];
  /** Per slice, how many are thrown out at any V. */
  refused: number[];
}

export function keepBallots<Item, Model>(
  sensor: Sensor<Item, Model>,
  items: Item[],
  slices: Slice[],
  { shares, rulings, models }: Sanitized<Model>,
): Ballots<Model> {
  const inSlices = slices.map(({ first, count }) => Array.from({ length: count }, (_, at) => first + at));
  const train = (messages: number[]): Model => sensor.train(messages.map((message) => items[message]));
  const isSettled = (message: number): boolean => rulings[message] ?? shares[message] === 0;
  const isDisputed = (message: number): boolean =>
    rulings[message] === undefined && shares[message] > 0 && shares[message] < 1;
  const stepOf = (message: number): number => Math.ceil(shares[message] * VOTE_BINS - 1e-4) / VOTE_BINS;

  const window = inSlices.slice(-WINDOW);
  const steps = group(inSlices.flat().filter(isDisputed), stepOf);
  return {
    undisputed: window.map((messages, at) =>
      messages.every(isSettled)
        ? models[models.length - window.length + at].voter
        : train(messages.filter(isSettled)),
    ),
    disputed: [...steps].map(([share, messages]) => ({
      share,
      model: train(messages.filter((message) => message >= window[0][0])),
      perSlice: slices.map(
        ({ first, count }) =>
          messages.filter((message) => message >= first && message < first + count).length,
      ),
    })),
    refused: inSlices.map((messages) => messages.filter((at) => !isSettled(at) && !isDisputed(at)).length),
  };
}

export function mapBallots<Model>(
  { undisputed, disputed, refused }: Ballots<Model>,
  change: (model: Model) => Model,
): Ballots<Model> {
  return {
    undisputed: undisputed.map(change),
    disputed: disputed.map((step) => ({ ...step, model: change(step.model) })),
    refused,
  };
}

/** The parts of a window's sanitized model at another V. Slices of earlier updates stay as they were cleaned. */
export function partsAt<Model>(clean: Model[], { undisputed, disputed }: Ballots<Model>, v: number): Model[] {
  const accepted = disputed.filter(({ share }) => share <= v + 1e-6).map(({ model }) => model);
  return [...clean.slice(0, -undisputed.length), ...undisputed, ...accepted];
}

export function votesAt(votes: VoteReport, { disputed, refused }: Ballots, v?: number): VoteReport {
  if (v === undefined) return votes;
  const out = disputed.filter(({ share }) => share > v + 1e-6);
  const thrownOut = refused.map((count, slice) => count + sumOf(out, ({ perSlice }) => perSlice[slice]));
  return { ...votes, threshold: v, thrownOut };
}
