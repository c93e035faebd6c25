import { formatCount, plural } from '@shared/base/units';
import { selectRows } from '../../../base/columns/rows';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { BURST_SECONDS, burstOf } from '../../../traffic/behaviours/profiles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { clue, doublings, type Candidate } from '../../kit/define';
import { endsOf, over } from '../../kit/words';
import { ONE_WAY_BITS } from './flood';

/** Stray packets between strangers, within BURST_SECONDS. */
const USUAL_STRAYS = 50;
const FEWEST_STRAYS = 500;

/** Packets whose source and destination are both drawn at random, so that neither occurs a second time. */
export function storms(scene: Scene): Candidate[] {
  const { src, dst, srcPackets, dstPackets } = scene.census;
  const uses = new Uint32Array(scene.inside.length);
  for (let behaviour = 0; behaviour < src.length; behaviour++) {
    uses[src[behaviour]]++;
    uses[dst[behaviour]]++;
  }
  const chosen = selectRows(
    src.length,
    (behaviour) =>
      uses[src[behaviour]] + uses[dst[behaviour]] === 2 &&
      srcPackets[behaviour] + dstPackets[behaviour] === 1,
  );
  // A sample of a backbone's traffic has such pairs too, but among many more that recur.
  if (chosen.length < Math.max(FEWEST_STRAYS, src.length / 2)) return [];
  const flows = flowsOf(scene.behaviours, chosen);
  const burst = burstOf(scene.traffic.flows, flows);
  if (burst < FEWEST_STRAYS) return [];
  return [
    {
      host: NO_ADDRESS,
      flows,
      summary: true,
      clues: [
        clue(
          doublings(burst, USUAL_STRAYS, 2),
          () => `${formatCount(burst)} come within ${BURST_SECONDS} s.`,
        ),
        clue(ONE_WAY_BITS, () => 'None of their addresses occurs twice.'),
      ],
      describe: () => ({
        identity: 'flood between random addresses',
        kind: 'flood',
        title: `A flood of ${plural(flows.length, 'packet')} came with random addresses at both ends`,
        why: `They are on ${endsOf(scene, chosen).on.examples}${over(scene, flows)}. Such packets fill the tables of a switch or a firewall, or are the filling of a flood through a tunnel.`,
        couldAlsoBe: 'A traffic generator, or a capture whose addresses were scrambled packet by packet.',
        checkNext: [
          'Open a few packets, and see whether they share a hardware address or an outer header.',
          'Find the switch port on which they came in.',
        ],
        severity: 'medium',
        comparison: null,
        subject: '',
        filter: 'packets = 1',
      }),
    },
  ];
}
