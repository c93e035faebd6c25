import type { SensorId, Surprise } from '@shared/methods/payloads';

export interface Remark extends Surprise {
  /** How strongly the part speaks against the message. */
  bits: number;
  /** The part is a credential or names a host, and must stay out of every filter of abnormal content. */
  confidential?: boolean;
  /** Set where the part is the value of one parameter or header, to its name. */
  field?: string;
  /** Set where it is another site's word, not a sensor's. */
  site?: string;
}

export interface Judge<Item> {
  /** Higher is stranger; NaN if the message is too short to judge. */
  score(item: Item): number;
  /** The parts of a message that take it to `threshold` or beyond, strongest first. */
  explain(message: Buffer, threshold: number): Remark[];
}

/** All that calibration, voting and self-update need to know of a content sensor. */
export interface Sensor<Item = unknown, Model = unknown> {
  id: SensorId;
  /** No lower score counts as abnormal, however uniform the training data: for a micro-model of so many messages, and for an alert. */
  leastThreshold: { vote(messages: number): number; alert: number };
  /** The message's features. They do not refer to its bytes, which may be reused. */
  read(message: Buffer): Item;
  /** Visits a hash of each piece of content, for the rate at which new content appears. */
  visitContent(item: Item, visit: (hash: number) => void): void;
  train(items: Item[]): Model;
  /** The model of all that the given ones were trained on. They are left as they are. */
  merge(models: Model[]): Model;
  judge(model: Model): Judge<Item>;
  /** A copy of `model` for saving, without the values that `whole` shows to be arbitrary, such as passwords. */
  redact?(model: Model, whole: Model): Model;
}
