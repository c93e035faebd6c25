import { formatBytes, plural } from '@shared/base/units';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, sum } from '../../../base/columns/rows';
import { tcp } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isOddService } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { serviceClue, settingClues } from '../../kit/setting';
import { behaviourIdentity, over, endsOf, serviceWords } from '../../kit/words';
import { programs, type Download } from './programs';

const SMALLEST_PROGRAM = 10_000;
const [HTTP] = tcp(80);

/** Without payload, a loader still shows: files come over HTTP from the very address that runs an odd channel. */
function filesBesideChannels(scene: Scene): Download[] {
  const { src, dst, service, role, srcBytes, dstBytes } = scene.census;
  const fetches = selectRows(
    src.length,
    (behaviour) =>
      service[behaviour] === HTTP &&
      dstBytes[behaviour] >= Math.max(SMALLEST_PROGRAM, 5 * srcBytes[behaviour]),
  );
  const pairs = new KeyIndex();
  for (const fetch of fetches) pairs.add(src[fetch], dst[fetch]);
  const odd = new Map<number, number>();
  for (let behaviour = 0; behaviour < src.length; behaviour++) {
    if (role[behaviour] !== ROLE.plain || !isOddService(scene, behaviour)) continue;
    const pair = pairs.find(src[behaviour], dst[behaviour]);
    if (!odd.has(pair)) odd.set(pair, behaviour);
  }
  return [...fetches].flatMap((behaviour) => {
    const channel = odd.get(pairs.find(src[behaviour], dst[behaviour]));
    if (channel === undefined) return [];
    const beside = clue(4, () => `The host also calls this address on ${serviceWords(service[channel])}.`);
    const flows = flowsOf(scene.behaviours, Uint32Array.of(behaviour));
    return {
      behaviour,
      flows,
      what: formatBytes(dstBytes[behaviour]),
      clues: [beside, serviceClue(scene, Uint32Array.of(channel))],
      stake: 'medium',
    };
  });
}

function find(scene: Scene): Candidate[] {
  const { src, dstBytes } = scene.census;
  const compare = comparer('Bytes received per behaviour', 'behaviours', 'bytes', () =>
    dstBytes.filter(Boolean),
  );
  return [...programs(scene), ...filesBesideChannels(scene)].map(
    ({ behaviour, flows, what, clues, stake }) => {
      const chosen = Uint32Array.of(behaviour);
      return {
        host: src[behaviour],
        flows,
        clues: [...clues, ...settingClues(scene, chosen)],
        describe() {
          const { from, to, on, filter } = endsOf(scene, chosen);
          const bytes = sum(flows, scene.traffic.flows.dstBytes);
          return {
            identity: behaviourIdentity(scene, behaviour),
            kind: 'download',
            title: `${from.words} downloaded ${what} from ${to.words}`,
            why: `${formatBytes(bytes)} in ${plural(flows.length, 'flow')} on ${on.words}${over(scene, flows)}. ${clues[0].text()}`,
            couldAlsoBe: 'An installer, or a firmware or software update.',
            checkNext: [
              `Find the file on ${from.first}, and see whether it was run.`,
              `See which connections ${from.first} began afterwards.`,
            ],
            severity: stake,
            comparison: compare(dstBytes[behaviour]),
            subject: from.first,
            filter,
            stage: 'download',
          };
        },
      };
    },
  );
}

export const downloadDetector = behaviourDetector({
  id: 'download',
  title: 'Program downloads',
  description:
    'Programs and scripts fetched in the clear, above all in disguise, and files from an address that also runs an odd channel.',
  family: CONTACTS,
  needs: ['addresses', 'ports'],
  quotesContent: true,
  find,
});
