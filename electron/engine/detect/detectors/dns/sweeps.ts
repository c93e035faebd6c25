import { group } from 'd3';
import { formatCount, formatShare } from '@shared/base/units';
import { countRows, distinct, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import { flowsOfEvents } from '../../kit/acts';
import { clue, doublings, type Candidate } from '../../kit/define';
import { address, over } from '../../kit/words';
import type { Questions } from './questions';

/** A server that logs its visitors by name meets a few of one block, and most of those have a name. */
const USUAL_NEIGHBOURS = 8;
const FEWEST_NEIGHBOURS = 64;

/** Reverse look-ups that walk through a block of addresses map it without sending it a packet. */
export function reverseSweeps(scene: Scene, { dns, text }: Questions): Candidate[] {
  const { src, dst } = scene.traffic.flows;
  const isUnnamed = (row: number): boolean => dns.answers[row] === 0;
  const reverse = selectRows(dns.count, (row) => text(dns.query[row]).endsWith('.in-addr.arpa'));
  const resolvers = new Set(reverse.map((row) => dst[dns.flow[row]]));
  const blockOf = (row: number): string => text(dns.query[row]).replace(/^\d+\./, '');
  const isWalked = (rows: Rows): boolean =>
    distinct(rows, dns.query) >= FEWEST_NEIGHBOURS && 2 * countRows(rows, isUnnamed) > rows.length;

  return splitRows(reverse, FEWEST_NEIGHBOURS, (row) => src[dns.flow[row]]).flatMap((own): Candidate[] => {
    const host = src[dns.flow[own[0]]];
    const walked = [...group(own, blockOf).values()].filter((rows) => isWalked(Uint32Array.from(rows)));
    if (walked.length === 0 || !scene.inside[host] || resolvers.has(host)) return [];
    const rows = Uint32Array.from(walked.flat()).sort();
    const [flows, addresses] = [flowsOfEvents(dns, rows), distinct(rows, dns.query)];
    const block = `${blockOf(rows[0]).split('.').slice(0, 3).reverse().join('.')}.0/24`;
    const from = address(scene, host);
    return [
      {
        host,
        flows,
        clues: [
          clue(
            doublings(addresses, USUAL_NEIGHBOURS, 3),
            () => `It asks for the names of ${formatCount(addresses)} neighbouring addresses.`,
          ),
        ],
        describe: () => ({
          identity: `reverse look-ups ${from}`,
          kind: 'scan',
          title: `${from} looked up the names of ${formatCount(addresses)} addresses, one after another`,
          why: `They lie in ${block}${walked.length > 1 ? ` and ${formatCount(walked.length - 1)} more such blocks` : ''}, and were asked for${over(scene, flows)}. ${formatShare(countRows(rows, isUnnamed) / rows.length)} have no name.`,
          couldAlsoBe: 'An inventory tool, or a router that fills in its list of clients.',
          checkNext: [
            `Ask whether ${from} is meant to map the network.`,
            `See which of these addresses ${from} went on to contact.`,
          ],
          severity: 'medium',
          comparison: null,
          subject: from,
          filter: `src = ${from} and dns.query under "in-addr.arpa"`,
          stage: 'outbound-scan',
        }),
      },
    ];
  });
}
