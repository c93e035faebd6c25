import { formatCount, plural } from '@shared/base/units';
import { parseAddress } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowId } from '../../../traffic/ids';
import { isInbound } from '../../kit/channels';
import { behaviourDetector, clue, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { behavioursOf, over, endsOf } from '../../kit/words';

/** Most alerts of a signature sensor are false, so one alone just gets a finding listed. */
const ALERT_BITS = 10;

function find(scene: Scene): Candidate[] | string {
  const { alerts, addresses, flows: table } = scene.traffic;
  if (alerts.length === 0) return 'the input has no alerts of another sensor';
  const book = new KeyIndex();
  for (let at = 0; at < addresses.words.length; at += 4) {
    book.add(addresses.words[at], addresses.words[at + 1], addresses.words[at + 2], addresses.words[at + 3]);
  }
  const codeOf = (text: string): number => book.find(...(parseAddress(text) ?? [0, 0, 0, 0]));
  const sockets = new KeyIndex();
  const signatureAt: string[] = [];
  for (const { src, dst, sport, dport, signature } of alerts) {
    // An alert names the direction of its packet, which may be the reply.
    signatureAt[sockets.add(codeOf(src), codeOf(dst), sport, dport)] ??= signature;
    signatureAt[sockets.add(codeOf(dst), codeOf(src), dport, sport)] ??= signature;
  }
  const socketOf = (flow: FlowId): number =>
    sockets.find(table.src[flow], table.dst[flow], table.sport[flow], table.dport[flow]);
  const numbers = new Map([...new Set(signatureAt)].map((signature, number) => [signature, number]));
  const minor = new Set(alerts.flatMap((alert) => (alert.minor ? alert.signature : [])));
  const alerted = selectRows(table.count, (flow) => socketOf(flow) >= 0);
  const insideEnd = (flow: FlowId): number =>
    scene.inside[table.src[flow]] ? table.src[flow] : table.dst[flow];
  const groups = splitRows(alerted, 1, insideEnd, (flow) => numbers.get(signatureAt[socketOf(flow)]) ?? 0);
  const compare = comparer('Flows per signature and host', 'signatures and hosts', 'count', () =>
    groups.map((flows) => flows.length),
  );

  return groups.map((flows) => {
    const signature = signatureAt[socketOf(flows[0])];
    return {
      host: insideEnd(flows[0]),
      flows,
      clues: [
        clue(
          ALERT_BITS,
          () => `Another sensor reported "${signature}" for ${formatCount(flows.length)} of the flows.`,
        ),
      ],
      describe() {
        const chosen = behavioursOf(scene, flows);
        const { from, to, on, filter } = endsOf(scene, chosen);
        const subject = isInbound(scene, chosen[0]) ? to.first : from.first;
        return {
          identity: `alert ${signature} ${subject}`,
          kind: 'alert',
          title: `Traffic from ${from.words} to ${to.words} raised the alert "${signature}"`,
          why: `${plural(flows.length, 'flow')} on ${on.words}${over(scene, flows)}.`,
          couldAlsoBe: 'A signature that also matches harmless traffic.',
          checkNext: ['Read the rule behind the alert.', `See what else ${subject} did at the time.`],
          severity: minor.has(signature) ? 'low' : 'medium',
          comparison: compare(flows.length),
          subject,
          filter,
        };
      },
    };
  });
}

export const alertDetector = behaviourDetector({
  id: 'alert',
  title: 'Alerts of other sensors',
  description: 'Flows for which the input itself carries an alert, as those of Suricata and Zeek do.',
  family: 'alert',
  needs: ['addresses'],
  find,
});
