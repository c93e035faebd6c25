import { quantile } from '@shared/base/statistics';
import { formatDay } from '@shared/base/time';
import { capitalised, formatBytes, formatCount, plural } from '@shared/base/units';
import {
  CHANGE_KINDS,
  type Change,
  type Judgement,
  type NetworkFinding,
  type Seen,
  type Thing,
} from '@shared/case/network';
import { allOf, quote } from '@shared/filter/write';
import { gravityOf } from '@shared/findings/ranking';
import { doublings } from '../../../detect/kit/define';
import { serviceWords } from '../../../detect/kit/words';
import { isAddressText } from '../../../network/domains';
import { isKnown } from '../../../network/ports';
import { keyOf } from '../summary/rows';
import { filterOf, isVendor, partyWords, serviceFilter } from './draft';
import { isRepeatOf, PAUSE_DAYS, type FirstSeen } from './findings';
import { LARGE, medianOn, type Course, type Followed, type Past } from './past';
import { isOutbound, partyName, thingKey } from './things';

const MOST_PER_KIND = 200;
const GROWTH = 4;
/** Something is gone if this share of the like days had it. */
const STEADY_SHARE = 0.75;
/** Chance alone leaves one party in some hundreds unvisited on a day. */
const GONE_BITS = 8;
/** Puts a change that belongs to an alarm before those that do not. */
const ALARM_BITS = 20;

const VERBS = {
  sent: (amount: number) => `sent ${formatBytes(amount)}`,
  received: (amount: number) => `received ${formatBytes(amount)}`,
  flows: (amount: number) => `had ${plural(amount, 'flow')}`,
};

export function labelOf({ thing, name, lead }: Followed): string {
  if (thing === 'service' && lead) return `${serviceWords(lead.service)} of ${lead.server}`;
  return thing === 'party' && lead ? partyWords(lead, isOutbound(lead)) : name;
}

export function thingFilter({ thing, name, lead }: Followed): string {
  const filters: Record<Thing, () => string> = {
    host: () => `host = ${name}`,
    visitor: () => `src = ${name}`,
    service: () => (lead ? allOf(`dst = ${lead.server}`, serviceFilter(lead.service)) : ''),
    party: () => (isAddressText(name) ? `dst = ${name}` : `party under ${quote(name)}`),
    account: () => `account = ${quote(name)}`,
    program: () => `http.user_agent contains ${quote(name)} or login.client_software contains ${quote(name)}`,
    fingerprint: () => `tls.ja4 = ${quote(name)} or tls.ja3 = ${quote(name)}`,
  };
  return filters[thing]();
}

export function seenOf({ days }: Past, course: Course, first?: string): Seen {
  const { seenOn } = course;
  return {
    first: first && first < days[seenOn[0]] ? first : days[seenOn[0]],
    last: days[seenOn[seenOn.length - 1]],
    trend: [...course.of('flows')],
  };
}

const subjectOf = (followed: Followed): string =>
  ['account', 'program', 'fingerprint'].includes(followed.thing)
    ? `the ${followed.thing} ${followed.name}`
    : labelOf(followed);

/** A sentence may begin with a name, whose case must stay. */
const sentence = (words: string): string => (words.startsWith('the ') ? capitalised(words) : words);

