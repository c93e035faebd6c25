import { quantile } from '@shared/base/statistics';
import type { Slice, Voting } from '@shared/methods/payloads';
import { WINDOW } from './calibration';
import type { Judge, Sensor } from './sensors/sensor';
import {
  automaticVoteThreshold,
  castBallots,
  countBallots,
  countRefused,
  isAccepted,
  separatingThreshold,
  windowAt,
  type VoteShares,
} from './voting';

/** What one slice of traffic leaves behind. */
export interface MicroModel<Model = unknown> {
  messages: number;
  /** How many of them were new to most other models, also to its neighbours. */
  refused: number;
  /** Trained on the whole slice: this one votes. */
  voter: Model;
  /** From this score on, it votes against a message. */
  threshold: number;
  /** Trained on what the vote accepted. Those of a window, merged, are the sanitized model. */
  clean: Model;
}

interface SanitizeOptions<Model> {
  /** The window so far, oldest first. */
  earlier: MicroModel<Model>[];
  voting: Voting;
  /** V; automatic if missing. */
  threshold?: number;
  /** Overrules the vote: true keeps a message, false throws it out. */
  ruling(message: number, share: number): boolean | undefined;
}

export interface Sanitized<Model = unknown> {
  /** The earlier ones, then one per slice. */
  models: MicroModel<Model>[];
  /** Per slice: it holds an attack, and its model lost its vote. */
  polluted: boolean[];
  shares: VoteShares;
  /** Per message, 1 if it trained the sanitized model. */
  kept: Uint8Array;
  /** Per message, what overruled the vote, if anything did. */
  rulings: (boolean | undefined)[];
  /** The V that maximises p(V) − V, and the one that is used unless the analyst sets another. */
  separating: number;
  automatic: number;
  /** The sanitized model's score from which a message is an alert. */
  alertThreshold: number;
}

const VOTER_QUANTILE = 0.95;
const ALERT_QUANTILE = 0.999;
const FOLDS = 5;
/** Lifts a threshold just clear of the score that set it, since scores tie. */
const MARGIN = 1.02;

/** A quantile of the scores that are known, or 0. */
const scoreAt = (scores: number[], share: number): number =>
  quantile(new Float64Array(scores.filter((score) => !Number.isNaN(score))), share) ?? 0;

const partOf = <Item>(items: Item[], { first, count }: Slice): Item[] => items.slice(first, first + count);

function trainMicroModels<Item, Model>(
  sensor: Sensor<Item, Model>,
  items: Item[],
  slices: Slice[],
  earlier: MicroModel<Model>[],
): MicroModel<Model>[] {
  const voters = slices.map((slice) => sensor.train(partOf(items, slice)));
  // Each model is tried on the next slice; the median serves them all, since some of those slices hold attacks.
  const trials = voters.slice(0, -1).map((voter, at) => {
    const judge = sensor.judge(voter);
    return (
      MARGIN *
      scoreAt(
        partOf(items, slices[at + 1]).map((item) => judge.score(item)),
        VOTER_QUANTILE,
      )
    );
  });
  const typical = scoreAt(trials.concat(earlier.map((model) => model.threshold)), 0.5);
  return voters.map((voter, at) => ({
    messages: slices[at].count,
    refused: 0,
    voter,
    threshold: Math.max(sensor.leastThreshold.vote(slices[at].count), typical),
    clean: voter,
  }));
}

/** A slice with far more refused content than most in its window holds an attack, and would vote for the next one. */
function findPolluted(models: MicroModel[]): boolean[] {
  return models.map(({ messages, refused }, at) => {
    const usual =
      messages *
      scoreAt(
        windowAt(models, at).map((other) => other.refused / other.messages),
        0.5,
      );
    return refused > 2 * usual + 4 * Math.sqrt(usual + 1);
  });
}

export function sanitizedJudge<Item, Model>(
  sensor: Sensor<Item, Model>,
  window: MicroModel<Model>[],
): Judge<Item> {
  return sensor.judge(sensor.merge(window.map(({ clean }) => clean)));
}

/** A high quantile of the scores that accepted messages get from a sanitized model that lacks their slices. */
function alertThreshold<Item, Model>(
  sensor: Sensor<Item, Model>,
  models: MicroModel<Model>[],
  keptItems: Item[][],
): number {
  const window = models.slice(-WINDOW);
  const scores: number[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const judge = sanitizedJudge(
      sensor,
      window.filter((_, at) => at % FOLDS !== fold),
    );
    for (let at = fold; at < window.length; at += FOLDS)
      for (const item of keptItems[keptItems.length - window.length + at] ?? [])
        scores.push(judge.score(item));
  }
  return Math.max(sensor.leastThreshold.alert, MARGIN * scoreAt(scores, ALERT_QUANTILE));
}

/** Trains a micro-model on each slice, and lets the models of its window vote on it (introspection). */
export function sanitize<Item, Model>(
  sensor: Sensor<Item, Model>,
  items: Item[],
  slices: Slice[],
  options: SanitizeOptions<Model>,
): Sanitized<Model> {
  const { earlier } = options;
  const fresh = trainMicroModels(sensor, items, slices, earlier);
  const models = earlier.concat(fresh);
  const ballots = castBallots(
    items,
    slices,
    models.map(({ voter, threshold }) => ({ judge: sensor.judge(voter), threshold })),
  );
  const weights = models.map(({ messages }) => (options.voting === 'weighted' ? messages : 1));

  const firstCount = countBallots(ballots, slices, weights);
  slices.forEach(
    (slice, at) => (fresh[at].refused = countRefused(ballots, firstCount, slice, earlier.length + at)),
  );
  const polluted = findPolluted(models);
  const shares = countBallots(
    ballots,
    slices,
    weights.map((weight, at) => (polluted[at] ? 0 : weight)),
  );

  // Small models overlook much. In a polluted slice, what would alert the union of the others counts as refused by all.
  slices.forEach(({ first, count }, at) => {
    const own = earlier.length + at;
    if (!polluted[own]) return;
    const distrusted = windowAt(polluted, own);
    const trusted = windowAt(models, own).filter((_, seat) => !distrusted[seat]);
    const union = sensor.judge(sensor.merge(trusted.map(({ voter }) => voter)));
    const threshold = Math.max(models[own].threshold, sensor.leastThreshold.alert);
    for (let message = first; message < first + count; message++)
      if (union.score(items[message]) >= threshold) shares[message] = 1;
  });

  const separating = separatingThreshold(shares);
  const automatic = automaticVoteThreshold(shares);
  const rulings = Array.from(shares, (share, message) => options.ruling(message, share));
  const kept = Uint8Array.from(shares, (share, message) =>
    Number(rulings[message] ?? isAccepted(share, options.threshold ?? automatic)),
  );
  const keptItems = slices.map((slice) => partOf(items, slice).filter((_, at) => kept[slice.first + at]));
  keptItems.forEach((own, at) => {
    if (own.length < slices[at].count) fresh[at].clean = sensor.train(own);
  });
  return {
    models,
    polluted: polluted.slice(earlier.length),
    shares,
    kept,
    rulings,
    separating,
    automatic,
    alertThreshold: alertThreshold(sensor, models, keptItems),
  };
}
