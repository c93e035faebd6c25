import type { TimeRange } from '@shared/base/time';
import { KeyIndex } from '../../../base/columns/key-index';
import type { Scene } from '../../../traffic/behaviours/scene';
import { addressCodes, eventTexts } from '../../../traffic/events/readers';
import { hasRole } from '../../../traffic/identities/roles';

/** All messages in which one hardware address claims one IP address. */
export interface AddressClaim extends TimeRange {
  address: string;
  mac: string;
  protocol: string;
  count: number;
  /** Answers that no question had called for, and the addresses that they went to. */
  unasked: number;
  told: Set<string>;
  /** How often it took the address back from another within seconds. */
  flips: number;
  /** The hardware address of a frame that carried it, if that is another. */
  sentBy?: string;
  /** The address's own packets come from this hardware address. */
  isInFrames?: boolean;
  /** When it first asked for each address. */
  asked: Map<string, number>;
  askTimes: number[];
  /** While it held this address, it asked for it under another. */
  isDisowned?: boolean;
}

export interface Neighbourhood {
  claims: AddressClaim[];
  /** "address mac", as DHCP has granted them. */
  leases: Set<string>;
  /** When each hardware address first forwarded the packets of a distant host. */
  routers: Map<string, number>;
  isGateway(address: string): boolean;
}

const ANSWER_SECONDS = 3;
const FLIP_SECONDS = 10;
/** Neighbours trust a claim for about this long. */
const HOLDING_SECONDS = 60;
/** More than this are a flood, of which the first tell the story. */
const MOST_CLAIMS = 100_000;
const CLAIMING = ['ask', 'answer', 'announce', 'send'];

export function readNeighbourhood({ traffic }: Scene): Neighbourhood {
  const { link } = traffic.events;
  const text = eventTexts(traffic);
  const [index, questions] = [new KeyIndex(), new KeyIndex()];
  const [claims, askedAt] = [[] as AddressClaim[], [] as number[]];
  const holders = new Map<number, AddressClaim>();
  const routers = new Map<string, number>();
  const [leases, gateways] = [new Set<string>(), new Set<string>()];

  for (let row = 0; row < link.count; row++) {
    const [address, mac, target, time] = [link.address[row], link.mac[row], link.target[row], link.time[row]];
    const action = text(link.action[row]);
    if (action === 'forward') routers.set(text(mac), time);
    if (action === 'ack') {
      leases.add(`${text(address)} ${text(mac)}`);
      gateways.add(text(link.gateway[row]));
    }
    if (action === 'ask' || action === 'probe') askedAt[questions.add(target)] = time;
    if (!address || !mac || !CLAIMING.includes(action)) continue;
    if (claims.length === MOST_CLAIMS && index.find(address, mac) < 0) continue;
    const claim = (claims[index.add(address, mac)] ??= {
      address: text(address),
      mac: text(mac),
      protocol: action === 'send' ? 'arp' : text(link.protocol[row]),
      start: time,
      end: time,
      count: 0,
      unasked: 0,
      told: new Set(),
      flips: 0,
      asked: new Map(),
      askTimes: [],
    });
    if (action === 'send') {
      claim.isInFrames = true;
      claim.end = time;
      continue;
    }
    const holder = holders.get(address);
    if (holder && holder !== claim && time - holder.end < FLIP_SECONDS) claim.flips++;
    holders.set(address, claim);
    claim.count++;
    claim.end = time;
    if (link.frame_mac[row] && link.frame_mac[row] !== mac) claim.sentBy = text(link.frame_mac[row]);
    if (action === 'ask') {
      const held = holders.get(target);
      if (held && held !== claim && held.mac === claim.mac && time - held.end < HOLDING_SECONDS)
        held.isDisowned = true;
      claim.askTimes.push(time);
      if (!claim.asked.has(text(target))) claim.asked.set(text(target), time);
    } else if (
      action === 'answer' &&
      target &&
      !(time - askedAt[questions.find(address)] <= ANSWER_SECONDS)
    ) {
      claim.unasked++;
      claim.told.add(text(target));
    }
  }

  const hostOf = addressCodes(traffic);
  // By custom a router has the first or the last address of its network.
  const isGateway = (address: string): boolean =>
    gateways.has(address) || /\.(1|254)$/.test(address) || hasRole(traffic, hostOf(address), 'gateway');
  return { claims, leases, routers, isGateway };
}
