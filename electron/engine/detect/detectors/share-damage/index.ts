import { greatest, rollups } from 'd3';
import { plural } from '@shared/base/units';
import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { maskTokens } from '../../../network/masking';
import { isPipeShare } from '../../../network/operations';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import { castOf, flowsOfEvents, isThroughout, mostWithin, timesOfEvents, within } from '../../kit/acts';
import { behaviourDetector, clue, doublings, type Candidate } from '../../kit/define';

/** Programs save by way of these. */
const PASSING = /^(|tmp|temp|bak|old|part|partial|crdownload|lock|log|\d{1,3}|.*~.*)$/;
const FEWEST_FILES = 8;
const BURST_SECONDS = 600;
const MANY_KINDS = 3;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('\\') + 1);
const endingOf = (path: string): string => /\.([^.\\]*)$/.exec(path)?.[1].toLowerCase() ?? '';

interface Damage {
  /** One row for each file, and the path that the file had. */
  rows: number[];
  paths: string[];
  /** How many of them have another ending now. */
  renamed: number;
  /** The most folders into which files of one name were written. */
  note: [name: string, folders: number];
}

/** Files that were renamed to another ending, replaced by a copy with a further one, or read and then written over. */
function damageIn({ traffic }: Scene, rows: Rows): Damage {
  const { smb } = traffic.events;
  const text = eventTexts(traffic);
  const pathsThat = (action: string): Set<string> =>
    new Set(
      Array.from(
        rows.filter((row) => text(smb.action[row]) === action),
        (row) => text(smb.path[row]),
      ),
    );
  const [read, written, deleted] = ['read', 'write', 'delete'].map(pathsThat);
  const damaged = new Map<string, number>();
  const renamed = new Set<string>();
  for (const row of rows) {
    const [action, path, next] = [text(smb.action[row]), text(smb.path[row]), text(smb.new_path[row])];
    const stem = path.slice(0, path.lastIndexOf('.'));
    const isCopy = action !== 'delete' && deleted.has(stem) && !PASSING.test(endingOf(path));
    const original = isCopy ? stem : path;
    if (PASSING.test(endingOf(original))) continue;
    if (isCopy || (action === 'rename' && endingOf(next) !== endingOf(path) && !PASSING.test(endingOf(next))))
      renamed.add(original);
    else if (action !== 'write' || !read.has(path)) continue;
    if (!damaged.has(original)) damaged.set(original, row);
  }
  const notes = rollups(
    [...written].filter((path) => !read.has(path) && !/(desktop\.ini|thumbs\.db|\.ds_store)$/i.test(path)),
    (paths) => paths.length,
    nameOf,
  );
  return {
    rows: [...damaged.values()],
    paths: [...damaged.keys()],
    renamed: renamed.size,
    note: greatest(notes, ([, folders]) => folders) ?? ['', 0],
  };
}

/** How many files a host read as something recognisable, and wrote back as nothing. */
function scrambledBy({ traffic }: Scene): Map<number, number> {
  const { file } = traffic.events;
  const text = eventTexts(traffic);
  const [known, scrambled] = [new Set<string>(), new Map<number, number>()];
  for (let row = 0; row < file.count; row++) {
    if (text(file.protocol[row]) !== 'smb') continue;
    const [host, type] = [traffic.flows.src[file.flow[row]], text(file.type[row])];
    const key = `${host} ${nameOf(text(file.name[row])).split('.')[0]}`;
    if (!file.upload[row] && type !== 'data' && type !== '') known.add(key);
    else if (file.upload[row] && type === 'data' && known.delete(key))
      scrambled.set(host, (scrambled.get(host) ?? 0) + 1);
  }
  return scrambled;
}

function candidateOf(scene: Scene, all: Rows, scrambledFiles: Map<number, number>): Candidate[] {
  const { smb } = scene.traffic.events;
  const { rows, paths, renamed, note } = damageIn(scene, all);
  if (rows.length < FEWEST_FILES) return [];
  const host = scene.traffic.flows.src[smb.flow[all[0]]];
  const times = timesOfEvents(smb, Uint32Array.from(rows));
  const flows = flowsOfEvents(smb, Uint32Array.from(rows));
  const most = mostWithin(times, BURST_SECONDS);
  const kinds = new Set(paths.map(endingOf)).size;
  const isRenaming = 2 * renamed > rows.length;
  const scrambled = scrambledFiles.get(host) ?? 0;
  const [noteName, folders] = note;
  return [
    {
      host,
      flows,
      clues: [
        clue(
          Math.min(isRenaming ? 16 : 10, doublings(most, 2, 2)),
          () => `It changed ${plural(most, 'file')} within ten minutes.`,
        ),
        clue(
          isRenaming ? (kinds >= MANY_KINDS ? 14 : 2) : 0,
          () => `Files of ${plural(kinds, 'kind')} were given another ending.`,
        ),
        clue(
          scrambled >= FEWEST_FILES ? 14 : 0,
          () => `${plural(scrambled, 'file')} of a known type came back as unrecognisable data.`,
        ),
        clue(
          folders >= MANY_KINDS ? (isRenaming ? 8 : 3) : 0,
          () => `It left “${maskTokens(noteName)}” in ${plural(folders, 'folder')}.`,
        ),
        clue(
          isThroughout(scene, times, 4 * 3600) ? -10 : 0,
          () => 'It does so from start to end, like a scheduled job.',
        ),
      ],
      describe() {
        const { actor, targets, examples, filter } = castOf(scene, flows);
        return {
          identity: `share damage ${actor} > ${examples}`,
          kind: 'share-damage',
          title: `${actor} ${isRenaming ? 'renamed' : 'rewrote'} ${plural(rows.length, 'file')} on the shares of ${targets}`,
          why: `It ${isRenaming ? 'gave another ending to' : 'read and wrote over'} ${plural(rows.length, 'file')}${within(times)}, such as “${maskTokens(paths[0])}”. Ransomware does this as it encrypts a share.`,
          couldAlsoBe: 'A tool that converts, archives or synchronises files.',
          checkNext: [
            `Open one of the files on ${examples}.`,
            `If it is unreadable, take ${actor} off the network at once.`,
          ],
          severity: 'high',
          comparison: null,
          subject: actor,
          filter,
        };
      },
    },
  ];
}

function find(scene: Scene): Candidate[] | string {
  const { flows, events } = scene.traffic;
  const { smb } = events;
  if (smb.count === 0) return 'no SMB operations were seen';
  const text = eventTexts(scene.traffic);
  const done = selectRows(
    smb.count,
    (row) =>
      smb.path[row] !== 0 &&
      ['', 'SUCCESS'].includes(text(smb.status[row])) &&
      !isPipeShare(text(smb.share[row])),
  );
  const scrambled = scrambledBy(scene);
  return splitRows(done, FEWEST_FILES, (row) => flows.src[smb.flow[row]]).flatMap((rows) =>
    candidateOf(scene, rows, scrambled),
  );
}

export const shareDamageDetector = behaviourDetector({
  id: 'share-damage',
  title: 'Mass changes on shares',
  description: 'A host that renames or rewrites file after file on a share.',
  family: 'share-damage',
  needs: ['addresses'],
  quotesContent: true,
  find,
});
