import type { HostTableRows, PeerRow, ServiceRow } from '@shared/api/hosts';
import { allOf } from '@shared/filter/write';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { portOf, protoOf, SERVICE_COUNT, serviceOf } from '../../network/ports';
import { FAILED } from '../../traffic/behaviours/attempts';
import { resultsOf } from '../../traffic/fields/results';
import { textAt } from '../../traffic/text-dictionary';
import type { Analysis } from '../kit/analysis';
import type { Listing } from '../kit/listing';
import { directoryOf, Volumes, type HostColumns } from './directory';

export type HostTables = { [Name in keyof HostTableRows]: Listing<HostTableRows[Name]> };

/** The services of flows that all have one host on the same side. */
function servicesOf({ scene, ranks }: Analysis, rows: Uint32Array, asCaller: boolean): Listing<ServiceRow> {
  const { traffic, conversations } = scene;
  const { flows, texts } = traffic;
  const volumes = new Volumes(SERVICE_COUNT, flows, ranks);
  const [peers, failed, named] = [0, 1, 2].map(() => new Uint32Array(SERVICE_COUNT));
  const results = resultsOf(scene);
  const isSeen = new Uint8Array(conversations.count);
  for (let at = 0; at < rows.length; at++) {
    const flow = rows[at];
    const service = serviceOf(flows.proto[flow], flows.dport[flow]);
    volumes.add(service, flow, asCaller);
    peers[service] += 1 - isSeen[conversations.of[flow]];
    isSeen[conversations.of[flow]] = 1;
    if (results[flow] === FAILED) failed[service]++;
    named[service] ||= flows.service[flow];
  }
  const nameOf = (service: number): string => textAt(texts, named[service]);
  const portText = (service: number): string => {
    const [proto, port] = [protocolName(protoOf(service)), portOf(service)];
    return port === ABSENT ? proto || 'unknown' : `${proto}/${port}`;
  };
  return {
    size: SERVICE_COUNT,
    // Ports that answered come before those that were only tried.
    weight: (service) => (volumes.flows[service] - failed[service]) * 2 ** 26 + failed[service],
    row(service) {
      const [proto, port] = [protocolName(protoOf(service)), portOf(service)];
      return {
        port: portText(service),
        service: nameOf(service),
        peers: peers[service],
        failed: failed[service],
        filter: allOf(proto && `proto = ${proto}`, port !== ABSENT && `dport = ${port}`),
        ...volumes.of(service),
      };
    },
    numbers: {
      ...volumes.columns,
      peers: (service) => peers[service],
      failed: (service) => failed[service] / volumes.flows[service],
    },
    texts: { port: portText, service: nameOf },
  };
}

/** `rows` are the flows in which the host takes part. */
export function hostTables(
  analysis: Analysis,
  hosts: HostColumns,
  host: number,
  rows: Uint32Array,
): HostTables {
  const { flows, addresses, texts } = analysis.traffic;
  const { peersOf } = directoryOf(analysis.scene);
  const [peers, asked] = [addresses.count, texts.count].map(
    (size) => new Volumes(size, flows, analysis.ranks),
  );
  for (let at = 0; at < rows.length; at++) {
    const flow = rows[at];
    const isCaller = flows.src[flow] === host;
    peers.add(isCaller ? flows.dst[flow] : flows.src[flow], flow, isCaller);
    if (isCaller && flows.name[flow] !== 0) asked.add(flows.name[flow], flow, true);
  }
  const [called, calling] = [flows.dst, flows.src].map((side) => rows.filter((flow) => side[flow] === host));
  const others = (peer: number): number => peersOf[peer] - 1;
  const name = (code: number): string => textAt(texts, code);
  return {
    peerList: {
      size: peers.size,
      weight: peers.columns.flows,
      row: (peer): PeerRow => ({ ...hosts.of(peer), others: others(peer), ...peers.of(peer) }),
      numbers: { ...peers.columns, ...hosts.numbers, others },
      texts: hosts.texts,
    },
    offered: servicesOf(analysis, called, false),
    used: servicesOf(analysis, calling, true),
    asked: {
      size: asked.size,
      weight: asked.columns.flows,
      row: (code) => ({ name: name(code), ...asked.of(code) }),
      numbers: asked.columns,
      texts: { name },
    },
  };
}
