import { POLICY_KINDS, type Inventory, type PolicyKind, type PolicyUse } from '@shared/api/inventory';
import { allOf, oneOf, quote } from '@shared/filter/write';
import { TUNNEL_NAMES } from '@shared/network/protocols';
import { selectRows, splitRows, sum, tallyValues, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { isKnock } from '../../detect/detectors/scan/probes';
import { address, behavioursOf, lifetime, endsOf } from '../../detect/kit/words';
import { domainOf } from '../../network/domains';
import { DNS, SERVICE_COUNT } from '../../network/ports';
import { SERVED } from '../../traffic/behaviours/attempts';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { textAt } from '../../traffic/text-dictionary';
import { POLICY_ITEMS } from './policy-items';

const MOST_USES = 5000;

/** One way to recognise one thing. Without a filter, the ports of its flows serve as one. */
interface Sign extends Pick<PolicyUse, 'kind' | 'what' | 'knownBy'> {
  filter?: string;
}

/** Returns all signs, and a function that gives a flow's place among them, or -1. */
function signReader({ traffic, census, behaviours }: Scene): [Sign[], (flow: number) => number] {
  const { flows, texts } = traffic;
  const signs: Sign[] = [];
  const add = (kind: PolicyKind, what: string, knownBy: Sign['knownBy'], filter?: string): number =>
    signs.push({ kind, what, knownBy, filter }) - 1;
  const byText = new Map<string, number>();
  const byService = new Int16Array(SERVICE_COUNT).fill(-1);
  for (const { kind, what, protocols = [], domains = [], services = [] } of POLICY_ITEMS) {
    for (const name of protocols) byText.set(name, add(kind, what, 'content', `service = ${quote(name)}`));
    for (const name of domains) byText.set(name, add(kind, what, 'name', `first_name under ${quote(name)}`));
    const sign = add(kind, what, 'port');
    for (const service of services) byService[service] = sign;
  }
  const tunnels = TUNNEL_NAMES.map((name) =>
    add('tunnel', name.toUpperCase(), 'content', `tunnel = ${quote(name)}`),
  );
  const swarm = add('sharing', 'A swarm of peers', 'behaviour', 'dport >= 1024');
  const login = add('login', 'Mail or web login', 'content', 'logins > 0');

  // 0 is "not looked up yet".
  const known = new Int16Array(texts.count);
  const ofText = (code: number, part: (text: string) => string): number =>
    (known[code] ||= 2 + (byText.get(part(textAt(texts, code))) ?? -1)) - 2;

  const signOf = (flow: number): number => {
    if (census.result[flow] !== SERVED || isKnock({ traffic }, flow)) return -1;
    const behaviour = behaviours.of[flow];
    const service = census.service[behaviour];
    let sign = ofText(flows.service[flow], String);
    if (sign < 0 && flows.name[flow] !== 0 && !DNS.has(service)) sign = ofText(flows.name[flow], domainOf);
    // Content that says otherwise overrules the port.
    if (sign < 0 && flows.service[flow] === 0) sign = byService[service];
    if (census.role[behaviour] === ROLE.peer && (sign < 0 || signs[sign].knownBy === 'port')) return swarm;
    if (sign < 0 && flows.logins[flow] > 0) return login;
    return sign < 0 && flows.tunnel[flow] !== 0 ? tunnels[flows.tunnel[flow]] : sign;
  };
  return [signs, signOf];
}

/** Per flow, 1 + its place among the signs, or 0. */
const signsOf = derived((scene: Scene): [Sign[], Uint16Array] => {
  const [signs, signOf] = signReader(scene);
  return [signs, new Uint16Array(scene.traffic.flows.count).map((_, flow) => 1 + signOf(flow))];
});

/** With the flows of each use. */
export interface TakenInventory extends Inventory {
  members: Map<PolicyUse, Rows>;
}

/** Lists what a site may have rules about, per inside host. Unlike a finding, it need not be unusual. */
export function takeInventory(scene: Scene, selected: Rows): TakenInventory {
  const { src, dst, start, srcBytes, dstBytes } = scene.traffic.flows;
  const [signs, signOf] = signsOf(scene);
  const signed = selectRows(selected.length, (at) => signOf[selected[at]]).map((at) => selected[at]);
  const offers = (flow: number): boolean => scene.inside[dst[flow]] === 1;
  const kinds = Object.keys(POLICY_KINDS);
  const groups = splitRows(signed, 1, signOf, (flow) => (offers(flow) ? -dst[flow] : src[flow]))
    .map((flows) => ({
      flows,
      sign: signs[signOf[flows[0]] - 1],
      bytes: sum(flows, srcBytes) + sum(flows, dstBytes),
    }))
    .sort((a, b) => b.bytes - a.bytes);

  const uses = groups.slice(0, MOST_USES).map(({ flows, sign, bytes }): PolicyUse => {
    const [first] = flows;
    const [own, other] = offers(first) ? [dst, src] : [src, dst];
    const host = address(scene, own[first]);
    const peers = tallyValues(flows, other, 1);
    const what = sign.filter ?? endsOf(scene, behavioursOf(scene, flows)).on.filter;
    return {
      ...sign,
      host,
      offers: offers(first),
      peer: address(scene, peers.commonest[0]),
      peerCount: peers.distinct,
      flows: flows.length,
      bytes,
      span: { start: start[first], end: start[first] + lifetime(scene, flows) },
      filter: allOf(oneOf(offers(first) ? 'dst' : 'src', [host]), what, 'not failed'),
    };
  });
  const members = new Map(uses.map((use, at) => [use, groups[at].flows]));
  uses.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  return { uses, members, leftOut: groups.length - uses.length };
}
