import type { HostGraph, HostNode } from '@shared/api/clusters';
import { heaviest } from '../../base/columns/heaviest';
import { addressText } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';

const NODES = 12;

function busiestHosts(
  { traffic: { addresses }, inside }: Scene,
  codes: Uint32Array,
  members: Uint32Array,
): { nodes: HostNode[]; nodeOfHost: Uint8Array } {
  const counts = new Uint32Array(addresses.count);
  for (let at = 0; at < members.length; at++) counts[codes[members[at]]]++;
  const { total: hosts, rows: busiest } = heaviest(counts.length, (code) => counts[code], NODES);
  if (hosts > NODES) busiest.pop();
  const nodes = busiest.map((code) => ({
    address: addressText(addresses, code),
    hosts: 1,
    flows: counts[code],
    inside: inside[code] === 1,
  }));
  const rest = nodes.reduce((left, { flows }) => left - flows, members.length);
  if (rest > 0) nodes.push({ address: '', hosts: hosts - nodes.length, flows: rest, inside: false });
  const nodeOfHost = new Uint8Array(addresses.count).fill(busiest.length);
  busiest.forEach((code, place) => (nodeOfHost[code] = place));
  return { nodes, nodeOfHost };
}

/** Who talks to whom in some flows: the busiest hosts at each end, and the rest as one. */
export function hostGraph(scene: Scene, members: Uint32Array): HostGraph {
  const { src, dst } = scene.traffic.flows;
  const [sources, destinations] = [src, dst].map((codes) => busiestHosts(scene, codes, members));
  const counts = new Uint32Array(NODES * NODES);
  for (let at = 0; at < members.length; at++)
    counts[sources.nodeOfHost[src[members[at]]] * NODES + destinations.nodeOfHost[dst[members[at]]]]++;
  const links = Array.from(counts, (flows, at) => ({
    source: Math.floor(at / NODES),
    destination: at % NODES,
    flows,
  }));
  return {
    sources: sources.nodes,
    destinations: destinations.nodes,
    links: links.filter(({ flows }) => flows > 0),
  };
}
