import { group, sum } from 'd3';
import { formatDuration, plural } from '@shared/base/units';
import { oneOf } from '@shared/filter/write';
import type { Scene } from '../../../traffic/behaviours/scene';
import { addressCodes } from '../../../traffic/events/readers';
import { someOf } from '../../kit/acts';
import { clue, type Candidate, type Habits } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import type { Neighbourhood } from './claims';
import { claimFact, isPushed, settleOwnership } from './ownership';

/** VRRP and CARP (RFC 9568), HSRP, GLBP, and Windows' load balancing: addresses that move by design. */
const VIRTUAL = /^(00:00:5e:00:0[12]|00:00:0c:(07:ac|9f:f)|00:05:73:a0|00:07:b4|0[23]:bf)/;
const MANY_FLIPS = 3;
const MOST_LISTED = 24;

/** The ports of one machine are numbered in a row. */
function areOneMachine(a: string, b: string): boolean {
  const [first, second] = [a, b].map((mac) => parseInt(mac.replaceAll(':', ''), 16));
  return Math.abs(first - second) <= 4;
}

export function conflicts(scene: Scene, neighbourhood: Neighbourhood, habits: Habits): Candidate[] {
  const { routers, isGateway } = neighbourhood;
  const { byAddress, byMac, doubtful, ownerOf, isSlipped, differsFromBaseline } = settleOwnership(
    neighbourhood,
    habits,
  );
  const compare = comparer('Hardware addresses per IP address', 'addresses', 'count', () =>
    [...byAddress.values()].map((owners) => owners.length),
  );

  return [...group(doubtful, ({ mac }) => mac)].map(([mac, taken]) => {
    const claim = taken.find(({ address }) => isGateway(address)) ?? taken[0];
    const owner = ownerOf(claim);
    const rivals = taken.filter((own) => ownerOf(own) !== own);
    const isContested = rivals.some((own) => ownerOf(own).end > own.start + 1);
    const isTaken = new Set(taken);
    const own = byMac.get(mac)?.find((other) => !isTaken.has(other) && other.protocol === claim.protocol);
    const pushed = taken.filter(isPushed);
    const tellers = new Map(taken.map((each) => [each.address, each.told]));
    const isBetween = taken.some(({ address, told }) =>
      [...told].some((other) => tellers.get(other)?.has(address)),
    );
    const isByDesign =
      VIRTUAL.test(mac) ||
      rivals.some((each) => VIRTUAL.test(ownerOf(each).mac) || areOneMachine(mac, ownerOf(each).mac));
    const unheard = rivals.map(ownerOf).find(({ count }) => count === 0);
    const slipped = taken.filter(isSlipped);
    const disowned = slipped.find(({ isDisowned }) => isDisowned);
    const [formerRouter] =
      slipped.includes(claim) && isGateway(claim.address) && !((routers.get(mac) ?? Infinity) < claim.start)
        ? ([...routers].find(([, since]) => since < claim.start) ?? [])
        : [];
    const flips = sum(taken, (each) => each.flips);
    const sentBy = taken.find((each) => each.sentBy)?.sentBy;
    return {
      host: addressCodes(scene.traffic)((own ?? claim).address),
      flows: new Uint32Array(),
      span: { start: taken[0].start, end: taken.reduce((end, each) => Math.max(end, each.end), 0) },
      clues: [
        clue(rivals.length > 0 || taken.some(differsFromBaseline) ? 6 : 0, () =>
          rivals.length > 0
            ? `${ownerOf(rivals[0]).mac} has ${rivals[0].address} too${ownerOf(rivals[0]).start < rivals[0].start ? `, and had it ${formatDuration(rivals[0].start - ownerOf(rivals[0]).start)} earlier` : ''}.`
            : 'In the baseline another hardware address holds it.',
        ),
        clue(
          isContested ? 4 : 0,
          () => 'The first owner still claims it afterwards, so the address was not simply handed on.',
        ),
        clue(flips >= MANY_FLIPS ? 4 : 0, () => 'The address goes back and forth within seconds.'),
        clue(
          unheard ? 4 : 0,
          () =>
            `The frames contradict the claim: the packets of ${unheard?.address} come from ${unheard?.mac}.`,
        ),
        clue(
          disowned ? 10 : 0,
          () => `It went on to ask who has ${disowned?.address}, which no owner of an address does.`,
        ),
        clue(
          formerRouter ? 5 : 0,
          () =>
            `The frames contradict the claim: until then, distant hosts’ packets came from ${formerRouter}.`,
        ),
        clue(
          pushed.length === 0 && slipped.some(({ unasked }) => unasked > 0) ? 4 : 0,
          () => 'It sent an answer that nobody had asked for.',
        ),
        clue(own ? 4 : 0, () => `${mac} has an address of its own, ${own?.address}.`),
        clue(
          pushed.length > 0 ? 9 : 0,
          () =>
            `It sent ${plural(
              sum(pushed, ({ unasked }) => unasked),
              'answer',
            )} that nobody had asked for.`,
        ),
        clue(
          isBetween ? 14 : 0,
          () => 'It tells each of two hosts that it is the other, which puts it between them.',
        ),
        clue(
          isGateway(claim.address) && (isContested || unheard || sentBy || pushed.length + slipped.length > 0)
            ? 5
            : 0,
          () => `${claim.address} seems to be the gateway.`,
        ),
        clue(
          sentBy && !isByDesign ? 9 : 0,
          () => `The frames contradict the claim: they came from ${sentBy}.`,
        ),
        clue(
          isByDesign ? -12 : 0,
          () => 'The hardware addresses are those of a failover group, or of one machine’s ports.',
        ),
      ],
      describe() {
        const addresses = taken.map(({ address }) => address);
        const protocol = claim.protocol === 'arp' ? 'ARP' : 'neighbour discovery';
        const claimant = own ? `${own.address} (${mac})` : mac;
        return {
          identity: claimFact(claim),
          kind: 'address-conflict',
          title: `${claimant} claimed ${taken.length > 2 ? plural(taken.length, 'address', 'addresses') : someOf(addresses)} in ${protocol}, which ${taken.length > 1 ? 'seem' : 'seems'} to belong to another`,
          why: `${mac} claimed ${someOf(addresses)} in ${plural(
            sum(taken, ({ count }) => count),
            'message',
          )}${owner === claim ? '' : `, against ${owner.mac}`}. Whoever holds an address receives its traffic, which is the aim of ${protocol} spoofing.`,
          couldAlsoBe: 'A failover pair, a replaced device, proxy ARP, or two hosts set to one address.',
          checkNext: [
            `Find the switch port of ${mac}.`,
            `Ask whether ${claim.address} is a gateway or a server that others trust.`,
          ],
          // Two hosts that are set to one address do no more than claim it.
          severity: pushed.length > 0 || disowned || (own && flips >= MANY_FLIPS) ? 'high' : 'medium',
          comparison: compare(byAddress.get(claim.address)?.length ?? 1),
          subject: (own ?? claim).address,
          filter: oneOf('host', addresses.slice(0, MOST_LISTED)),
        };
      },
    };
  });
}
