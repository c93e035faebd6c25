import { FORMAT, formatBytes, formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { thinned } from '../../../base/columns/sampling';
import { columnNamed, countLevels, signedLog, type Dataset } from '../../../mining/dataset';
import type { NumberAxis, Space } from '../../../mining/distance/space';
import { knownMedian, pickValues } from '../../../mining/reference';
import { addressText } from '../../../traffic/address-book';
import type { Outline } from '../../../traffic/behaviours/scene';
import { FEATURE, WINDOW_SECONDS } from '../../../traffic/features';
import { SIDE } from '../../../traffic/sides';
import { categoryText } from '../../kit/outliers/phrases';
import { DIRECTION, OUTCOME } from './traits';

export interface Portrait {
  description: string;
  label: string;
  /** What stays the same when the cluster gains or loses a few flows: first coarsely, then finely. */
  identity: [string, string];
}

/** Typical values are taken from so many of a cluster's flows. */
const SAMPLED_FLOWS = 63;
/** A value that this share of a cluster carries names the cluster. Its description then gives the share. */
const MOSTLY = 0.7;
/** A number is "about" its median if this share lies within a factor of two of it. */
const NEARLY_ALL = 0.95;

const SIDE_NOUNS: Record<number, string> = {
  [SIDE.outside]: 'outside host',
  [SIDE.inside]: 'inside host',
  [SIDE.group]: 'group',
};

/** How a number that is high for a cluster is put, and the least that is worth saying. */
const WHEN_HIGH = new Map<string, { least: number; put: (value: number) => string }>([
  [FEATURE.duration, { least: 1, put: (value) => `lasting ${formatDuration(value)}` }],
  [FEATURE.packetSize, { least: 500, put: (value) => `in packets of ${formatBytes(value)}` }],
  [
    FEATURE.targetsByTime,
    { least: 4, put: (value) => `reaching ${plural(value, 'inside host')} in ${WINDOW_SECONDS} s` },
  ],
  [
    FEATURE.toPortByTime,
    { least: 4, put: (value) => `in bursts of ${formatCount(value + 1)} in ${WINDOW_SECONDS} s` },
  ],
]);

/** One of the rows whose code most of them share, or -1. */
function typicalRow(codes: ArrayLike<number>, rows: Uint32Array): number {
  let [candidate, lead] = [rows[0], 0];
  for (const row of rows) {
    if (lead === 0) candidate = row;
    lead += codes[row] === codes[candidate] ? 1 : -1;
  }
  const agreeing = rows.reduce((sum, row) => sum + +(codes[row] === codes[candidate]), 0);
  return agreeing >= MOSTLY * rows.length ? candidate : -1;
}

/** The text as a fact only if it holds for every member, and otherwise with its share. */
function qualified(text: string, members: Uint32Array, holds: (row: number) => boolean): string {
  let count = 0;
  for (let at = 0; at < members.length; at++) count += +holds(members[at]);
  return count < members.length ? `${text} (${formatShare(count / members.length)})` : text;
}

/** The word before a median. */
function closeness({ numeric }: Dataset, name: string, rows: Uint32Array, median: number): string {
  const values = pickValues(columnNamed(numeric, name), rows);
  const near = values.filter(
    (value) => Math.abs(value - median) <= Math.max(Math.abs(value), Math.abs(median)) / 2,
  );
  return near.length >= NEARLY_ALL * rows.length ? 'about' : 'typically';
}

interface Typical {
  axis: NumberAxis;
  value: number;
  /** From the mean of all flows. */
  deviations: number;
}

function medianAt({ numeric }: Dataset, name: string, rows: Uint32Array): number {
  return knownMedian(pickValues(columnNamed(numeric, name), rows));
}

function typicalNumbers(data: Dataset, space: Space, rows: Uint32Array): Typical[] {
  return space.numbers.map((axis) => {
    const value = medianAt(data, axis.name, rows);
    return { axis, value, deviations: (signedLog(value) - axis.mean) / axis.deviation };
  });
}

const magnitudes = (values: number[], perUnit: number): string =>
  values.map((value) => Math.round(perUnit * signedLog(value))).join();

/** Counts the distinct codes of one group of rows after another, without clearing anything in between. */
function distinctCounter(levels: number): (codes: ArrayLike<number>, rows: Uint32Array) => number {
  const seenIn = new Int32Array(levels + 1);
  let turn = 0;
  return (codes, rows) => {
    let count = 0;
    turn++;
    for (let at = 0; at < rows.length; at++) {
      // One up, so that an absent port has a place.
      const code = codes[rows[at]] + 1;
      count += +(seenIn[code] !== turn);
      seenIn[code] = turn;
    }
    return count;
  };
}

type Painter = (
  members: Uint32Array,
  sample: Uint32Array,
  numbers: Typical[],
) => Omit<Portrait, 'identity'> & { identity: string };

function flowPainter({ traffic: { flows, addresses, provides }, sides }: Outline, data: Dataset): Painter {
  const countDistinct = distinctCounter(Math.max(addresses.count, 65536));
  const [directions, outcomes] = [DIRECTION, OUTCOME].map(
    (name) => columnNamed(data.categorical, name).codes,
  );

  const hostsText = (codes: Uint32Array, members: Uint32Array): string => {
    const count = countDistinct(codes, members);
    if (count === 1) return addressText(addresses, codes[members[0]]);
    const side = sides[codes[members[0]]];
    let alike = 0;
    while (alike < members.length && sides[codes[members[alike]]] === side) alike++;
    return plural(count, alike < members.length ? 'host' : SIDE_NOUNS[side]);
  };

  const serviceText = (members: Uint32Array, sample: Uint32Array): [service: string, detail: string] => {
    const [withProto, withPort] = [typicalRow(flows.proto, sample), typicalRow(flows.dport, sample)];
    if (withProto < 0) return ['Mixed', 'several protocols'];
    const name = protocolName(flows.proto[withProto]).toUpperCase();
    const proto = /^\d/.test(name) ? `Protocol ${name}` : name || 'IP';
    const hasProto = (row: number): boolean => flows.proto[row] === flows.proto[withProto];
    if (withPort < 0) {
      const ports = plural(countDistinct(flows.dport, members), 'port');
      return [`${proto}, many ports`, `${qualified(proto, members, hasProto)} to ${ports}`];
    }
    const service = flows.dport[withPort] === ABSENT ? proto : `${proto} ${flows.dport[withPort]}`;
    return [
      service,
      qualified(service, members, (row) => hasProto(row) && flows.dport[row] === flows.dport[withPort]),
    ];
  };

  const failureText = (members: Uint32Array, sample: Uint32Array): string =>
    flows.dstPackets[typicalRow(flows.dstPackets, sample)] === 0
      ? qualified('unanswered', members, (row) => flows.dstPackets[row] === 0)
      : qualified('failed', members, (row) => outcomes[row] === 1);

  return (members, sample, numbers) => {
    const [label, service] = serviceText(members, sample);
    const failed = outcomes[typicalRow(outcomes, sample)] === 1;
    const bytes = medianAt(data, FEATURE.bytes, sample);
    const [highest] = numbers
      .filter(
        ({ axis, value, deviations }) =>
          deviations >= 1 && value >= (WHEN_HIGH.get(axis.name)?.least ?? Infinity),
      )
      .sort((a, b) => b.deviations - a.deviations);
    const parts = [
      plural(members.length, 'flow'),
      provides.addresses && `${hostsText(flows.src, members)} to ${hostsText(flows.dst, members)}`,
      service,
      failed && failureText(members, sample),
      bytes > 0 && `${closeness(data, FEATURE.bytes, sample, bytes)} ${formatBytes(bytes)}`,
      highest && `typically ${WHEN_HIGH.get(highest.axis.name)?.put(highest.value)}`,
    ];
    const hosts = [flows.src, flows.dst].map((codes) =>
      addressText(addresses, codes[typicalRow(codes, sample)] ?? 0),
    );
    return {
      description: parts.filter(Boolean).join(', '),
      label,
      identity: [
        label,
        directions[typicalRow(directions, sample)],
        failed,
        ...hosts,
        magnitudes([bytes], 1),
      ].join(),
    };
  };
}

function tablePainter(scene: Outline, data: Dataset): Painter {
  const counts = data.categorical.map(countLevels);
  return (members, sample, numbers) => {
    const categories = data.categorical
      .flatMap(({ name, codes }, column) => {
        const row = typicalRow(codes, sample);
        return row < 0
          ? []
          : [{ name, codes, row, text: categoryText(scene, name, row), count: counts[column][codes[row]] }];
      })
      .sort((a, b) => a.count - b.count)
      .slice(0, 2);
    const farthest = numbers
      .toSorted((a, b) => Math.abs(b.deviations) - Math.abs(a.deviations))
      .slice(0, 4 - categories.length);
    const named = categories.map(({ name, text }) => `${name} ${text}`);
    const told = categories.map(({ codes, row }, at) =>
      qualified(named[at], members, (member) => codes[member] === codes[row]),
    );
    const measured = farthest.map(
      ({ axis: { name }, value }) =>
        `${name} ${closeness(data, name, sample, value)} ${FORMAT[columnNamed(data.numeric, name).unit ?? 'number'](value)}`,
    );
    return {
      description: [plural(members.length, 'row'), ...told, ...measured].join(', '),
      label: categories.map(({ text }) => text).join(' ') || (farthest[0]?.axis.name ?? ''),
      identity: [...named, ...farthest.map(({ axis }) => axis.name).sort()].join(),
    };
  };
}

/** Makes a function that puts a cluster into words, by what sets it apart. */
export function portraitPainter(
  scene: Outline,
  data: Dataset,
  space: Space,
): (members: Uint32Array) => Portrait {
  const paint = scene.traffic.table ? tablePainter(scene, data) : flowPainter(scene, data);
  return (members) => {
    const sample = thinned(members, SAMPLED_FLOWS);
    const numbers = typicalNumbers(data, space, sample);
    const { identity, ...words } = paint(members, sample, numbers);
    return {
      ...words,
      identity: [
        identity,
        magnitudes(
          numbers.map(({ value }) => value),
          2,
        ),
      ],
    };
  };
}
