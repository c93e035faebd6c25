import { plural } from '@shared/base/units';
import { oneOf } from '@shared/filter/write';
import { distinct, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { EventTable } from '../../../traffic/events/event-tables';
import { addressCodes, eventTexts } from '../../../traffic/events/readers';
import { flowsOfEvents, mostWithin, timesOfEvents, within } from '../../kit/acts';
import { clue, doublings, type Candidate, type Habits } from '../../kit/define';

const RACE_SECONDS = 10;
/** After a power cut, this many hosts may ask at once. */
const USUAL_NEWCOMERS = 16;
const CLIENT_PORT = 68;
const ANY_SERVER = 'DHCP server';
const serverFact = (server: string): string => `${ANY_SERVER} ${server}`;

function rowsThat({ traffic }: Scene, ...actions: string[]): Rows {
  const { link } = traffic.events;
  const text = eventTexts(traffic);
  return selectRows(link.count, (row) => actions.includes(text(link.action[row])));
}

const grantsIn = (scene: Scene): Rows =>
  rowsThat(scene, 'offer', 'ack').filter((row) => scene.traffic.events.link.target[row]);

export function serverFacts(scene: Scene): string[] {
  const servers = new Set(grantsIn(scene).map((row) => scene.traffic.events.link.target[row]));
  return [...servers].flatMap((server) => [ANY_SERVER, serverFact(eventTexts(scene.traffic)(server))]);
}

/** Two servers of one site may both answer a client, but they name the same gateway, and each other or themselves as name servers. */
function contradict({ gateway, resolver, target }: EventTable<'link'>, a: number, b: number): boolean {
  const differs = (column: Uint32Array): boolean =>
    column[a] !== 0 && column[b] !== 0 && column[a] !== column[b];
  const arePartners = [a, b].every((row) => resolver[row] === target[row] && gateway[row] !== target[row]);
  return differs(gateway) || (differs(resolver) && !arePartners);
}

export function rogueServers(scene: Scene, habits: Habits): Candidate[] {
  const { traffic } = scene;
  const { link } = traffic.events;
  const text = eventTexts(traffic);
  const grants = grantsIn(scene);
  const servers = new Map(splitRows(grants, 1, link.target).map((rows) => [link.target[rows[0]], rows]));
  const clients = new Map([...servers].map(([server, rows]) => [server, distinct(rows, link.mac)]));
  const namesItself = (row: number): boolean =>
    link.target[row] === link.gateway[row] || link.target[row] === link.resolver[row];
  /** The rightful server is in the baseline, has more clients, or sits where routers do. */
  const standing = (row: number): number => {
    const server = text(link.target[row]);
    const signs =
      8 * Number(serverFact(server) in habits) +
      2 * Number(/\.(1|254)$/.test(server)) -
      Number(namesItself(row));
    return signs + Math.log2(clients.get(link.target[row]) ?? 1);
  };

  /** By the doubtful server: its grant, and the other's. */
  const races = new Map<number, number[]>();
  for (const rows of splitRows(grants, 2, link.mac))
    for (let at = 1; at < rows.length; at++) {
      const [a, b] = [rows[at - 1], rows[at]];
      if (
        link.target[a] === link.target[b] ||
        link.time[b] - link.time[a] > RACE_SECONDS ||
        !contradict(link, a, b)
      )
        continue;
      const pair = standing(a) < standing(b) ? [a, b] : [b, a];
      races.set(link.target[pair[0]], pair);
    }

  return [...servers].map(([code, rows]) => {
    const server = text(code);
    const race = races.get(code);
    const own = race?.[0] ?? rows[0];
    const settings = (row: number): string =>
      `gateway ${text(link.gateway[row]) || 'none'} and name server ${text(link.resolver[row]) || 'none'}`;
    const rivalry = race
      ? `, where ${text(link.target[race[1]])} told the same client ${settings(race[1])}`
      : '';
    const isNew = ANY_SERVER in habits && !(serverFact(server) in habits);
    return {
      host: addressCodes(traffic)(server),
      flows: flowsOfEvents(link, rows),
      clues: [
        clue(race ? 20 : 0, () => 'Two DHCP servers answered one client, and contradicted each other.'),
        clue(isNew ? 16 : 0, () => 'In the baseline it gives out no leases.'),
        clue(
          (race || isNew) && namesItself(own) ? 6 : 0,
          () => 'It names itself, and so draws the traffic of its clients.',
        ),
      ],
      describe: () => ({
        identity: `rogue DHCP ${server}`,
        kind: 'rogue-dhcp',
        title: `${server} seems to be a rogue DHCP server`,
        why: `It answered ${plural(clients.get(code) ?? 1, 'client')} with ${settings(own)}${rivalry}.`,
        couldAlsoBe: 'A home router or a virtual machine that was plugged in by mistake.',
        checkNext: [`Find the switch port of ${server}.`, 'Have its clients renew their leases.'],
        severity: 'high',
        comparison: null,
        subject: server,
        filter: `${oneOf('host', [server])} and port = 67`,
      }),
    };
  });
}

/** Requests for leases under ever new hardware addresses, which then never speak for themselves. */
export function starvation(scene: Scene): Candidate[] {
  const { flows, events } = scene.traffic;
  const { link } = events;
  const text = eventTexts(scene.traffic);
  const known = new Set(rowsThat(scene, 'ask', 'answer', 'announce', 'probe').map((row) => link.mac[row]));
  // A relay sends for others too, but from the servers' port.
  const isDirect = (flow: number): boolean =>
    flows.sport[flow] === CLIENT_PORT || flows.dport[flow] === CLIENT_PORT;
  const rows = rowsThat(scene, 'discover').filter(
    (row) => isDirect(link.flow[row]) && !known.has(link.mac[row]) && known.add(link.mac[row]),
  );
  const times = timesOfEvents(link, rows);
  const most = mostWithin(times, 60);
  if (most <= USUAL_NEWCOMERS) return [];
  const sender = distinct(rows, link.frame_mac) === 1 ? text(link.frame_mac[rows[0]]) : '';
  const makers = new Set(Array.from(rows, (row) => text(link.mac[row]).slice(0, 8))).size;
  const count = (macs: number): string => plural(macs, 'new hardware address', 'new hardware addresses');
  return [
    {
      host: 0,
      flows: flowsOfEvents(link, rows),
      clues: [
        clue(
          Math.min(12, doublings(most, USUAL_NEWCOMERS, 4)),
          () => `${count(most)} asked for a lease within a minute.`,
        ),
        clue(sender ? 12 : 0, () => `All the frames came from ${sender}.`),
        clue(
          makers > 0.9 * rows.length ? 8 : 0,
          () => 'Hardly two of them have the same maker, as if they were made up.',
        ),
      ],
      describe: () => ({
        identity: 'DHCP starvation',
        kind: 'dhcp-starvation',
        title: `${count(rows.length)} flooded DHCP with requests for leases`,
        why: `They asked${within(times)}, and none was heard from otherwise. Such starvation empties the server’s pool, and makes room for another server.`,
        couldAlsoBe: 'A load test, or many devices that start at once.',
        checkNext: [
          `Find the switch port ${sender ? `of ${sender}` : 'with that many addresses'}.`,
          'See how full the pool is.',
        ],
        severity: 'high',
        comparison: null,
        subject: '',
        filter: 'port = 67',
      }),
    },
  ];
}
