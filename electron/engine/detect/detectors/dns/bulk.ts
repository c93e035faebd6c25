import { formatBytes, formatCount, formatShare } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { UDP } from '@shared/network/protocols';
import { selectRows, splitRows, sum, valuesOf } from '../../../base/columns/rows';
import { DNS } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { DIRECTION } from '../../../traffic/behaviours/totals';
import type { Events } from '../../../traffic/events/event-tables';
import type { FlowId } from '../../../traffic/ids';
import { clue, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, over } from '../../kit/words';

/** An IPv4 query of this size asks for a name of 40 to 65 characters, depending on its options. */
const LARGE_QUERY_BYTES = 110;
const USUAL_LARGE_QUERIES = 30;

/** Where there are no names, the size of the queries still tells. Undefined if nothing goes to a DNS port. */
export function bulkyQueries(scene: Scene, decoded: Events['dns']): Candidate[] | undefined {
  const { service, role, direction, served } = scene.census;
  const asking = selectRows(
    service.length,
    (behaviour) =>
      DNS.has(service[behaviour]) &&
      role[behaviour] !== ROLE.chatter &&
      (direction[behaviour] !== DIRECTION.inbound || served[behaviour]),
  );
  if (asking.length === 0) return undefined;
  const lookups = flowsOf(scene.behaviours, asking);
  const questions = new Uint32Array(scene.traffic.flows.count);
  for (const flow of decoded.flow) questions[flow]++;
  // The sizes may include the answers.
  if (scene.census.oneSided) return [];
  const { src, dst, proto, srcPackets, srcBytes } = scene.traffic.flows;
  const { words } = scene.traffic.addresses;
  const { of } = scene.behaviours;
  const size = (flow: FlowId): number =>
    srcBytes[flow] / Math.max(1, srcPackets[flow]) - (words[4 * src[flow]] === 0 ? 0 : 20);
  const large = lookups.filter(
    (flow) =>
      proto[flow] === UDP && size(flow) >= LARGE_QUERY_BYTES && 2 * questions[flow] < srcPackets[flow],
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
            kind: 'dns-tunnel',
            couldAlsoBe: 'A virus scanner that looks up reputations, or another protocol on this port.',
            severity: 'high',
            subject: from,
            stage: 'control',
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
