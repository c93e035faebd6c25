import { formatBytes, plural } from '@shared/base/units';
import { selectRows, sum } from '../../../base/columns/rows';
import { packedIn, plainOf } from '../../../network/encodings';
import { isOddAgent } from '../../../network/web-software';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { flowsOfEvents } from '../../kit/acts';
import { clue, doublings } from '../../kit/define';
import { isDesktop, isGoBetween, ownNameIn } from '../../kit/desktops';
import { goesToStranger, splitByPair, visitRequests } from '../../kit/requests';
import { isNameless } from '../../kit/traits';
import { LABEL_BITS, type Leak } from './leak';

const MUCH_BYTES = 100_000;
const READ_BYTES = 2e6;
const MOST_READ = 8;

/** What desktops post over plain HTTP, from no page, to a party that hardly anybody else uses. */
export function posts(scene: Scene): Leak[] {
  const { traffic, behaviours, census } = scene;
  const { http, file } = traffic.events;
  const text = eventTexts(traffic);
  const behaviourOf = (row: number): number => behaviours.of[http.flow[row]];
  const pairs = splitByPair(
    scene,
    selectRows(
      http.count,
      (row) =>
        http.request_bytes[row] > 0 &&
        http.referrer[row] === 0 &&
        goesToStranger(scene, behaviourOf(row)) &&
        !/ocsp/.test(text(http.host[row]) + text(http.declared_type[row])),
    ),
  ).filter(([row]) => !isGoBetween(scene, census.src[behaviourOf(row)]));
  if (pairs.length === 0) return [];

  // Telemetry is often compressed, but seldom a bundle of files.
  const isBundle = textReader(traffic, (mime) => /[/-](?:zip|rar|7z|cab|tar)\b/.test(mime));
  const bundles = new Set(
    selectRows(file.count, (row) => file.upload[row] && isBundle(file.mime[row])).map(
      (row) => file.flow[row],
    ),
  );
  const labelled = new Set<number>();
  const label = (row: number, sent: string): void => {
    const readings = [plainOf(sent, true), sent.replaceAll('\0', ''), ...packedIn(sent)];
    if (ownNameIn(scene, census.src[behaviourOf(row)], readings.join(' ')) === 'machine')
      labelled.add(behaviourOf(row));
  };
  const firsts = Uint32Array.from(pairs.flatMap((rows) => [...rows.slice(0, MOST_READ)]));
  for (const row of firsts) label(row, text(http.uri[row]));
  visitRequests(scene, firsts, READ_BYTES, (row, request) =>
    label(row, request.slice(request.indexOf('\r\n\r\n')).slice(0, 4096)),
  );

  return pairs.flatMap((rows): Leak[] => {
    const behaviour = behaviourOf(rows[0]);
    const host = census.src[behaviour];
    const flows = flowsOfEvents(http, rows);
    const bytes = sum(rows, http.request_bytes);
    const hasBundle = flows.some((flow) => bundles.has(flow));
    const agent = text(http.user_agent[rows[0]]);
    const [isOdd, isBare, isLabelled] = [
      isOddAgent(agent),
      isNameless(scene, behaviour),
      labelled.has(behaviour),
    ];
    const isMuch = rows.some((row) => http.request_bytes[row] >= MUCH_BYTES);
    const isLoot = hasBundle || isMuch;
    const signs = [isLoot, isOdd, isBare, isLabelled].filter(Boolean).length;
    if (!isLoot && signs < 2) return [];
    // A short capture may not show what kind of host it is.
    if (!isDesktop(scene, host) && !(hasBundle && !census.isAppliance[host]) && signs < 3) return [];
    const what = hasBundle ? 'an archive' : formatBytes(bytes);
    return [
      {
        behaviour,
        flows,
        way: 'HTTP',
        did: `posted ${what} to`,
        clues: [
          clue(
            hasBundle ? 10 : isMuch ? 4 + Math.min(3, doublings(bytes, MUCH_BYTES, 1)) : 2,
            () =>
              `It posts ${what} in ${plural(rows.length, 'request')} over plain HTTP, from no page, to a party that hardly another host uses.`,
          ),
          clue(isOdd ? 3 : 0, () =>
            agent ? 'Its user agent is not that of a browser or a product.' : 'It sends no user agent.',
          ),
          clue(isBare ? 4 : 0, () => 'No look-up of a name led to the server.'),
          clue(
            isLabelled ? LABEL_BITS.machine - 2 : 0,
            () => 'What it sends holds the name of its own machine.',
          ),
        ],
        stake: (hasBundle && signs >= 2) || signs >= 3 ? 'high' : 'medium',
        isCheckIn: !isLoot,
      },
    ];
  });
}
