import { formatBytes, plural } from '@shared/base/units';
import { selectRows, splitRows, sum, topRow } from '../../../base/columns/rows';
import { WEB } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isOutbound, linkChannels } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { MEASURES } from '../../kit/measures';
import { stakeOfUpload, isExplained, settingClues } from '../../kit/setting';
import { bulkOf, isVendorLink } from '../../kit/traits';
import { measuredClue } from '../../kit/usual';
import { behaviourIdentity, over, endsOf, wayWords } from '../../kit/words';

const LOPSIDED = 3;
const FEWEST_PIECES = 8;
/** A host that does little else has nothing to compare with, so a higher ratio says no more. */
const MOST_RATIO_BITS = 3;

function find(scene: Scene): Candidate[] {
  const { src, service, clients, served, attempts, srcBytes, dstBytes } = scene.census;
  const leaves = (behaviour: BehaviourId): boolean => served[behaviour] > 0 && isOutbound(scene, behaviour);
  const sent = new Float64Array(scene.inside.length);
  const chosen = selectRows(src.length, (behaviour) => {
    if (!leaves(behaviour)) return false;
    sent[src[behaviour]] += srcBytes[behaviour];
    const net = scene.profiles.sent[behaviour];
    return (
      net >= MEASURES.sent.least &&
      srcBytes[behaviour] >= LOPSIDED * dstBytes[behaviour] &&
      !isExplained(scene, behaviour, 'sent', net)
    );
  });
  const compare = comparer('Bytes sent per behaviour', 'outbound behaviours', 'bytes', () =>
    srcBytes.filter((_, behaviour) => leaves(behaviour)),
  );

  // Many uploads by one host to sites that nobody else uses may be one, cut into pieces.
  const isPiece = (behaviour: BehaviourId): boolean =>
    clients[behaviour] <= 1 && WEB.has(service[behaviour]) && !isVendorLink(scene, behaviour);
  const pieces = new Set(splitRows(chosen.filter(isPiece), FEWEST_PIECES, src).flatMap((own) => [...own]));

  return linkChannels(scene, chosen, (behaviour) => Number(pieces.has(behaviour))).map((channel) => {
    const lead = topRow(channel, srcBytes);
    const own = channel.filter((behaviour) => src[behaviour] === src[lead]);
    const [up, down] = [sum(own, srcBytes), sum(own, dstBytes)];
    const elsewhere = Math.max(0, sent[src[lead]] - up);
    const flows = bulkOf(flowsOf(scene.behaviours, channel), scene.traffic.flows.srcBytes);
    return {
      host: src[lead],
      oneOfAll: true,
      flows,
      clues: [
        measuredClue(scene, lead, 'sent', up - down),
        clue(
          elsewhere > 0 ? Math.min(MOST_RATIO_BITS, doublings(up, elsewhere, 1)) : 0,
          () => `To all other outside hosts together it sends ${formatBytes(elsewhere)}.`,
        ),
        ...settingClues(scene, channel, lead),
      ],
      describe() {
        const { from, to, on, filter } = endsOf(scene, channel);
        return {
          identity: behaviourIdentity(scene, channel[0]),
          kind: 'upload',
          title: `${from.words} uploaded ${formatBytes(sum(channel, srcBytes))} to ${to.words}`,
          why: `${plural(Math.min(flows.length, sum(channel, attempts)), 'connection')} on ${on.words}${over(scene, flows)}${wayWords(scene, flows)}, in which only ${formatBytes(sum(channel, dstBytes))} came back.`,
          couldAlsoBe: 'A backup, a cloud drive, a video call or a large attachment.',
          checkNext: [
            `Find out who runs ${to.examples}, and whether your organisation uses that service.`,
            `See whether ${from.first} fetched as much from an inside server just before.`,
          ],
          severity: stakeOfUpload(scene, lead, up),
          comparison: compare(srcBytes[lead]),
          subject: from.first,
          filter,
          stage: 'upload',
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
