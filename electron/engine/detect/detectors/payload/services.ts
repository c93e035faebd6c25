import type { Unjudged } from '@shared/methods/payloads';
import { protocolName, TCP, UDP } from '@shared/network/protocols';
import { selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { DNS, portOf, protoOf, serviceOf } from '../../../network/ports';
import { findAddress } from '../../../traffic/address-book';
import type { Outline } from '../../../traffic/behaviours/scene';
import { hasFailed } from '../../../traffic/flow-table';
import { findText } from '../../../traffic/text-dictionary';
import { address, serviceWords } from '../../kit/words';

/** One port of one server. */
export interface Service {
  /** The same in any capture. */
  key: string;
  name: string;
  filter: string;
  server: number;
  flows: Rows;
}

const UNJUDGED = {
  encrypted: 'their content is encrypted or compressed',
  scarce: 'their service has too few messages to learn from',
  surplus: 'only the hundred busiest services are learned',
  cut: 'the snap length cut their content short',
  outside: 'their server is outside the home networks',
  lookups: 'they are name lookups, whose content follows what users browse',
};
export type UnjudgedCounts = Record<keyof typeof UNJUDGED, number>;

/** Most flows first. */
export function listUnjudged(counts: UnjudgedCounts): Unjudged[] {
  return (Object.keys(UNJUDGED) as (keyof UnjudgedCounts)[])
    .map((cause) => ({ reason: UNJUDGED[cause], flows: counts[cause] }))
    .filter(({ flows }) => flows > 0)
    .sort((a, b) => b.flows - a.flows);
}

const ENCRYPTED_SERVICES = ['tls', 'dtls', 'quic', 'ssh'];

/**
 * The services whose content is worth reading, busiest first, found without reading any. One with fewer than
 * `leastPackets` from its clients is left out, unless the baseline knows it.
 */
export function findServices(
  scene: Outline,
  options: { outsideServers: boolean; leastPackets: number; knownKeys: Set<string> },
): { services: Service[]; unjudged: UnjudgedCounts } {
  const { flows, texts } = scene.traffic;
  const encrypted = ENCRYPTED_SERVICES.map((name) => findText(texts, name));
  const unjudged: UnjudgedCounts = { encrypted: 0, scarce: 0, surplus: 0, cut: 0, outside: 0, lookups: 0 };
  const portAt = (flow: number): number => serviceOf(flows.proto[flow], flows.dport[flow]);
  const causeOf = (flow: number): keyof UnjudgedCounts | undefined => {
    if (encrypted.includes(flows.service[flow])) return 'encrypted';
    if (!scene.inside[flows.src[flow]]) return undefined;
    if (DNS.has(portAt(flow))) return 'lookups';
    return scene.inside[flows.dst[flow]] || options.outsideServers ? undefined : 'outside';
  };
  const readable = selectRows(flows.count, (flow) => {
    const proto = flows.proto[flow];
    if (
      (proto !== TCP && proto !== UDP) ||
      (proto === TCP && hasFailed(flows, flow) && flows.srcPackets[flow] < 3)
    )
      return false;
    const cause = causeOf(flow);
    if (cause) unjudged[cause]++;
    return !cause;
  });

  // A scan makes millions of services of one flow each: they are counted, and no more.
  const sizeable = new Uint32Array(scene.traffic.addresses.count);
  for (const flow of readable) sizeable[flows.dst[flow]] += flows.srcPackets[flow];
  const knownServers = new Set(
    [...options.knownKeys].map((key) => findAddress(scene.traffic.addresses, key.split(' ')[0])),
  );
  const candidates = readable.filter(
    (flow) => sizeable[flows.dst[flow]] >= options.leastPackets || knownServers.has(flows.dst[flow]),
  );

  const services: Service[] = [];
  unjudged.scarce = readable.length;
  for (const own of splitRows(candidates, 1, flows.dst, portAt)) {
    const [server, port] = [flows.dst[own[0]], portAt(own[0])];
    const enough = sum(own, flows.srcPackets) >= options.leastPackets;
    if (!enough && !knownServers.has(server)) continue;
    const [host, proto] = [address(scene, server), protocolName(protoOf(port))];
    const key = `${host} ${proto} ${portOf(port)}`;
    if (!enough && !options.knownKeys.has(key)) continue;
    unjudged.scarce -= own.length;
    const filter = `dst = ${host} and proto = ${proto} and dport = ${portOf(port)}`;
    services.push({ key, name: `${host} ${serviceWords(port)}`, filter, server, flows: own });
  }
  return { services: services.sort((a, b) => b.flows.length - a.flows.length), unjudged };
}
