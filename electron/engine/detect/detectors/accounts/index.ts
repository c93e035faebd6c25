import { behaviourDetector } from '../../kit/define';
import { Logins } from './logins';
import { passwordCandidates } from './passwords';
import { ticketCandidates } from './tickets';

export const accountsDetector = behaviourDetector({
  id: 'accounts',
  title: 'Attacks on accounts',
  description:
    'Password spraying and guessing, tests of which accounts exist, and Kerberos tickets collected for cracking.',
  family: 'accounts',
  needs: ['addresses'],
  find(scene) {
    if (scene.traffic.events.login.count === 0) return 'no logins were seen';
    const logins = new Logins(scene);
    return [...passwordCandidates(logins), ...ticketCandidates(logins)];
  },
});
