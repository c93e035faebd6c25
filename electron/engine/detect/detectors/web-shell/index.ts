import { plural } from '@shared/base/units';
import { FAINT_BITS } from '@shared/findings/ranking';
import { distinct } from '../../../base/columns/rows';
import { isInStaticFolder } from '../../../network/web-software';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import { flowsOfEvents, timesOfEvents, within } from '../../kit/acts';
import { behaviourDetector, clue, totalBits, type Candidate } from '../../kit/define';
import { filterOfFlows, isBrowsing, isInsider, outputInAnswers, pageWords, pathOf } from '../../kit/requests';
import { behavioursOf, endsOf } from '../../kit/words';
import { findUses, type Use } from './pages';
import { dialogueClues, orderClues, ordersOf, servedAmong, tunnelClues, uploadClues } from './signs';

const MOST_READ = 50;

function candidateOf(scene: Scene, use: Use, mayRead: () => boolean): Candidate[] {
  const { traffic, inside } = scene;
  const { http } = traffic.events;
  const served = servedAmong(scene, use.rows);
  if (served.length === 0) return [];
  const [first] = served;
  const orders = ordersOf(use, served);
  const [upload, tunnel] = [uploadClues(scene, use), tunnelClues(scene, use, served)];
  const signs = [...orderClues(orders), ...tunnel, ...dialogueClues(scene, use, served)];
  if (signs.length === 0 && (use.isLinked || totalBits(upload) < FAINT_BITS)) return [];

  const flows = flowsOfEvents(http, use.rows);
  const client = traffic.flows.src[flows[0]];
  const output = mayRead() ? outputInAnswers(scene, flows) : undefined;
  const isStatic = use.isScript && isInStaticFolder(pathOf(eventTexts(traffic)(http.uri[first])));
  const isIgnored =
    !output && upload.length === 0 && distinct(served, (row) => http.response_bytes[row] || 0) === 1;
  const isProbe = !isInsider(scene, client) && isIgnored;
  const isOutward = inside[client] === 1 && !inside[traffic.flows.dst[flows[0]]];
  const outwardBits = isBrowsing(scene, first) ? -12 : isOutward ? -6 : 0;
  const clues = [
    ...signs,
    ...upload,
    clue(output ? 10 : 0, () => `An answer holds ${output}.`),
    use.isLinked
      ? clue(-5, () => 'Another page of the server leads to it.')
      : clue(
          use.isScript ? 4 : 0,
          () =>
            `No page links to this script, and ${use.clients === 1 ? 'no' : 'only one'} other client uses it.`,
        ),
    clue(isStatic ? 4 : 0, () => 'It lies in a folder for uploads or static files.'),
    clue(isProbe ? -7 : 0, () => 'Scanners try commands on any page, and most pages ignore them.'),
    clue(orders.length === 0 ? outwardBits : 0, () => 'Many programs report to their makers in this way.'),
  ];
  if (totalBits(clues) < FAINT_BITS) return [];
  const isShown = orders.length > 0 || use.bodies.opaque > 0 || upload.length + tunnel.length > 0;
  return [
    {
      host: client,
      flows,
      clues,
      describe() {
        const { from, to } = endsOf(scene, behavioursOf(scene, flows));
        const page = pageWords(scene, first);
        const told = [...signs, ...upload].filter(({ bits }) => bits > 0).slice(0, 2);
        return {
          identity: `web shell ${from.first} > ${to.first} ${page}`,
          kind: tunnel.length > 0 ? 'web-tunnel' : 'web-shell',
          title: `${from.words} uses ${page} on ${to.words} like a ${tunnel.length > 0 ? 'tunnel through a ' : ''}web shell`,
          why: `${plural(use.rows.length, 'request')}${within(timesOfEvents(http, use.rows))} to ${page}. ${told.map(({ text }) => text()).join(' ')}`,
          couldAlsoBe:
            'An administrator’s console, or a program with an interface of its own on this server.',
          checkNext: [
            `Find the file behind this page on ${to.first}, and when and by whom it was written.`,
            'See which processes the web server started at these times.',
          ],
          severity: isShown ? 'high' : 'medium',
          comparison: null,
          subject: to.first,
          filter: filterOfFlows(scene, flows),
          stage: 'control',
        };
      },
    },
  ];
}

function find(scene: Scene): Candidate[] {
  let read = 0;
  return findUses(scene).flatMap((use) => candidateOf(scene, use, () => read++ < MOST_READ));
}

export const webShellDetector = behaviourDetector({
  id: 'web-shell',
  title: 'Web shells',
  description: 'A page that one client uses to run commands on a server, or to tunnel through it.',
  family: 'web-shell',
  implies: ['payload'],
  needs: ['addresses'],
  quotesContent: true,
  find,
});
