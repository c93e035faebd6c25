import { formatDay } from '@shared/base/time';
import { plural } from '@shared/base/units';
import type { Member } from '@shared/case/network';
import { allOf } from '@shared/filter/write';
import { clue } from '../../../../detect/kit/define';
import { tailClue, USUAL } from '../../../../detect/kit/usual';
import { listed, serviceWords } from '../../../../detect/kit/words';
import { kindOfPort, REMOTE_LOGIN } from '../../../../network/ports';
import { FEWEST_CALLS } from '../../../../traffic/behaviours/rhythm';
import { HEADING, isNoise, type SummaryRow } from '../../summary/rows';
import { MOST_MEMBERS } from '../../summary/signatures';
import { searchClue, serviceFilter, weighed, type Found } from '../draft';
import type { Past } from '../past';

const FEWEST_TARGETS = 10;
const FEWEST_DAYS = 4;
/** Enough to greet a service and leave. */
const BRIEF_BYTES = 20_000;

interface Target extends Member {
  days: number[];
  isBrief: boolean;
  isAnswered: boolean;
}

/** The contacts that a row stands for, if a sweep could be among them. Browsers meet dead outside addresses daily. */
function contactsOf(row: SummaryRow): string[] {
  if (row.direction === HEADING.internal)
    return isNoise(row) ? row.tried : row.party === row.server ? [row.party] : [];
  const isSought = REMOTE_LOGIN.has(row.service) || kindOfPort(row.service) === 'inside only';
  return row.direction === HEADING.outbound && isSought ? row.tried : [];
}

/** A host that keeps trying a few hosts on one service, or a few ports of one host, and others each day. */
export class SlowSweeps {
  /** By host and service, and by host and party: what else there was, by party or service. */
  private readonly across = new Map<string, Map<string | number, Target>>();
  private readonly along = new Map<string, Map<string | number, Target>>();

  constructor(private readonly past: Past) {
    for (const row of past.summary.rows)
      for (const party of contactsOf(row)) {
        this.across.set(`${row.client} ${row.service}`, new Map());
        if (isNoise(row)) this.along.set(`${row.client} ${party}`, new Map());
      }
  }

  take(rows: SummaryRow[], at: number): void {
    for (const row of rows) {
      const { client, service } = row;
      const isBrief = isNoise(row) || (row.flows < FEWEST_CALLS && row.sent + row.received < BRIEF_BYTES);
      const note = (
        targets: Map<string | number, Target> | undefined,
        key: string | number,
        party: string,
      ): void => {
        if (!targets) return;
        const target = targets.get(key) ?? { client, party, service, days: [], isBrief, isAnswered: false };
        targets.set(key, target);
        target.days.push(at);
        target.isBrief &&= isBrief;
        target.isAnswered ||= row.served > 0;
      };
      for (const party of contactsOf(row)) {
        note(this.across.get(`${client} ${service}`), party, party);
        if (isNoise(row)) note(this.along.get(`${client} ${party}`), service, party);
      }
    }
  }

  found(): Found[] {
    const sweeps = this.sweepsIn(this.across);
    const sweepers = (service: number): number =>
      sweeps.filter(([first]) => first.service === service).length;
    return [
      ...sweeps.flatMap((swept) => this.describe(swept, true, sweepers(swept[0].service))),
      ...this.sweepsIn(this.along).flatMap((swept) => this.describe(swept, false, 1)),
    ];
  }

  /** Those that are touched briefly and seldom, where they are most of what there is, and today added to them. */
  private sweepsIn(groups: typeof this.across): Target[][] {
    const { now } = this.past;
    return [...groups.values()].flatMap((targets) => {
      const swept = [...targets.values()].filter(
        ({ isBrief, days }) => isBrief && days.length <= Math.max(1, now / 4),
      );
      const days = new Set(swept.flatMap((target) => target.days));
      const isSweep =
        swept.length >= Math.max(FEWEST_TARGETS, 0.7 * targets.size) && days.size >= FEWEST_DAYS;
      return isSweep && days.has(now) ? [swept] : [];
    });
  }

  private describe(swept: Target[], isAcross: boolean, sweepers: number): Found[] {
    const { days, now, hostCount } = this.past;
    const [{ client, party, service }] = swept;
    const trend = days.map((_, at) => swept.filter((target) => target.days.includes(at)).length);
    const [active, began] = [trend.filter(Boolean).length, trend.findIndex(Boolean)];
    const dead = swept.filter(({ isAnswered }) => !isAnswered).length;
    const [vain, wide] = [
      tailClue('internal', isAcross ? 'deadParties' : 'deadServices', dead),
      tailClue('internal', 'parties', swept.length),
    ];
    const clues = [
      vain.bits >= wide.bits ? vain : wide,
      clue(Math.log2(active), () => `It goes on to others on each of ${plural(active, 'day')}.`),
      sweepers > 1
        ? clue(-3 * Math.log2(sweepers / 2), () => `${plural(sweepers, 'host')} here do the same.`)
        : clue(USUAL.traits.lonely, () => 'No other host here does so.'),
      searchClue(hostCount),
    ];
    const latest = swept.toSorted((a, b) => b.days[b.days.length - 1] - a.days[a.days.length - 1]);
    const examples = latest
      .slice(0, 3)
      .map((target) => (isAcross ? target.party : serviceWords(target.service)));
    const what = isAcross
      ? `${plural(swept.length, 'host')} on ${serviceWords(service)}`
      : `${plural(swept.length, 'port')} of ${party}`;
    return weighed(clues, () => ({
      kind: 'slow-sweep',
      subject: client,
      members: latest
        .slice(0, MOST_MEMBERS)
        .map((target) => ({ client, party: target.party, service: target.service })),
      flows: trend[now],
      title: `${client} has tried ${what}, about ${Math.max(1, Math.round(swept.length / active))} a day`,
      why: `Since ${formatDay(days[began])}; ${dead === swept.length ? 'none' : swept.length - dead} answered. The latest are ${listed(examples)}.`,
      couldAlsoBe: 'An inventory tool, or a program that looks for its peers.',
      checkNext: [
        `Find the program on ${client} that makes these connections.`,
        'See what it did with those that answered.',
      ],
      severity: 'high',
      filter: allOf(`src = ${client}`, isAcross ? serviceFilter(service) : `dst = ${party}`),
      stage: 'outbound-scan',
      began,
      trend,
    }));
  }
}
