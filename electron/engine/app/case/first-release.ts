/**
 * Finds what the notes of a version 1 case are about. Such a note has the key and the title that the first release
 * gave its finding, and no detector of today need give either. The wordings here are that release's, so they are fixed.
 */
import { createHash } from 'node:crypto';
import type { Target } from '@shared/case/casework';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import type { FindingTable } from '../../detect/findings/assemble';
import type { Match } from '../../detect/findings/identity';
import { addressText, findAddress } from '../../traffic/address-book';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';

type Test = (flow: number) => boolean;

/** What a title says of its flows. */
interface Reading {
  fits: Test;
  /** In so many conversations at least must a finding fit. Infinity: the title is too vague, and only the key can tell. */
  least: number;
}

/** Fewer conversations than this are no scan. */
const WIDE = 3;
/** A suppression must not come to hide a finding of which it meant only a corner. */
const LEAST_UNTITLED = 0.1;
const MAIL_PORTS = [25, 465, 587];
const ADDRESS = /\d+(?:\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:.]*/g;

function readTitle(traffic: Traffic, title: string): Reading {
  const { src, dst, dport, name } = traffic.flows;
  const [first, second] = (title.match(ADDRESS) ?? []).map((text) => findAddress(traffic.addresses, text));
  const port = Number(/\bport (\d+)/.exec(title)?.[1] ?? NaN);
  const onPort: Test = (flow) => Number.isNaN(port) || dport[flow] === port;
  const byFirst: Test = (flow) => src[flow] === first;
  const toFirst: Test = (flow) => first === undefined || dst[flow] === first;
  const between: Test = (flow) => byFirst(flow) && (second === undefined || dst[flow] === second);
  const domain = /long names under (\S+)$/.exec(title)?.[1] ?? '';
  const readings: [RegExp, Test, least: number][] = [
    [/ long names under /, (flow) => byFirst(flow) && textAt(traffic.texts, name[flow]).endsWith(domain), 1],
    [/ looked up | DNS queries /, (flow) => between(flow) && dport[flow] === 53, 1],
    [
      / sent mail straight /,
      (flow) => (first === undefined || byFirst(flow)) && MAIL_PORTS.includes(dport[flow]),
      WIDE,
    ],
    [
      / outside hosts? (together scanned|tried to log in|probed)/,
      (flow) => toFirst(flow) && onPort(flow),
      WIDE,
    ],
    [/^A scan of /, onPort, WIDE],
    [/ scanned | on administrative ports/, between, WIDE],
    [/ began to accept /, (flow) => toFirst(flow) && onPort(flow), 1],
    [/ was also seen at /, (flow) => byFirst(flow) || dst[flow] === first, 1],
    [/^[\d,]+ hosts (flooded|sent unusual|spoke) /, (flow) => toFirst(flow) && onPort(flow), 1],
    [/ flooded | sent unusual | spoke |^Traffic from /, (flow) => between(flow) && onPort(flow), 1],
  ];
  const [, fits, least] = readings.find(([wording]) => wording.test(title)) ?? [];
  if (fits && least) return { fits, least };
  if (second !== undefined) return { fits: between, least: 1 };
  return { fits: (flow) => toFirst(flow) || byFirst(flow), least: Infinity };
}

const keyOf = (identity: string): string => createHash('sha256').update(identity).digest('hex').slice(0, 16);

/** What a key was made from, and a title that says as much, for the findings that were about a whole host. */
const OF_HOST: ((host: string) => [identity: string, title: string])[] = [
  (host) => [`scan by ${host}`, `${host} scanned hosts`],
  (host) => [`floods by ${host}`, `${host} flooded hosts`],
  (host) => [`odd host ${host}`, `Traffic from ${host} is unlike the rest`],
  (host) => [`missing domains ${host}`, `${host} looked up domains that do not exist`],
  (host) => [`mail from ${host}`, `${host} sent mail straight to servers`],
  (host) => [`administration from ${host}`, `${host} connected to hosts on administrative ports`],
];

/** A pin or a suppression has a finding's key but not its title. */
const titlesByKey = derived(({ findingOfFlow }: FindingTable, { flows, addresses }: Traffic) => {
  const titles = new Map([[keyOf('probes from outside'), 'Many outside hosts probed hosts in vain']]);
  for (const code of new Set(flows.src.filter((_, flow) => findingOfFlow[flow] >= 0)))
    for (const [identity, title] of OF_HOST.map((words) => words(addressText(addresses, code))))
      titles.set(keyOf(identity), title);
  return titles;
});

