import { formatBytes, formatNumber, plural } from '@shared/base/units';
import { selectRows, sum, topRow } from '../../../base/columns/rows';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isOddConnection, isOutbound, linkChannels, settingClues } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, tailBits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conversationIdentity, over, partiesOf } from '../../kit/words';

/** A photo, or a mail with an attachment. */
const USUAL_BYTES = 1e6;
const LOPSIDED = 3;
/** Acknowledgements alone are a few percent of an upload, so a higher ratio says no more. */
const MOST_RATIO_BITS = 3;

function find(scene: Scene): Candidate[] {
  const { src, role, served, attempts, srcBytes, dstBytes } = scene.census;
  const leaves = (row: number): boolean =>
    served[row] > 0 && role[row] === ROLE.plain && isOutbound(scene, row);
  const sent = new Float64Array(scene.inside.length);
  const rows = selectRows(src.length, (row) => {
    if (!leaves(row)) return false;
    sent[src[row]] += srcBytes[row];
    return srcBytes[row] >= USUAL_BYTES && dstBytes[row] > 0 && srcBytes[row] >= LOPSIDED * dstBytes[row];
  });
  const compare = comparer('Bytes sent per conversation', 'outbound conversations', 'bytes', () =>
    srcBytes.filter((_, row) => leaves(row)),
  );

  return linkChannels(scene, rows).map((channel) => {
    const lead = topRow(channel, srcBytes);
    const own = channel.filter((row) => src[row] === src[lead]);
    const [up, down] = [sum(own, srcBytes), sum(own, dstBytes)];
    const elsewhere = Math.max(0, sent[src[lead]] - up);
    const flows = flowsOf(scene.conversations, channel);
    return {
      host: src[lead],
      flows,
      clues: [
        clue(tailBits(up, USUAL_BYTES, 1.5), () => `It sends ${formatBytes(up)}.`),
        clue(
          Math.min(MOST_RATIO_BITS, tailBits(up / down, 1, 1)),
          () => `That is ${formatNumber(up / down)} times what it receives, where clients mostly receive.`,
        ),
        clue(
          Math.min(MOST_RATIO_BITS, tailBits(up, elsewhere, 1)),
          () => `To all other outside hosts together it sends ${formatBytes(elsewhere)}.`,
        ),
        ...settingClues(scene, channel),
      ],
      describe() {
        const { from, to, on, filter } = partiesOf(scene, channel);
        return {
          identity: conversationIdentity(scene, channel[0]),
          kind: 'upload',
          title: `${from.words} uploaded ${formatBytes(sum(channel, srcBytes))} to ${to.words}`,
          why: `${plural(sum(channel, attempts), 'connection')} on ${on.words}${over(scene, flows)}, in which only ${formatBytes(sum(channel, dstBytes))} came back.`,
          couldAlsoBe: 'A backup, a cloud drive, a video call or a large attachment.',
          checkNext: [
            `Find out who runs ${to.examples}, and whether your organisation uses that service.`,
            `See whether ${from.first} fetched as much from an inside server just before.`,
          ],
          severity: isOddConnection(scene, lead) ? 'high' : 'medium',
          comparison: compare(srcBytes[lead]),
          subject: from.first,
          filter,
          stage: 'control',
        };
      },
    };
  });
}

export const uploadDetector = behaviourDetector({
  id: 'upload',
  title: 'Lopsided uploads',
  description: 'A host that sends far more to an outside server than it gets back.',
  family: CONTACTS,
  needs: ['addresses'],
  find,
});
