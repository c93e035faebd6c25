import { plural } from '@shared/base/units';
import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { plainOf } from '../../../network/encodings';
import { scriptedAgent, tellsOwnAddress, type Agent } from '../../../network/web-software';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { flowsOfEvents, someOf } from '../../kit/acts';
import { isOddService } from '../../kit/channels';
import { behaviourDetector, clue, type Candidate } from '../../kit/define';
import { ownAddressLookUps, ownNameIn, runsWindows } from '../../kit/desktops';
import { goesToStranger, pageWords, splitByPair } from '../../kit/requests';
import { isNameless } from '../../kit/traits';
import { behaviourIdentity, endsOf, over, partyOf, wayWords } from '../../kit/words';

const BITS: Record<Agent['kind'], number> = { engine: 13, component: 6, tool: 4 };
const LOOK_UP_BITS = 6;
const MOST_READ = 20;
/** Windows fetches these for any program that checks a signature. */
const CERTIFICATE = /\.(?:crl|crt|cer|p7c)$|ocsp/i;

function checkIn(scene: Scene, rows: Rows, agent: Agent): Candidate[] {
  const { traffic, census } = scene;
  const { http } = traffic.events;
  const behaviour = scene.behaviours.of[http.flow[rows[0]]];
  const host = census.src[behaviour];
  const isBare = isNameless(scene, behaviour);
  const isAtHome = agent.kind === 'tool' && !runsWindows(scene, host);
  if (isAtHome && (!isBare || census.isAppliance[host])) return [];
  const targets = Array.from(rows.slice(0, MOST_READ), (row) =>
    plainOf(eventTexts(traffic)(http.uri[row]), true),
  );
  const own = ownNameIn(scene, host, targets.join(' '));
  const flows = flowsOfEvents(http, rows);
  const party = partyOf(scene, behaviour);
  const others = census.clients[behaviour] - 1;
  return [
    {
      host,
      flows,
      clues: [
        clue(
          BITS[agent.kind],
          () =>
            `The requests come from ${agent.name}, and ${party} belongs to no vendor or web service that Oddflow knows.`,
        ),
        clue(isAtHome ? -3 : 0, () => 'Such tools are ordinary off Windows.'),
        clue(isBare ? 3 : 0, () => 'No look-up of a name led to the server.'),
        clue(isOddService(scene, behaviour) ? 2 : 0, () => 'The port is not one of the web’s.'),
        clue(own ? 5 : 0, () => `A request holds the name of the host’s own ${own}.`),
        clue(
          -Math.max(0, others),
          () => `${plural(others, 'other host')} here ${others === 1 ? 'calls' : 'call'} the same party.`,
        ),
      ],
      describe() {
        const { from, to, filter } = endsOf(scene, Uint32Array.of(behaviour));
        const pages = [...new Set(Array.from(rows.slice(0, MOST_READ), (row) => pageWords(scene, row)))];
        return {
          identity: behaviourIdentity(scene, behaviour),
          kind: 'scripted',
          title: `${from.words} called ${to.words} with ${agent.name}`,
          why: `${plural(rows.length, 'request')} over plain HTTP${over(scene, flows)}${wayWords(scene, flows)}, for ${someOf(pages)}. A script that checks in, or fetches its next stage, looks like this.`,
          couldAlsoBe: 'An administrator’s script, or an installer.',
          checkNext: [
            `Find out what ran on ${from.first} at that time, and what started it.`,
            `Find out who runs ${to.first}, and since when.`,
          ],
          severity: isAtHome
            ? 'low'
            : agent.kind === 'engine' || (isBare && agent.kind === 'component')
              ? 'high'
              : 'medium',
          comparison: null,
          subject: from.first,
          filter,
          stage: 'control',
        };
      },
    },
  ];
}

/** Too weak to be listed, but it is how many intruders learn where they have landed. */
function addressLookUps(scene: Scene): Candidate[] {
  const { census, behaviours } = scene;
  return splitRows(ownAddressLookUps(scene), 1, census.src).map((own) => ({
    host: census.src[own[0]],
    flows: flowsOf(behaviours, own),
    clues: [clue(LOOK_UP_BITS, () => `${partyOf(scene, own[0])} tells its callers their public address.`)],
    describe() {
      const { from, to, filter } = endsOf(scene, own);
      return {
        identity: behaviourIdentity(scene, own[0]),
        kind: 'address-look-up',
        title: `${from.words} looked up its own public address at ${to.examples}`,
        why: 'A desktop has little need to know its public address, but a program that reports where it runs does.',
        couldAlsoBe: 'A VPN client, a game, a web page or a curious user.',
        checkNext: [`See whom ${from.first} called next.`],
        severity: 'medium',
        comparison: null,
        subject: from.first,
        filter,
        stage: 'control',
      };
    },
  }));
}

function find(scene: Scene): Candidate[] {
  const { http } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const agentOf = textReader(scene.traffic, scriptedAgent);
  const rows = selectRows(
    http.count,
    (row) =>
      agentOf(http.user_agent[row]) &&
      goesToStranger(scene, scene.behaviours.of[http.flow[row]]) &&
      !CERTIFICATE.test(text(http.uri[row])) &&
      !tellsOwnAddress(text(http.host[row])),
  );
  const checkIns = splitByPair(scene, rows).flatMap((own) => {
    const agents = Array.from(own, (row) => agentOf(http.user_agent[row]) ?? []).flat();
    return checkIn(
      scene,
      own,
      agents.reduce((a, b) => (BITS[b.kind] > BITS[a.kind] ? b : a)),
    );
  });
  return [...checkIns, ...addressLookUps(scene)];
}

export const scriptedDetector = behaviourDetector({
  id: 'scripted',
  title: 'Scripts that call out',
  description:
    'A scripting engine or download tool that talks to an obscure party, and desktops that look up their own address.',
  family: 'scripted',
  needs: ['addresses'],
  quotesContent: true,
  find,
});
