import { group } from 'd3';
import { formatCount, formatShare, plural } from '@shared/base/units';
import { joinRows } from '../../../base/columns/rows';
import { isLocalName, isRented } from '../../../network/domains';
import { looksRandom } from '../../../network/name-shapes';
import { isWellKnown } from '../../../network/well-known';
import type { Scene } from '../../../traffic/behaviours/scene';
import { flowsOfEvents, someOf } from '../../kit/acts';
import { clue, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, over } from '../../kit/words';
import type { Asking, Questions } from './questions';

/** Typing errors, dead links and names that nobody can pronounce. */
const USUAL_DOMAINS = 4;
const USUAL_SHARE = 0.1;
const RANDOM_BITS = 4;

/** Malware that generates its server's name tries many domains that nobody has registered, or nobody would choose. */
export function generatedDomains(scene: Scene, { dns, text, askings }: Questions): Candidate[] {
  const isMissing = ({ rows }: Asking): boolean =>
    rows.some((row) => text(dns.rcode[row]) === 'NXDOMAIN') && rows.every((row) => dns.answers[row] === 0);
  const isRandom = ({ domain }: Asking): boolean => looksRandom(domain.split('.')[0]);
  const isDoubtful = (asking: Asking): boolean => {
    const { domain, rows } = asking;
    if (isLocalName(domain) || isWellKnown(domain) || text(dns.type[rows[0]]) === 'MX') return false;
    // Clouds hand out random names all day.
    return isMissing(asking) || (isRandom(asking) && !isRented(domain));
  };
  const hosts = [...group(askings, ({ host }) => host)].map(([host, all]) => ({
    host,
    all,
    doubtful: all.filter(isDoubtful),
  }));
  const compare = comparer('Such domains per host', 'hosts that look up names', 'count', () =>
    hosts.map(({ doubtful }) => doubtful.length),
  );

  return hosts
    .filter(({ doubtful }) => doubtful.length >= 2 * USUAL_DOMAINS)
    .map(({ host, all, doubtful }) => {
      const [missing, random] = [isMissing, isRandom].map((test) => doubtful.filter(test).length);
      const isMostlyMissing = 2 * missing >= doubtful.length;
      const share = doubtful.length / all.length;
      const flows = flowsOfEvents(dns, joinRows(doubtful.map(({ rows }) => rows)));
      return {
        host,
        flows,
        clues: [
          clue(
            doublings(doubtful.length, USUAL_DOMAINS, 3),
            () =>
              `It asks for ${plural(doubtful.length, 'domain')} that do not exist or that look generated.`,
          ),
          // A resolver or a mail server meets many only because it asks so much.
          clue(
            Math.min(2, 4 * Math.log2(share / USUAL_SHARE)),
            () => `They are ${formatShare(share)} of the domains that it looks up.`,
          ),
          clue(
            isMostlyMissing && 2 * random >= doubtful.length ? RANDOM_BITS : 0,
            () => `${formatCount(missing)} do not exist, and ${formatCount(random)} look random.`,
          ),
        ],
        describe() {
          const from = address(scene, host);
          return {
            identity: `missing domains ${from}`,
            kind: 'failed-lookups',
            title: `${from} looked up ${formatCount(isMostlyMissing ? missing : random)} domains that ${isMostlyMissing ? 'do not exist' : 'look generated'}`,
            why: `${plural(flows.length, 'look-up')}${over(scene, flows)}, for ${someOf(doubtful.map(({ domain }) => domain))}.`,
            couldAlsoBe:
              'A mail server that checks senders, a crawler, or a resolver that blocks advertising.',
            checkNext: [
              'Read the names: generated ones look random.',
              `See whether one such name did resolve, and what ${from} sent to that address.`,
            ],
            severity: 2 * random >= doubtful.length || share > 0.5 ? 'high' : 'medium',
            comparison: compare(doubtful.length),
            subject: from,
            filter: `src = ${from} and dns`,
            stage: 'control',
          };
        },
      };
    });
}
