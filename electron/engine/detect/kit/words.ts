import { formatCount, formatDuration, plural } from '@shared/base/units';
import { allOf, oneOf, quote } from '@shared/filter/write';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { tallyValues, topRow, uniqueRows, type Rows } from '../../base/columns/rows';
import { portOf, protoOf, serviceOf } from '../../network/ports';
import { addressText } from '../../traffic/address-book';
import { WAY } from '../../traffic/behaviours/parties';
import type { Outline, Scene } from '../../traffic/behaviours/scene';
import type { BehaviourId, FlowId } from '../../traffic/ids';
import { textAt } from '../../traffic/text-dictionary';

/** A filter lists at most this many values; beyond that it leaves the field open. */
const MOST_LISTED = 24;
/** A sentence names at most this many. */
const MOST_NAMED = 4;

/** All of a few, or else some and a count of the rest, which is never "1 more". */
const namedOf = (count: number): number => (count > MOST_NAMED ? MOST_NAMED - 1 : count);

export const address = (scene: Outline, code: number): string => addressText(scene.traffic.addresses, code);

/** "a, b and c" */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

function protocolWords(proto: number): string {
  const name = protocolName(proto);
  if (name === '') return 'an unnamed protocol';
  return name === String(proto) ? `IP protocol ${name}` : name.toUpperCase().replace('P6', 'Pv6');
}

/** "TCP port 50", "ICMP" */
export function serviceWords(service: number): string {
  const port = portOf(service);
  return protocolWords(protoOf(service)) + (port === ABSENT ? '' : ` port ${port}`);
}

/** One side of some behaviours. */
interface Side {
  count: number;
  /** The one there is, or "12 hosts". */
  words: string;
  /** The commonest few by name, and how many more there are. */
  examples: string;
  first: string;
  /** Empty if there are too many to list. */
  filter: string;
}

function sideOf(count: number, names: string[], noun: string, filter: string): Side {
  const examples =
    count > MOST_NAMED
      ? [...names.slice(0, namedOf(count)), `${formatCount(count - namedOf(count))} more`]
      : names;
  return {
    count,
    words: count === 1 ? names[0] : plural(count, noun),
    examples: listed(examples),
    first: names[0],
    filter: count > MOST_LISTED ? '' : filter,
  };
}

/** The name of a behaviour's party, or else its address. */
export function partyOf(scene: Scene, behaviour: BehaviourId): string {
  const { party, dst } = scene.census;
  return party[behaviour] === 0
    ? address(scene, dst[behaviour])
    : textAt(scene.parties.names, party[behaviour]);
}

/** By name where all of them have one. */
function targetsOf(scene: Scene, chosen: Rows): Side {
  const { party } = scene.census;
  if (chosen.some((behaviour) => party[behaviour] === 0)) return hostsOf(scene, chosen, 'dst');
  const { distinct, commonest } = tallyValues(chosen, party, MOST_LISTED);
  const names = commonest.map((code) => textAt(scene.parties.names, code));
  return sideOf(distinct, names, 'name', oneOf('party', names.map(quote)));
}

/** ", through the proxy 10.0.0.8", ", at 3 addresses", or nothing where the party is an address. */
export function wayWords(scene: Scene, flows: Rows): string {
  const way = scene.parties.way[flows[0]];
  if (way === WAY.address) return '';
  const { distinct, commonest } = tallyValues(flows, scene.traffic.flows.dst, 1);
  const where = distinct === 1 ? address(scene, commonest[0]) : plural(distinct, 'address', 'addresses');
  return way === WAY.proxy
    ? `, through the proxy ${where}`
    : way === WAY.resolver
      ? `, asked of ${where}`
      : `, at ${where}`;
}

function hostsOf(scene: Scene, chosen: Rows, field: 'src' | 'dst'): Side {
  const { distinct, commonest } = tallyValues(chosen, scene.census[field], MOST_LISTED);
  const names = commonest.map((code) => address(scene, code));
  return sideOf(distinct, names, 'host', oneOf(field, names));
}

/** "TCP ports 23, 445, ICMP and 20 more" */
function serviceExamples(services: number[], count: number): string {
  const protos = [...new Set(services.map(protoOf))];
  const more = count > services.length ? [`${formatCount(count - services.length)} more`] : [];
  const parts = protos.flatMap((proto) => {
    const own = services.filter((service) => protoOf(service) === proto);
    if (own.length === 1) return serviceWords(own[0]);
    return own.map((service, at) => `${at === 0 ? `${protocolWords(proto)} ports ` : ''}${portOf(service)}`);
  });
  return listed([...parts, ...more]);
}

function servicesOf(scene: Scene, chosen: Rows): Side {
  const { distinct, commonest } = tallyValues(chosen, scene.census.service, MOST_LISTED);
  const protos = [...new Set(commonest.map(protoOf))];
  const ports = [...new Set(commonest.map(portOf))];
  const filter = allOf(
    protos.includes(ABSENT) ? '' : oneOf('proto', protos.map(protocolName)),
    ports.includes(ABSENT) ? '' : oneOf('dport', ports),
  );
  const side = sideOf(distinct, commonest.map(serviceWords), 'port', filter);
  const examples = serviceExamples(commonest.slice(0, namedOf(distinct)), distinct);
  return { ...side, examples, words: distinct <= MOST_NAMED ? examples : side.words };
}

interface Ends {
  from: Side;
  to: Side;
  on: Side;
  /** Matches these behaviours. */
  filter: string;
}

export function behavioursOf({ behaviours }: Scene, flows: Rows): Rows {
  return uniqueRows(flows.map((flow) => behaviours.of[flow]));
}

export function endsOf(scene: Scene, behaviours: Rows): Ends {
  const from = hostsOf(scene, behaviours, 'src');
  const to = targetsOf(scene, behaviours);
  const on = servicesOf(scene, behaviours);
  return { from, to, on, filter: allOf(from.filter, to.filter, on.filter) };
}

/** The verb as it goes with one or several hosts: "calls", "call". */
export const verb = ({ count }: Side, stem: string): string => (count === 1 ? `${stem}s` : stem);

/** Seconds from the start of the first flow to the end of the last. */
export function lifetime({ traffic }: Outline, flows: Rows): number {
  const { start, duration } = traffic.flows;
  const last = topRow(flows, (flow) => start[flow] + duration[flow]);
  return start[last] + duration[last] - start[flows[0]];
}

/** " over 24 h", or nothing where the input has no times. */
export function over(scene: Outline, flows: Rows): string {
  const seconds = lifetime(scene, flows);
  return seconds >= 0.001 ? ` over ${formatDuration(seconds)}` : '';
}

/** Whichever detector leads a finding about this behaviour, the finding has the same key. */
export function behaviourIdentity(scene: Scene, behaviour: BehaviourId): string {
  const { src, service } = scene.census;
  return `${address(scene, src[behaviour])} > ${partyOf(scene, behaviour)} ${serviceWords(service[behaviour])}`;
}

/** The same by address, as baselines of version 1 know a behaviour. */
export function conversationIdentity(scene: Scene, flow: FlowId): string {
  const { src, dst, proto, dport } = scene.traffic.flows;
  return `${address(scene, src[flow])} > ${address(scene, dst[flow])} ${serviceWords(serviceOf(proto[flow], dport[flow]))}`;
}
