import { formatNumber, formatShare } from '@shared/base/units';
import { runsWhere } from './bloom-filter';
import type { Sensor } from './sensor';

interface ByteShares {
  length: number;
  /** The byte values that occur, and the share of the message that each makes up. */
  values: Uint8Array;
  shares: Float32Array;
}

/** By length class: the number of messages, then the sum of each byte's shares, then the sum of their squares. */
type PaylModel = Map<number, Float64Array>;

interface Profile {
  lengthClasses: number[];
  mean: Float64Array;
  /** 1 / (σ + α) */
  weight: Float64Array;
  /** The distance of a message that had none of the bytes. */
  emptyDistance: number;
}

const SMOOTHING = 0.001;
const [SUMS, SQUARES] = [1, 257];
/** Neighbouring lengths share a profile if their means are this close, or one has too few messages for a deviation. */
const CLOSE_MEANS = 0.25;
const FEWEST_MESSAGES = 10;
const MARKED_BYTE_VALUES = 8;

const lengthClassOf = (length: number): number => Math.round(4 * Math.log2(length));

function addTo(total: Float64Array, part: Float64Array): Float64Array {
  for (let at = 0; at < total.length; at++) total[at] += part[at];
  return total;
}

function momentsOf(model: PaylModel, lengthClass: number): Float64Array {
  const moments = model.get(lengthClass) ?? new Float64Array(SQUARES + 256);
  model.set(lengthClass, moments);
  return moments;
}

function belongTogether(a: Float64Array, b: Float64Array): boolean {
  let distance = 0;
  for (let at = SUMS; at < SQUARES; at++) distance += Math.abs(a[at] / a[0] - b[at] / b[0]);
  return distance < CLOSE_MEANS || Math.min(a[0], b[0]) < FEWEST_MESSAGES;
}

function profilesOf(model: PaylModel): Profile[] {
  const groups: { lengthClasses: number[]; moments: Float64Array }[] = [];
  for (const [lengthClass, moments] of [...model].sort(([a], [b]) => a - b)) {
    const last = groups.at(-1);
    if (last && belongTogether(last.moments, moments)) {
      last.lengthClasses.push(lengthClass);
      addTo(last.moments, moments);
    } else groups.push({ lengthClasses: [lengthClass], moments: moments.slice() });
  }
  return groups.map(({ lengthClasses, moments }) => {
    const mean = moments.slice(SUMS, SQUARES).map((sum) => sum / moments[0]);
    const weight = mean.map(
      (mu, byte) => 1 / (Math.sqrt(Math.max(0, moments[SQUARES + byte] / moments[0] - mu * mu)) + SMOOTHING),
    );
    return {
      lengthClasses,
      mean,
      weight,
      emptyDistance: mean.reduce((sum, mu, byte) => sum + mu * weight[byte], 0),
    };
  });
}

function read(message: Uint8Array): ByteShares {
  const counts = new Uint32Array(256);
  const values: number[] = [];
  for (const byte of message) if (counts[byte]++ === 0) values.push(byte);
  return {
    length: message.length,
    values: new Uint8Array(values),
    shares: new Float32Array(values.map((byte) => counts[byte] / message.length)),
  };
}

/** PAYL: the simplified Mahalanobis distance of a message's byte frequencies from those of messages as long. */
export const paylSensor: Sensor<ByteShares, PaylModel> = {
  id: 'payl',
  leastThreshold: { vote: () => 128, alert: 256 },
  read,
  visitContent: ({ values }, visit) => values.forEach((byte) => visit(byte)),

  train(items) {
    const model: PaylModel = new Map();
    for (const { length, values, shares } of items) {
      const moments = momentsOf(model, lengthClassOf(length));
      moments[0]++;
      values.forEach((byte, at) => {
        moments[SUMS + byte] += shares[at];
        moments[SQUARES + byte] += shares[at] ** 2;
      });
    }
    return model;
  },

  merge(models) {
    const merged: PaylModel = new Map();
    for (const model of models)
      for (const [lengthClass, moments] of model) addTo(momentsOf(merged, lengthClass), moments);
    return merged;
  },

  judge(model) {
    const profiles = profilesOf(model);
    const nearest: Profile[] = [];
    const profileFor = (length: number): Profile => {
      const wanted = lengthClassOf(length);
      const gap = ({ lengthClasses }: Profile): number =>
        Math.min(...lengthClasses.map((own) => Math.abs(own - wanted)));
      return (nearest[wanted] ??= profiles.reduce((best, other) => (gap(other) < gap(best) ? other : best)));
    };
    const score = ({ length, values, shares }: ByteShares): number => {
      if (profiles.length === 0) return NaN;
      const { mean, weight, emptyDistance } = profileFor(length);
      let distance = emptyDistance;
      for (let at = 0; at < values.length; at++) {
        const byte = values[at];
        distance += (Math.abs(shares[at] - mean[byte]) - mean[byte]) * weight[byte];
      }
      return distance;
    };
    return {
      score,
      explain(message, threshold) {
        const item = read(message);
        const distance = score(item);
        if (!(distance >= threshold)) return [];
        const { mean, weight } = profileFor(item.length);
        const surplus = Array.from(item.values, (byte, at) => ({
          byte,
          share: item.shares[at],
          excess: (item.shares[at] - mean[byte]) * weight[byte],
        }))
          .sort((a, b) => b.excess - a.excess)
          .slice(0, MARKED_BYTE_VALUES);
        const [{ byte, share, excess }] = surplus;
        const marked = new Set(
          surplus.filter((other) => other.excess >= excess / 4).map((other) => other.byte),
        );
        const text = `Its mix of bytes lies ${formatNumber(distance)} deviations from that of messages as long: byte 0x${byte.toString(16).padStart(2, '0')} makes up ${formatShare(share)} of it, against ${formatShare(mean[byte])}.`;
        const bits = 6 * Math.log2(distance / threshold);
        return runsWhere(message.length, (at) => marked.has(message[at])).map(([start, end]) => ({
          start,
          end,
          text,
          bits,
        }));
      },
    };
  },
};