function newThings(past: Past, firstSeen: FirstSeen, alarming: Map<string, NetworkFinding>): Change[] {
  const { now, days } = past;
  const fresh = [...past.things].filter(([, { course }]) => course.seenOn[0] === now);
  const share = (things: Iterable<{ thing: Thing }>): Map<Thing, number> => {
    const counts = new Map<Thing, number>();
    for (const { thing } of things) counts.set(thing, (counts.get(thing) ?? 0) + 1);
    return counts;
  };
  const [present, newcomers] = [share(past.today.values()), share(fresh.map(([, followed]) => followed))];

  return fresh.map(([key, followed]) => {
    const { thing, name, course, lead, host } = followed;
    const [flows, sent, received, hosts] = (['flows', 'sent', 'received', 'hosts'] as const).map(
      (measure) => course.of(measure)[now],
    );
    const who = hosts > 1 ? plural(hosts, 'host') : (host ?? 'outside hosts');
    const traffic = `${plural(flows, 'flow')}, ${formatBytes(sent + received)}`;
    const details: Record<Thing, string> = {
      host: `inside host: ${traffic}`,
      service: `service, used by ${who}: ${traffic}`,
      party:
        lead && !isOutbound(lead)
          ? `name, looked up by ${who}`
          : `party: ${who} sent it ${formatBytes(sent)} and received ${formatBytes(received)}`,
      visitor: `visitor: it called ${who}${lead ? ` on ${serviceWords(lead.service)}` : ''}, ${traffic}`,
      account: `one, used from ${who}`,
      program: `one, on ${who}`,
      fingerprint: `one, on ${who}`,
    };
    const first = firstSeen(key);
    const isBack = first !== undefined && first < days[now];
    const finding = alarming.get(key);
    // Where most things are new, as with the sites that people visit, being new says little.
    const rarity = Math.log2(((present.get(thing) ?? 0) + 1) / (newcomers.get(thing) ?? 1));
    const isOurs =
      thing === 'host' || thing === 'account' || (thing === 'service' && !!lead && isKnown(lead.service));
    const weight = doublings(sent, 1e5, 1) + doublings(received, 1e7, 1) + doublings(flows, 20, 1);
    return {
      kind: 'new',
      about: thing,
      title: sentence(
        `${subjectOf(followed)} is ${isBack ? 'again ' : ''}a new ${details[thing]}`.replace(
          /a new one,/,
          'new,',
        ),
      ),
      bits:
        rarity +
        weight +
        (isOurs ? 6 : 0) -
        (thing === 'party' && isVendor(name) ? 3 : 0) +
        (finding ? ALARM_BITS : 0),
      filter: thingFilter(followed),
      severity: finding?.severity,
      seen: seenOf(past, course, first),
    };
  });
}

/** The measure that has grown most beyond what the voting days had. Days on which it was flagged do not vote. */
function growthOf(past: Past, voters: number[], course: Course): { words: string; bits: number } | undefined {
  const present = voters.filter((at) => course.of('flows')[at] > 0);
  const voting = present.filter((at) => !course.of('flagged')[at]);
  // What has been flagged all along has still grown, if it is well beyond itself.
  const days = voting.length > 0 ? voting : present;
  if (days.length === 0 || 2 * present.length < voters.length) return undefined;
  const growths = (['sent', 'received', 'flows'] as const).flatMap((measure) => {
    const values = course.of(measure);
    const [amount, usual] = [values[past.now], medianOn(values, days)];
    const high =
      quantile(
        Float32Array.from(days, (at) => values[at]),
        0.75,
      ) ?? usual;
    if (
      amount - usual < LARGE[measure] ||
      amount < GROWTH * usual ||
      2 * amount < GROWTH * high ||
      usual === 0
    )
      return [];
    const asUsual = measure === 'flows' ? formatCount(Math.round(usual)) : formatBytes(usual);
    return {
      words: `${VERBS[measure](amount)}, ${formatCount(Math.round(amount / usual))} times its usual ${asUsual}`,
      bits:
        Math.log2(amount / high) +
        Math.log2(amount / LARGE[measure]) +
        Math.log2(days.length) +
        (measure === 'sent' ? 2 : 0),
    };
  });
  return growths.sort((a, b) => b.bits - a.bits)[0];
}

function grown(past: Past, firstSeen: FirstSeen): Change[] {
  const { voters } = past;
  const changes: Change[] = [];
  const told = new Set<string>();
  for (const [key, { row, course }] of past.behaviours) {
    const growth = growthOf(past, voters, course);
    if (!growth) continue;
    told.add(key);
    const title = `${row.client} ${growth.words}, with ${partyWords(row, isOutbound(row))} on ${serviceWords(row.service)}`;
    changes.push({
      kind: 'grown',
      about: 'party',
      title,
      bits: growth.bits,
      filter: filterOf(row),
      seen: seenOf(past, course),
    });
  }
  for (const [key, tally] of past.today) {
    const followed = past.things.get(key) as Followed;
    const growth = !(tally.lead && told.has(keyOf(tally.lead))) && growthOf(past, voters, followed.course);
    if (!growth) continue;
    const subject =
      tally.thing === 'party' || tally.thing === 'visitor'
        ? `With ${labelOf(followed)}, this network`
        : subjectOf(followed);
    changes.push({
      kind: 'grown',
      about: tally.thing,
      title: sentence(`${subject} ${growth.words}`),
      bits: growth.bits - 1,
      filter: thingFilter(followed),
      seen: seenOf(past, followed.course, firstSeen(key)),
    });
  }
  return changes;
}

