import type { Scene } from '../../../traffic/behaviours/scene';
import { behaviourDetector, CONTACTS, type Candidate } from '../../kit/define';
import { bulkyQueries } from './bulk';
import { channelsInDns } from './channels';
import { generatedDomains } from './generated';
import { gatherQuestions } from './questions';
import { reverseSweeps } from './sweeps';

function find(scene: Scene): Candidate[] | string {
  const questions = gatherQuestions(scene);
  const bulky = bulkyQueries(scene, questions.dns);
  if (!bulky && questions.dns.count === 0) return 'there is no DNS traffic';
  return [
    ...channelsInDns(scene, questions),
    ...generatedDomains(scene, questions),
    ...reverseSweeps(scene, questions),
    ...(bulky ?? []),
  ];
}

export const dnsDetector = behaviourDetector({
  id: 'dns',
  title: 'DNS misuse',
  description: 'Data, commands and timers in DNS, and look-ups of generated domains.',
  family: 'dns',
  implies: ['payload', CONTACTS],
  needs: ['addresses', 'ports'],
  find,
});