/** Most keys were the hash of one conversation in words. Gives those that a flow's conversation would have had. */
function conversationKeys({ flows, addresses }: Traffic, flow: number): string[] {
  const [proto, port] = [flows.proto[flow], flows.dport[flow]];
  const name = protocolName(proto);
  const words =
    name === ''
      ? 'an unnamed protocol'
      : name === String(proto)
        ? `IP protocol ${name}`
        : name.toUpperCase().replace('P6', 'Pv6');
  const ends = `${addressText(addresses, flows.src[flow])} > ${addressText(addresses, flows.dst[flow])}`;
  const conversation = `${ends} ${words}${port === ABSENT ? '' : ` port ${port}`}`;
  return [conversation, `logins ${conversation}`].map(keyOf);
}

/** From 0 to 1. Numbers are left out, as they differ where the same thing is counted anew. */
function likenessOfWords(one: string, other: string): number {
  const [a, b] = [one, other].map(
    (text) =>
      new Set(
        text
          .toLowerCase()
          .match(/[a-z]{4,}/g)
          ?.map((word) => word.slice(0, 4)),
      ),
  );
  return [...a].filter((word) => b.has(word)).length / (new Set([...a, ...b]).size || 1);
}

/** Per finding, the flows and conversations of it that fit. */
class Holdings {
  readonly byPlace = new Map<number, { flows: number; conversations: Set<number> }>();

  add(place: number, conversation: number): void {
    const held = this.byPlace.get(place) ?? { flows: 0, conversations: new Set<number>() };
    held.flows++;
    held.conversations.add(conversation);
    this.byPlace.set(place, held);
  }
}

export function matchFirstRelease(
  traffic: Traffic,
  table: FindingTable,
  notes: Pick<Target, 'key' | 'title'>[],
): (Match | undefined)[] {
  const { src, dst, proto, dport, count } = traffic.flows;
  const {
    set: { findings },
    findingOfFlow,
  } = table;
  const conversations = new KeyIndex();
  const keysOf: string[][] = [];

  function byFlows(key: string, title: string, leastShare = 0): Match[] {
    const { fits, least } = readTitle(traffic, title);
    const [named, fitting] = [new Holdings(), new Holdings()];
    for (let flow = 0; flow < count; flow++) {
      if (findingOfFlow[flow] < 0 || !fits(flow)) continue;
      const conversation = conversations.add(src[flow], dst[flow], proto[flow], dport[flow]);
      fitting.add(findingOfFlow[flow], conversation);
      if (least !== WIDE && (keysOf[conversation] ??= conversationKeys(traffic, flow)).includes(key))
        named.add(findingOfFlow[flow], conversation);
    }
    const holders =
      named.byPlace.size > 0
        ? [...named.byPlace]
        : [...fitting.byPlace].filter(([, held]) => held.conversations.size >= least);
    return holders
      .filter(([place, held]) => held.flows >= leastShare * findings[place].flows)
      .map(([place, held]) => {
        const { title: now, kind, flows } = findings[place];
        const wording = 1 + 4 * likenessOfWords(title, `${now} ${kind}`);
        return { place, closeness: Math.log2(1 + held.conversations.size) * (held.flows / flows) * wording };
      });
  }

  /** For findings without flows, and rows without addresses. */
  function byWords(title: string): Match[] {
    const hosts: string[] = title.match(ADDRESS) ?? [];
    const isClaim = / claimed by /.test(title);
    const trait = /rows? with (.+) (?:is|are) unlike/.exec(title)?.[1];
    return findings.flatMap(({ title: now, why, flows, subject }, place) => {
      const fits = trait
        ? `${now} ${why}`.includes(trait)
        : isClaim && flows === 0 && hosts.includes(subject);
      return fits ? { place, closeness: 1 + likenessOfWords(title, now) } : [];
    });
  }

  return notes.map(({ key, title }) => {
    const isFlowless = !traffic.provides.addresses || / claimed by /.test(title);
    const matches = isFlowless
      ? byWords(title)
      : title
        ? byFlows(key, title)
        : byFlows(key, titlesByKey(table, traffic).get(key) ?? '', LEAST_UNTITLED);
    return matches.sort((a, b) => b.closeness - a.closeness || a.place - b.place).at(0);
  });
}
