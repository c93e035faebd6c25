import { formatBytes, plural } from '@shared/base/units';
import { parseAddress } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { tcp } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { textAt } from '../../../traffic/text-dictionary';
import { isOddService, isOutbound, serviceClue, settingClues } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, type Clue, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conversationIdentity, over, partiesOf, serviceWords } from '../../kit/words';

/** Programs and scripts, and the processor names by which builds for small devices are told apart. */
const PROGRAM =
  /^[^?]*[./](?:exe|dll|scr|msi|hta|ps1|vbs|bat|jar|apk|elf|sh|arm[4-7]?|mips|mipsel|mpsl|x86|sh4|ppc)(?:\?|$)/i;
const SMALLEST_PROGRAM = 10_000;
const [HTTP] = tcp(80);
const OK = 200;

interface Download {
  row: number;
  flows: Rows;
  what: string;
  clues: Clue[];
}

function namedPrograms(scene: Scene): Download[] {
  const { flows, texts } = scene.traffic;
  const { of } = scene.conversations;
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
    return { row: of[own[0]], flows: own, what: 'a program', clues };
  });
}

/** Without payload, a loader still shows: files come over HTTP from the very address that runs an odd channel. */
function filesBesideChannels(scene: Scene): Download[] {
  const { src, dst, service, role, srcBytes, dstBytes } = scene.census;
  const pairs = new KeyIndex();
  const odd: number[] = [];
  for (const row of selectRows(src.length, (row) => role[row] === ROLE.plain && isOddService(scene, row))) {
    odd[pairs.add(src[row], dst[row])] ??= row;
  }
  const fetches = selectRows(
    src.length,
    (row) =>
      service[row] === HTTP &&
      dstBytes[row] >= Math.max(SMALLEST_PROGRAM, 5 * srcBytes[row]) &&
      pairs.find(src[row], dst[row]) >= 0,
  );
  return [...fetches].map((row) => {
    const channel = odd[pairs.find(src[row], dst[row])];
    const beside = clue(4, () => `The host also calls this address on ${serviceWords(service[channel])}.`);
    const flows = flowsOf(scene.conversations, Uint32Array.of(row));
    return {
      row,
      flows,
      what: formatBytes(dstBytes[row]),
      clues: [beside, serviceClue(scene, Uint32Array.of(channel))],
    };
  });
}

function find(scene: Scene): Candidate[] {
  const { src, dstBytes } = scene.census;
  const compare = comparer('Bytes received per conversation', 'conversations', 'bytes', () =>
    dstBytes.filter(Boolean),
  );
  return [...namedPrograms(scene), ...filesBesideChannels(scene)].map(({ row, flows, what, clues }) => {
    const rows = Uint32Array.of(row);
    return {
      host: src[row],
      flows,
      clues: [...clues, ...settingClues(scene, rows)],
      describe() {
        const { from, to, on, filter } = partiesOf(scene, rows);
        const bytes = sum(flows, scene.traffic.flows.dstBytes);
        return {
          identity: conversationIdentity(scene, row),
          kind: 'download',
          title: `${from.words} downloaded ${what} from ${to.words}`,
          why: `${formatBytes(bytes)} in ${plural(flows.length, 'flow')} on ${on.words}${over(scene, flows)}. ${clues[0].text()}`,
          couldAlsoBe: 'An installer, or a firmware or software update.',
          checkNext: [
            `Find the file on ${from.first}, and see whether it was run.`,
            `See which connections ${from.first} began afterwards.`,
          ],
          severity: 'medium',
          comparison: compare(dstBytes[row]),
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
