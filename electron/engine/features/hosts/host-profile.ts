import type { HostProfile, ServiceRow, Top } from '@shared/api/hosts';
import type { TimeRange } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { heaviest, mapTop } from '../../base/columns/heaviest';
import { isGroupAddress } from '../../network/groups';
import { portOf, protoOf, SERVICE_COUNT, serviceOf } from '../../network/ports';
import { addressText, addressWords } from '../../traffic/address-book';
import { isRefusedOrUnanswered } from '../../traffic/failure';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import type { Analysis } from '../kit/analysis';
import { directoryOf, serverNameTest, Volumes } from './directory';

const ROWS_LISTED = 2000;
const NAMES_LISTED = 12;

/** From the first start to the last end of some flows. */
export function spanOf({ flows, provides }: Traffic, rows: Uint32Array): TimeRange | null {
  let [start, end] = [Infinity, -Infinity];
  for (let at = 0; at < rows.length; at++) {
    start = Math.min(start, flows.start[rows[at]]);
    end = Math.max(end, flows.start[rows[at]] + (flows.duration[rows[at]] || 0));
  }
  return provides.times && rows.length > 0 ? { start, end } : null;
}

/** The services of flows that all have one host on the same side. */
function servicesOf(analysis: Analysis, rows: Uint32Array, asCaller: boolean): Top<ServiceRow> {
  const { traffic, conversations } = analysis.scene;
  const { flows, texts } = traffic;
  const volumes = new Volumes(SERVICE_COUNT, flows, analysis.ranks);
  const [peers, failed, named] = [0, 1, 2].map(() => new Uint32Array(SERVICE_COUNT));
  const isSeen = new Uint8Array(conversations.count);
  for (let at = 0; at < rows.length; at++) {
    const flow = rows[at];
    const service = serviceOf(flows.proto[flow], flows.dport[flow]);
    volumes.add(service, flow, asCaller);
    peers[service] += 1 - isSeen[conversations.of[flow]];
    isSeen[conversations.of[flow]] = 1;
    if (isRefusedOrUnanswered(flows, flow)) failed[service]++;
    named[service] ||= flows.service[flow];
  }
  // Ports that answered come before those that were only tried.
  const weightOf = (service: number): number =>
    (volumes.flows[service] - failed[service]) * 2 ** 26 + failed[service];
  return mapTop(heaviest(SERVICE_COUNT, weightOf, ROWS_LISTED), (service) => {
    const [proto, port] = [protocolName(protoOf(service)), portOf(service)];
    return {
      port: port === ABSENT ? proto || 'unknown' : `${proto}/${port}`,
      service: textAt(texts, named[service]),
      peers: peers[service],
      failed: failed[service],
      filter: allOf(proto && `proto = ${proto}`, port !== ABSENT && `dport = ${port}`),
      ...volumes.of(service),
    };
  });
}

/** A few words from what the host did, as no capture says what a host is. */
function roleOf(offered: Top<ServiceRow>, used: Top<ServiceRow>): string {
  const answered = ({ rows }: Top<ServiceRow>): ServiceRow[] =>
    rows.filter(
      ({ flows, failed, sent, received, port }) =>
        flows > failed && sent > 0 && received > 0 && !port.startsWith('icmp'),
    );
  const few = (rows: ServiceRow[]): string => {
    const names = [...new Set(rows.map(({ service, port }) => service || port))];
    return (
      names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${plural(names.length - 3, 'other')}` : '')
    );
  };
  const [serves, uses] = [answered(offered), answered(used)];
  if (serves.length > 0)
    return `Server of ${few(serves)}${uses.length > 0 ? `; client of ${few(uses)}` : ''}`;
  if (uses.length > 0) return `Client of ${few(uses)}`;
  if (used.total > 0) return `Only sends to ${few(used.rows)}`;
  return offered.total > 0 ? `Only called, on ${few(offered.rows)}` : '';
}

function namesOf({ flows, hostNames, texts }: Traffic, host: number, called: Uint32Array): string[] {
  const names = new Set(
    hostNames.name.filter((_, at) => hostNames.address[at] === host).subarray(0, NAMES_LISTED),
  );
  const namesItsServer = serverNameTest({ flows, texts });
  for (let at = 0; at < called.length && names.size < NAMES_LISTED; at++)
    if (namesItsServer(called[at])) names.add(flows.name[called[at]]);
  return [...names].map((code) => textAt(texts, code));
}

/** `rows` are flows in which the host takes part. */
export function hostProfile(analysis: Analysis, host: number, rows: Uint32Array): HostProfile {
  const { traffic, ranks, listed } = analysis;
  const { flows, addresses, texts } = traffic;
  const { nameOf, peersOf } = directoryOf(analysis.scene);
  const [total, peers, asked] = [1, addresses.count, texts.count].map(
    (size) => new Volumes(size, flows, ranks),
  );
  const takesPart = new Uint8Array(listed.length + 1);
  for (let at = 0; at < rows.length; at++) {
    const flow = rows[at];
    const isCaller = flows.src[flow] === host;
    total.add(0, flow, isCaller);
    peers.add(isCaller ? flows.dst[flow] : flows.src[flow], flow, isCaller);
    if (isCaller && flows.name[flow] !== 0) asked.add(flows.name[flow], flow, true);
    takesPart[ranks[flow]] = 1;
  }
  const busiest = ({ size, flows }: Volumes): Top<number> =>
    heaviest(size, (code) => flows[code], ROWS_LISTED);
  const address = addressText(addresses, host);
  const [called, calling] = [flows.dst, flows.src].map((side) => rows.filter((flow) => side[flow] === host));
  const [offered, used] = [servicesOf(analysis, called, false), servicesOf(analysis, calling, true)];
  const peerList = mapTop(busiest(peers), (peer) => ({
    address: addressText(addresses, peer),
    name: textAt(texts, nameOf[peer]),
    others: peersOf[peer] - 1,
    ...peers.of(peer),
  }));
  const isGroup = isGroupAddress(addressWords(addresses, host)) && used.total === 0 && total.of(0).sent === 0;
  return {
    ...total.of(0),
    address,
    name: textAt(texts, nameOf[host]),
    isInside: analysis.scene.inside[host] === 1,
    peers: peerList.total,
    role: isGroup ? 'Multicast or broadcast address' : roleOf(offered, used),
    names: namesOf(traffic, host, called),
    hardware: traffic.claims
      .filter((claim) => claim.address === host)
      .slice(0, NAMES_LISTED)
      .map(({ mac }) => mac),
    span: spanOf(traffic, rows),
    peerList,
    offered,
    used,
    asked: mapTop(busiest(asked), (name) => ({ name: textAt(texts, name), ...asked.of(name) })),
    findings: listed
      .filter(({ finding }, at) => takesPart[at + 1] || (finding.flows === 0 && finding.subject === address))
      .map(({ finding }) => finding.key),
  };
}
