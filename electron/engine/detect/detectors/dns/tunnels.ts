import { formatBytes, formatCount, formatShare, plural } from '@shared/base/units';
import { allOf, quote } from '@shared/filter/write';
import { UDP } from '@shared/network/protocols';
import { distinct, splitRows, sum, valuesOf, type Rows } from '../../../base/columns/rows';
import { domainOf } from '../../../network/domains';
import { isWellKnown } from '../../../network/well-known';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowId } from '../../../traffic/ids';
import { textAt } from '../../../traffic/text-dictionary';
import { clue, doublings, type Description, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, over } from '../../kit/words';

/** Content networks and trackers put up to about this many characters before their domain. */
const USUAL_PREFIX = 16;
const USUAL_NAMES = 10;
/** An IPv4 query of this size asks for a name of 40 to 65 characters, depending on its options. */
const LARGE_QUERY_BYTES = 110;
const USUAL_LARGE_QUERIES = 30;

const advice = (
  host: string,
): Pick<Description, 'kind' | 'couldAlsoBe' | 'severity' | 'subject' | 'stage'> => ({
  kind: 'dns-tunnel',
  couldAlsoBe: 'A virus scanner or spam filter that looks up reputations through DNS.',
  severity: 'high',
  subject: host,
  stage: 'control',
});

/** Numbers the registered domain of each name, from 1; 0 for names that are of no interest. */
export function domainNumbers(
  { traffic }: Scene,
  wanted: (name: string) => boolean,
): { of: (flow: FlowId) => number; names: string[] } {
  const numbers = new Map<string, number>();
  const names = [''];
  const known = new Int32Array(traffic.texts.count).fill(-1);
  const of = (flow: FlowId): number => {
    const code = traffic.flows.name[flow];
    if (known[code] >= 0) return known[code];
    const name = textAt(traffic.texts, code);
    // Reverse look-ups, and names that never leave the network.
    if (
      !name.includes('.') ||
      /\.(?:arpa|local|lan|home|internal|localdomain|corp)$/.test(name) ||
      !wanted(name)
    )
      return (known[code] = 0);
    const domain = domainOf(name);
    if (!numbers.has(domain)) numbers.set(domain, names.push(domain) - 1);
    return (known[code] = numbers.get(domain) ?? 0);
  };
  return { of, names };
}

/** Many different long names under one domain. */
export function namedTunnels(scene: Scene, lookups: Rows): Candidate[] {
  const { src, name, srcPackets } = scene.traffic.flows;
  const { offsets } = scene.traffic.texts;
  const length = (flow: FlowId): number => offsets[name[flow] + 1] - offsets[name[flow]];
  const domains = domainNumbers(
    scene,
    (text) => text.length - domainOf(text).length > USUAL_PREFIX && !isWellKnown(domainOf(text)),
  );
  const long = lookups.filter((flow) => length(flow) > USUAL_PREFIX + 4 && domains.of(flow) > 0);
  const compare = comparer('Length of the name', 'look-ups', 'count', () =>
    valuesOf(lookups, length).filter(Boolean),
  );

  return splitRows(long, USUAL_NAMES, domains.of).flatMap((all) => {
    const domain = domains.names[domains.of(all[0])];
    const askers = distinct(all, src);
    return splitRows(all, USUAL_NAMES, src).flatMap((flows): Candidate[] => {
      const names = distinct(flows, name);
      if (names < USUAL_NAMES || 4 * names < flows.length) return [];
      const prefix = sum(flows, length) / flows.length - domain.length - 1;
      const host = src[flows[0]];
      return [
        {
          host,
          flows,
          clues: [
            clue(
              doublings(names, USUAL_NAMES, 2.5),
              () => `It asks for ${plural(names, 'different name')} under one domain.`,
            ),
            clue(
              doublings(prefix, USUAL_PREFIX, 4),
              () => `They have ${formatCount(prefix)} characters before the domain, on average.`,
            ),
            clue(names >= 0.9 * flows.length ? 2 : 0, () => 'Hardly any name is asked for twice.'),
            clue(-doublings(askers, 2, 3), () => `${plural(askers, 'host')} here ask for such names.`),
          ],
          describe: () => ({
            ...advice(address(scene, host)),
            identity: `names ${address(scene, host)} > ${domain}`,
            title: `${address(scene, host)} looked up ${formatCount(names)} long names under ${domain}`,
            why: `${plural(sum(flows, srcPackets), 'query', 'queries')}${over(scene, flows)}, whose names could carry ${formatBytes(names * prefix)} of text out of the network.`,
            checkNext: [
              `Find out who registered ${domain}, and when.`,
              'Read a few of the names: encoded data looks random.',
              `Find the program on ${address(scene, host)} that asks, or its client if it is a resolver.`,
            ],
            comparison: compare(prefix + domain.length + 1),
            filter: `src = ${address(scene, host)} and name under ${quote(domain)}`,
          }),
        },
      ];
    });
  });
}

/** Flow logs have no names, and a tunnel that keeps its port is a single flow. The size of the queries still tells. */
export function bulkyQueries(scene: Scene, lookups: Rows): Candidate[] {
  // The sizes may include the answers.
  if (scene.census.oneSided) return [];
  const { src, dst, proto, name, srcPackets, srcBytes } = scene.traffic.flows;
  const { words } = scene.traffic.addresses;
  const { of } = scene.behaviours;
  const size = (flow: FlowId): number =>
    srcBytes[flow] / Math.max(1, srcPackets[flow]) - (words[4 * src[flow]] === 0 ? 0 : 20);
  const large = lookups.filter(
    (flow) =>
      proto[flow] === UDP &&
      size(flow) >= LARGE_QUERY_BYTES &&
      (name[flow] === 0 || srcPackets[flow] > USUAL_NAMES),
  );
  const compare = comparer('Bytes per query', 'look-ups', 'bytes', () => valuesOf(lookups, size));

  return splitRows(large, 1, of).flatMap((flows): Candidate[] => {
    const queries = sum(flows, srcPackets);
    const share = queries / scene.census.srcPackets[of[flows[0]]];
    if (queries < USUAL_LARGE_QUERIES || share < 0.25) return [];
    const bytes = sum(flows, srcBytes);
    return [
      {
        host: src[flows[0]],
        flows,
        clues: [
          clue(
            doublings(queries, USUAL_LARGE_QUERIES, 2),
            () =>
              `It sends ${formatCount(queries)} large queries, ${formatShare(share)} of all to this server.`,
          ),
          clue(
            doublings(bytes / queries, 75, 5),
            () => `They average ${formatBytes(bytes / queries)}, where about 75 B is usual.`,
          ),
        ],
        describe() {
          const [from, to] = [src, dst].map((column) => address(scene, column[flows[0]]));
          return {
            ...advice(from),
            identity: `large queries ${from} > ${to}`,
            title: `${from} sent ${formatCount(queries)} unusually large DNS queries to ${to}`,
            why: `${formatBytes(bytes)} of queries${over(scene, flows)}, at ${formatBytes(bytes / queries)} each.`,
            checkNext: [
              `Read the names in the packets, or in the log of ${to}.`,
              `Find the program on ${from} that asks.`,
            ],
            comparison: compare(bytes / queries),
            filter: allOf(`src = ${from}`, `dst = ${to}`, 'dport = 53', `src_bytes >= ${LARGE_QUERY_BYTES}`),
          };
        },
      },
    ];
  });
}
