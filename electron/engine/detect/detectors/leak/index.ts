import { formatBytes, plural } from '@shared/base/units';
import { sum } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import { behaviourDetector, type Candidate } from '../../kit/define';
import { behaviourIdentity, endsOf, over, wayWords } from '../../kit/words';
import type { Leak } from './leak';
import { posts } from './posts';
import { mails, storedFiles } from './transfers';

const INNOCENT: Record<Leak['way'], string> = {
  mail: 'A program that reports by mail, such as a backup job.',
  FTP: 'Somebody who publishes a web site, or a backup job.',
  HTTP: 'A crash report, or a program’s telemetry.',
};

function candidateOf(scene: Scene, { behaviour, flows, way, did, clues, stake, isCheckIn }: Leak): Candidate {
  const { srcBytes, dstBytes } = scene.traffic.flows;
  return {
    host: scene.census.src[behaviour],
    flows,
    clues,
    describe() {
      const { from, to, filter } = endsOf(scene, Uint32Array.of(behaviour));
      const bytes = sum(flows, (flow) => srcBytes[flow] + dstBytes[flow]);
      const signs = clues.filter(({ bits }) => bits > 0).map(({ text }) => text());
      return {
        identity: behaviourIdentity(scene, behaviour),
        kind: `leak-by-${way.toLowerCase()}`,
        title: `${from.words} ${did} ${to.words}`,
        why: `${plural(flows.length, 'flow')}${bytes > 0 ? ` of ${formatBytes(bytes)}` : ''}${over(scene, flows)}${wayWords(scene, flows)}. ${signs.slice(0, 3).join(' ')}`,
        couldAlsoBe: INNOCENT[way],
        checkNext: [
          'Read what was sent. If it holds passwords or cookies, change them.',
          `Find the program on ${from.first} that sent it.`,
        ],
        severity: stake,
        comparison: null,
        subject: from.first,
        filter,
        stage: isCheckIn ? 'control' : 'upload',
      };
    },
  };
}

export const leakDetector = behaviourDetector({
  id: 'leak',
  title: 'Data leaving a desktop',
  description: 'Archives, files and messages that a desktop sends out by plain HTTP, FTP or mail.',
  family: 'leak',
  needs: ['addresses'],
  find: (scene) =>
    [...posts(scene), ...mails(scene), ...storedFiles(scene)].map((leak) => candidateOf(scene, leak)),
});
