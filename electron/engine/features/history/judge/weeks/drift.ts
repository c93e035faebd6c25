import { median, sumOf } from '@shared/base/statistics';
import { formatDay } from '@shared/base/time';
import { formatBytes, plural } from '@shared/base/units';
import { clue, doublings } from '../../../../detect/kit/define';
import { listed, serviceWords } from '../../../../detect/kit/words';
import { isKnown, portOf, WEB } from '../../../../network/ports';
import { FEWEST_CLIENTS, groupOf, type Conduct } from '../../../../traffic/behaviours/peer-groups';
import { HEADING, isNoise, type SummaryRow } from '../../summary/rows';
import { MOST_MEMBERS } from '../../summary/signatures';
import { memberOf, searchClue, weighed, type Found } from '../draft';
import { medianOn, type Past } from '../past';
import { isOutbound, serviceName, thingKey } from '../things';

const FEWEST_DAYS = 7;
const FEWEST_PEERS = 4;
const RECENT_DAYS = 3;
const MOST_BITS_PER_HABIT = 4;
/** Systems hand out the ports from here on as they come. */
const FIRST_PASSING_PORT = 32768;

/** A service of an inside server, or a port outside. */
interface Habit {
  row: SummaryRow;
  days: Set<number>;
}

function groupsOf(rows: SummaryRow[]): Map<string, string> {
  const conduct = new Map<string, Conduct & { most: number }>();
  const clients = new Map<string, Set<string>>();
  const of = (host: string): Conduct & { most: number } =>
    conduct.get(host) ??
    (conduct.set(host, { calls: 0, callsOutside: 0, browsed: 0, answers: 0, most: 0 }), of(host));
  for (const row of rows) {
    if (isNoise(row)) continue;
    if (row.direction !== HEADING.inbound) of(row.client).calls++;
    if (isOutbound(row)) {
      of(row.client).callsOutside++;
      if (WEB.has(row.service) && row.served > 0) of(row.client).browsed++;
    } else if (row.served > 0) {
      const server = of(row.server);
      const { size } = clients
        .set(serviceName(row), (clients.get(serviceName(row)) ?? new Set<string>()).add(row.client))
        .get(serviceName(row)) as Set<string>;
      server.answers++;
      if (size >= FEWEST_CLIENTS && size > server.most && portOf(row.service) >= 0)
        Object.assign(server, { most: size, mainService: row.service });
    }
  }
  return new Map([...conduct].map(([host, own]) => [host, groupOf(own)]));
}

/** A host that acted like its peers in the early days, and has since taken up what they do not do. */
export class Drift {
  private readonly habits = new Map<string, Map<string, Habit>>();
  /** Per host, its group on each early day. */
  private readonly groups = new Map<string, string[]>();
  private readonly earlyDays: number;

  constructor(private readonly past: Past) {
    this.earlyDays = past.days.length >= FEWEST_DAYS ? Math.ceil(past.days.length / 4) : 0;
  }

  take(rows: SummaryRow[], at: number): void {
    if (this.earlyDays === 0) return;
    if (at < this.earlyDays)
      for (const [host, group] of groupsOf(rows))
        this.groups.set(host, [...(this.groups.get(host) ?? []), group]);
    for (const row of rows) {
      if (isNoise(row) || row.served === 0 || row.direction === HEADING.inbound) continue;
      if (isOutbound(row) ? !isKnown(row.service) : portOf(row.service) >= FIRST_PASSING_PORT) continue;
      const own = this.habits.get(row.client) ?? new Map<string, Habit>();
      const key = isOutbound(row) ? String(row.service) : serviceName(row);
      this.habits.set(
        row.client,
        own.set(key, { row, days: (own.get(key)?.days ?? new Set<number>()).add(at) }),
      );
    }
  }

  found(): Found[] {
    const members = new Map<string, string[]>();
    for (const [host, groups] of this.groups) {
      const votes = (group: string): number => groups.filter((other) => other === group).length;
      const [group] = groups.toSorted((a, b) => votes(b) - votes(a));
      (members.get(group) ?? (members.set(group, []).get(group) as string[])).push(host);
    }
    return [...members].flatMap(([group, hosts]) =>
      hosts.length > FEWEST_PEERS ? this.strays(group, hosts) : [],
    );
  }

  private strays(group: string, hosts: string[]): Found[] {
    const { now, days, things, hostCount } = this.past;
    const users = new Map<string, number>();
    for (const host of hosts)
      for (const key of this.habits.get(host)?.keys() ?? []) users.set(key, (users.get(key) ?? 0) + 1);
    const places = [...days.keys()];
    const sentOn = (host: string, chosen: number[]): number =>
      medianOn(
        things.get(thingKey('host', host))?.course.of('sent') ?? new Float32Array(days.length),
        chosen,
      );
    const peersSend = median(Float64Array.from(hosts, (host) => sentOn(host, places.slice(-RECENT_DAYS))));

    return hosts.flatMap((host) => {
      const taken = [...(this.habits.get(host) ?? [])]
        .map(([key, habit]) => ({ ...habit, began: Math.min(...habit.days), users: users.get(key) ?? 1 }))
        .filter((habit) => habit.began >= this.earlyDays && habit.users <= 1 + hosts.length / 10)
        .filter((habit) => habit.days.size > 1 && Math.max(...habit.days) > now - RECENT_DAYS);
      const [sent, sends] = [places.slice(0, this.earlyDays), places.slice(-RECENT_DAYS)].map((chosen) =>
        sentOn(host, chosen),
      );
      const growth = doublings(sends, 2 * Math.max(sent, peersSend, 1e6), 3);
      if (taken.length < 3 && !(taken.length > 0 && growth > 0)) return [];
      const words = taken.map(
        ({ row }) => `${serviceWords(row.service)} ${isOutbound(row) ? 'outside' : `of ${row.server}`}`,
      );
      const clues = [
        clue(
          sumOf(taken.slice(0, MOST_MEMBERS), (habit) =>
            Math.min(MOST_BITS_PER_HABIT, Math.log2(hosts.length / habit.users)),
          ),
          () => `Hardly any of the ${hosts.length} ${group} use these services.`,
        ),
        clue(
          growth,
          () =>
            `It sends ${formatBytes(sends)} a day, against ${formatBytes(sent)} at first and ${formatBytes(peersSend)} for its peers.`,
        ),
        searchClue(hostCount),
      ];
      const began = Math.min(...taken.map((habit) => habit.began));
      return weighed(clues, () => ({
        kind: 'drift',
        subject: host,
        members: taken.slice(0, MOST_MEMBERS).map(({ row }) => memberOf(row)),
        flows: sumOf(taken, (habit) => (habit.days.has(now) ? habit.row.flows : 0)),
        title: `${host} is drifting away from the other ${group}`,
        why: `Since ${formatDay(days[began])} it has taken up ${plural(taken.length, 'service')} that they do not use: ${listed(words.length > 4 ? [...words.slice(0, 3), `${words.length - 3} more`] : words)}.`,
        couldAlsoBe: 'A machine with a new user or a new job.',
        checkNext: [
          `Ask who uses ${host}, and what for.`,
          'Look at the logins on the servers that it has begun to call.',
        ],
        severity: 'medium',
        filter: `src = ${host}`,
        began,
        trend: places.map((at) => taken.filter((habit) => habit.days.has(at)).length),
      }));
    });
  }
}
