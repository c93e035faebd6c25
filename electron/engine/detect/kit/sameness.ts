import { formatBytes, formatShare } from '@shared/base/units';
import type { Rows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import { clue, type Clue } from './define';
import { commonSize } from './traits';
import { USUAL } from './usual';

/** What it is worth that most of these calls have one size. */
export function sameness(scene: Scene, calls: Rows): Clue {
  const { srcBytes, dstBytes } = scene.traffic.flows;
  // A sensor may have counted the answers only.
  const isCounted = srcBytes[calls[0]] > 0;
  const common = commonSize(scene, calls, isCounted ? srcBytes : dstBytes);
  return clue(
    common ? USUAL.traits.alike : 0,
    () =>
      `${formatShare(common?.share ?? 0)} of the calls ${isCounted ? 'send' : 'receive'} about ${formatBytes(common?.size ?? 0)}.`,
  );
}