function goneThings(past: Past, firstSeen: FirstSeen): Change[] {
  const { likeDays, now, hours, today } = past;
  const tellsOf = new Set([...today.values()].map(({ thing }) => thing));
  return [...past.things].flatMap(([key, followed]): Change[] => {
    const { thing, course, lead, host } = followed;
    // Where nothing of its kind was seen, the input may just lack it.
    if (today.has(key) || !tellsOf.has(thing)) return [];
    if (thing === 'service' && !today.has(thingKey('host', lead?.server ?? ''))) return [];
    const [flows, first, last] = [course.of('flows'), course.of('first'), course.of('last')];
    const days = likeDays.filter(
      (at) => flows[at] > 0 && first[at] <= hours[now].last && last[at] >= hours[now].first,
    );
    if (days.length === 0 || days.length < STEADY_SHARE * likeDays.length) return [];
    const [fewest, hosts] = [flows, course.of('hosts')].map((values) =>
      Math.min(...days.map((at) => values[at])),
    );
    // Those who guess passwords stay for a few days too.
    if (thing === 'visitor' && course.seenOn.length < PAUSE_DAYS) return [];
    const isOurs = thing === 'host' || thing === 'service' || thing === 'account';
    const bits = Math.log2(days.length * fewest * Math.max(1, hosts)) + (isOurs ? 4 : 0);
    if (bits < GONE_BITS) return [];
    const seen = seenOf(past, course, firstSeen(key));
    const users =
      thing === 'host' || thing === 'visitor'
        ? ''
        : ` from ${hosts > 1 ? plural(Math.round(medianOn(course.of('hosts'), days)), 'host') : (host ?? 'outside')}`;
    const usual = `${plural(Math.round(medianOn(flows, days)), lead ? 'flow' : 'use')} a day${users}`;
    const title = sentence(`${subjectOf(followed)} is gone: until ${formatDay(seen.last)} it had ${usual}`);
    return [{ kind: 'gone', about: thing, title, bits, filter: thingFilter(followed), seen }];
  });
}

/** Yesterday's alarms that had been running, and of whose behaviours nothing is left. */
function stopped(past: Past, current: NetworkFinding[]): Change[] {
  const [before = [], yesterday = []] = [past.alarms[past.now - 2], past.alarms[past.now - 1]];
  const ended = yesterday
    .filter((alarm) => alarm.severity !== 'low' && before.some((other) => isRepeatOf(alarm, other)))
    .filter((alarm) => !current.some((other) => isRepeatOf(alarm, other)));
  const keys = new Set(ended.length > 0 ? past.summary.rows.map(keyOf) : []);
  return ended
    .filter(({ members }) => !members.some((member) => keys.has(keyOf(member))))
    .map(({ title, bits, filter }) => ({
      kind: 'gone',
      about: 'finding',
      title: `No longer seen: ${title}`,
      bits,
      filter,
    }));
}

/** What differs from the days before, best first. */
export function changesOf(
  past: Past,
  { findings, explained, benign }: Pick<Judgement, 'findings' | 'explained' | 'benign'>,
  firstSeen: FirstSeen,
): Pick<Judgement, 'changes' | 'changeCounts'> {
  const alarming = new Map(
    findings
      .filter(({ severity }) => severity !== 'low')
      .flatMap((finding) =>
        finding.members.flatMap(({ client, party }) =>
          [thingKey('host', client), thingKey('visitor', client), thingKey('party', partyName(party))].map(
            (key) => [key, finding] as const,
          ),
        ),
      ),
  );
  const running = findings
    .filter(({ first, last }) => first < last)
    .map(({ title, first, last, trend, bits, filter, severity }): Change => ({
      kind: 'running',
      about: 'finding',
      title: `Still running since ${formatDay(first)}: ${title}`,
      bits: severity === 'low' ? Math.min(bits, ALARM_BITS) / 2 : bits + ALARM_BITS * gravityOf(severity),
      ...{ filter, severity, seen: { first, last, trend } },
    }));
  const all =
    past.now === 0
      ? []
      : [
          ...running,
          ...newThings(past, firstSeen, alarming),
          ...grown(past, firstSeen),
          ...goneThings(past, firstSeen),
          ...stopped(past, [...findings, ...explained, ...benign]),
        ];
  all.sort((a, b) => b.bits - a.bits || a.title.localeCompare(b.title));
  const changeCounts = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Judgement['changeCounts'];
  const changes = all.filter(({ kind }) => ++changeCounts[kind] <= MOST_PER_KIND);
  return {
    changes: changes.map((change) => ({ ...change, bits: Math.round(10 * change.bits) / 10 })),
    changeCounts,
  };
}
