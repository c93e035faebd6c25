import { FORMAT, formatCount, formatDuration, plural } from '@shared/base/units';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { columnNamed, keyOfLevel } from '../../../mining/dataset';
import type { Reference } from '../../../mining/reference';
import { addressText } from '../../../traffic/address-book';
import type { Outline } from '../../../traffic/behaviours/scene';
import { FEATURE, hasEphemeralSource, WINDOW_FLOWS, WINDOW_SECONDS } from '../../../traffic/features';

const LATELY = `in the last ${formatDuration(WINDOW_SECONDS)}`;
const BEFORE = `in its last ${WINDOW_FLOWS} flows`;
const hosts = (count: number): string => plural(count, 'inside host');
const flows = (count: number): string => plural(count, 'flow');

const NUMBER_PHRASES = new Map<string, (value: number) => string>([
  [FEATURE.duration, (value) => `it lasted ${formatDuration(value)}`],
  [FEATURE.packetSize, (value) => `its packets averaged ${FORMAT.bytes(value)}`],
  [FEATURE.bytes, (value) => `it carried ${FORMAT.bytes(value)}`],
  [FEATURE.targetsByTime, (value) => `its source had called ${hosts(value)} ${LATELY}`],
  [FEATURE.targetsByFlows, (value) => `its source had called ${hosts(value)} ${BEFORE}`],
  [FEATURE.toPortByTime, (value) => `its source had sent ${flows(value)} to this port ${LATELY}`],
  [FEATURE.toPortByFlows, (value) => `its source had used this port ${plural(value, 'time')} ${BEFORE}`],
  [FEATURE.callersByTime, (value) => `its destination had been called by ${hosts(value)} ${LATELY}`],
  [FEATURE.callersByFlows, (value) => `its destination had been called by ${hosts(value)} ${BEFORE}`],
  [
    FEATURE.fromPortByTime,
    (value) => `its destination had seen ${flows(value)} from this source port ${LATELY}`,
  ],
  [
    FEATURE.fromPortByFlows,
    (value) => `its destination had seen this source port ${plural(value, 'time')} ${BEFORE}`,
  ],
]);

/** The value of a categorical feature, as people write it. */
export function categoryText({ traffic, features }: Outline, name: string, flow: number): string {
  const { codes, labels } = columnNamed(features.categorical, name);
  if (labels || traffic.table) return labels?.[codes[flow]] ?? String(codes[flow]);
  if (name === FEATURE.src || name === FEATURE.dst) return addressText(traffic.addresses, codes[flow]);
  if (name === FEATURE.proto) return protocolName(traffic.flows.proto[flow]).toUpperCase() || 'none';
  if (name === FEATURE.sport && hasEphemeralSource(traffic.flows, flow)) return 'ephemeral';
  const port = traffic.flows[name === FEATURE.sport ? 'sport' : 'dport'][flow];
  return port === ABSENT ? 'none' : String(port);
}

function categoryPhrase(
  scene: Outline,
  { reference, fromBaseline }: Compared,
  name: string,
  flow: number,
): string {
  const column = columnNamed(scene.features.categorical, name);
  const { keys, counts } = columnNamed(reference.categorical, name);
  const count = counts[keys.indexOf(keyOfLevel(column, column.codes[flow]))];
  const value = `${scene.traffic.table ? `its ${name}` : name.toLowerCase()} ${categoryText(scene, name, flow)}`;
  const among = `${formatCount(reference.population)} ${fromBaseline ? 'baseline ' : ''}flows`;
  return count
    ? `${value} occurs in ${formatCount(count)} of ${among}`
    : `${value} is all but absent from ${among}`;
}

function numberPhrase(
  { features, traffic }: Outline,
  { name, usual }: Cause,
  flow: number,
  others: string,
): string {
  const { values, unit = 'number' } = columnNamed(features.numeric, name);
  if (!Number.isFinite(values[flow])) return `its ${name} is missing`;
  const own =
    (!traffic.table && NUMBER_PHRASES.get(name)?.(values[flow])) ||
    `its ${name} is ${FORMAT[unit](values[flow])}`;
  return `${own} (${others}: ${FORMAT[unit](usual ?? 0)})`;
}

/** What the flows were judged against. */
export interface Compared {
  reference: Reference;
  fromBaseline: boolean;
}

export interface Cause {
  /** Of the feature. */
  name: string;
  strength: number;
  /** For a number, its value in the flows that this one was compared with. */
  usual?: number;
}

/** One sentence on the two or three features that set a flow apart most. */
export function explainCauses(
  scene: Outline,
  compared: Compared,
  causes: Cause[],
  flow: number,
  others: string,
): string {
  const strongest = causes.toSorted((a, b) => b.strength - a.strength).slice(0, 3);
  const phrases = strongest
    .filter(({ strength }) => strength > 0 && strength >= strongest[0].strength / 2)
    .map((cause) =>
      cause.usual === undefined
        ? categoryPhrase(scene, compared, cause.name, flow)
        : numberPhrase(scene, cause, flow, others),
    );
  if (phrases.length === 0) return 'No single feature sets it apart.';
  const sentence = new Intl.ListFormat('en-US').format(phrases);
  return `${sentence[0].toUpperCase()}${sentence.slice(1)}.`;
}
