import { formatBytes, plural } from '@shared/base/units';
import { parseAddress } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { tcp } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { textAt } from '../../../traffic/text-dictionary';
import { isOddService, isOutbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, type Clue, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { serviceClue, settingClues } from '../../kit/setting';
import { behaviourIdentity, over, endsOf, serviceWords } from '../../kit/words';

/** Programs and scripts, and the processor names by which builds for small devices are told apart. */
const PROGRAM =
  /^[^?]*[./](?:exe|dll|scr|msi|hta|ps1|vbs|bat|jar|apk|elf|sh|arm[4-7]?|mips|mipsel|mpsl|x86|sh4|ppc)(?:\?|$)/i;
const SMALLEST_PROGRAM = 10_000;
const [HTTP] = tcp(80);
const OK = 200;

interface Download {
  behaviour: BehaviourId;
  flows: Rows;
  what: string;
  clues: Clue[];
}

function namedPrograms(scene: Scene): Download[] {
  const { flows, texts } = scene.traffic;
  const { of } = scene.behaviours;
  const isProgram = new Int8Array(texts.count);
  const fetches = selectRows(
    flows.count,
    (flow) =>
      flows.url[flow] !== 0 &&
      flows.reply[flow] === OK &&
      isOutbound(scene, of[flow]) &&
      (isProgram[flows.url[flow]] ||= PROGRAM.test(textAt(texts, flows.url[flow])) ? 1 : -1) > 0,
  );
  return splitRows(fetches, 1, of).map((own) => {
    const url = textAt(texts, flows.url[own[0]]).slice(0, 120);
    const name = textAt(texts, flows.name[own[0]]);
    const clues = [
      clue(10, () => `It fetches a program over plain HTTP: ${url}`),
      clue(
        name === '' || parseAddress(name) ? 6 : 0,
        () => 'It asks for the server by its address, not by a name.',
      ),
    ];
    return { behaviour: of[own[0]], flows: own, what: 'a program', clues };
  });
}

/** Without payload, a loader still shows: files come over HTTP from the very address that runs an odd channel. */
function filesBesideChannels(scene: Scene): Download[] {
  const { src, dst, service, role, srcBytes, dstBytes } = scene.census;
  const pairs = new KeyIndex();
  const odd: number[] = [];
  for (const behaviour of selectRows(
    src.length,
    (behaviour) => role[behaviour] === ROLE.plain && isOddService(scene, behaviour),
  )) {
    odd[pairs.add(src[behaviour], dst[behaviour])] ??= behaviour;
  }
  const fetches = selectRows(
    src.length,
    (behaviour) =>
      service[behaviour] === HTTP &&
      dstBytes[behaviour] >= Math.max(SMALLEST_PROGRAM, 5 * srcBytes[behaviour]) &&
      pairs.find(src[behaviour], dst[behaviour]) >= 0,
  );
  return [...fetches].map((behaviour) => {
    const channel = odd[pairs.find(src[behaviour], dst[behaviour])];
    const beside = clue(4, () => `The host also calls this address on ${serviceWords(service[channel])}.`);
    const flows = flowsOf(scene.behaviours, Uint32Array.of(behaviour));
    return {
      behaviour,
      flows,
      what: formatBytes(dstBytes[behaviour]),
      clues: [beside, serviceClue(scene, Uint32Array.of(channel))],
    };
  });
}

function find(scene: Scene): Candidate[] {
  const { src, dstBytes } = scene.census;
  const compare = comparer('Bytes received per behaviour', 'behaviours', 'bytes', () =>
    dstBytes.filter(Boolean),
  );
  return [...namedPrograms(scene), ...filesBesideChannels(scene)].map(({ behaviour, flows, what, clues }) => {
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
          severity: 'medium',
          comparison: compare(dstBytes[behaviour]),
          subject: from.first,
          filter,
          stage: 'download',
        };
      },
    };
  });
}

export const downloadDetector = behaviourDetector({
  id: 'download',
  title: 'Program downloads',
  description: 'Programs fetched over plain HTTP, and files from an address that also runs an odd channel.',
  family: CONTACTS,
  needs: ['addresses', 'ports'],
  find,
});
