import { group, rollup } from 'd3';
import { formatBytes, formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import { allOf, quote } from '@shared/filter/write';
import { joinRows, tallyValues } from '../../../base/columns/rows';
import { isLocalName } from '../../../network/domains';
import { isWellKnown } from '../../../network/well-known';
import type { Scene } from '../../../traffic/behaviours/scene';
import { flowsOfEvents, someOf } from '../../kit/acts';
import { clue, doublings, totalBits, type Candidate, type Clue, type Description } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { MEASURES } from '../../kit/measures';
import { DISCOUNT_BITS } from '../../kit/setting';
import { isAppliance } from '../../kit/traits';
import { tailClue, USUAL } from '../../kit/usual';
import { address, over } from '../../kit/words';
import type { Asking, Questions } from './questions';
import { traitsOf, type Traits } from './traits';

const FEWEST_QUESTIONS = 3;
/** Content networks and trackers put up to about this many characters before their domain. */
const USUAL_PREFIX = 16;
/** Each of these is seen in about one of 2 to the power of so many ordinary domains that get many questions. */
const BITS = { random: 3, unused: 3, dataType: 6, changing: 3, code: 10, ownServer: 7 };

interface Channel extends Asking {
  traits: Traits;
  /** The server that is asked, if it hears of no other domain although the host has a resolver. */
  ownServer: number | undefined;
  /** No other host asks for the domain, of several that look up names. */
  isLonely: boolean;
  /** With those that the host uses in the same way. */
  domains: string[];
}

type Shape = 'names' | 'commands' | 'timer';

function shapeOf({ rows, traits: { distinctNames, dataQuestions, beats } }: Channel): Shape | undefined {
  // A and AAAA questions come in pairs, and a lost one is repeated.
  if (distinctNames.length >= Math.max(MEASURES.names.least, rows.length / 8)) return 'names';
  if (dataQuestions >= Math.max(FEWEST_QUESTIONS, rows.length / 8)) return 'commands';
  return beats >= MEASURES.beats.least ? 'timer' : undefined;
}

function cluesOf(scene: Scene, questions: Questions, channel: Channel, shape: Shape, askers: number): Clue[] {
  const { host, domain, rows, isUsed, ownServer, traits } = channel;
  const { distinctNames, prefixLength, randomShare, dataQuestions, dataType, differentAnswers } = traits;
  const amounts = [
    tailClue('routine', 'names', shape === 'names' ? distinctNames.length : 0),
    tailClue('routine', 'beats', traits.beats),
    clue(doublings(dataQuestions, 1, 1), () => `It asks ${formatCount(dataQuestions)} times.`),
  ];
  const carriesData = dataQuestions >= Math.max(FEWEST_QUESTIONS, rows.length / 8);
  const isSparse = shape === 'names' && !carriesData && !ownServer;
  return [
    amounts.reduce((a, b) => (b.bits > a.bits ? b : a)),
    clue(
      randomShare > 0.5 ? BITS.random : 0,
      () => `${formatShare(randomShare)} of the names look like encoded data.`,
    ),
    clue(
      shape === 'names' && randomShare > 0.5 ? doublings(prefixLength, USUAL_PREFIX, 3) : 0,
      () => `They have ${formatCount(prefixLength)} characters before the domain, on average.`,
    ),
    clue(
      carriesData ? BITS.dataType : 0,
      () => `It asks for ${dataType} records, which carry data and not addresses.`,
    ),
    clue(
      carriesData && differentAnswers >= FEWEST_QUESTIONS ? BITS.changing : 0,
      () => `It gets ${formatCount(differentAnswers)} different answers.`,
    ),
    clue(traits.holdsCode ? BITS.code : 0, () => 'The answers hold commands or code.'),
    clue(
      ownServer ? BITS.ownServer : 0,
      () => `It asks ${address(scene, ownServer ?? 0)} for this domain alone, past its usual resolver.`,
    ),
    clue(
      traits.isJittered && !isUsed && traits.beats >= 4 * MEASURES.beats.least
        ? USUAL.traits.jittered / 2
        : 0,
      () => 'The gaps are spread evenly, as when a timer is disguised with jitter.',
    ),
    clue(
      !isUsed && questions.connects[host] ? BITS.unused : 0,
      () => 'It never connects to this domain, as it does to most that it looks up.',
    ),
    clue(
      channel.isLonely && !isUsed && shape === 'timer' && questions.dns.answers[rows[0]] !== 0
        ? USUAL.traits.lonely
        : 0,
      () => 'No other host here asks for this domain.',
    ),
    clue(
      isUsed && (isSparse || (shape === 'timer' && !ownServer)) ? -DISCOUNT_BITS : 0,
      () => 'It connects to this domain, which is what look-ups are for.',
    ),
    clue(
      traits.getsVerdicts && isSparse ? -DISCOUNT_BITS : 0,
      () => 'The answers lie in 127.0.0.0/8, like the verdicts of a reputation service.',
    ),
    clue(
      isWellKnown(domain) && !ownServer ? -3 * DISCOUNT_BITS : 0,
      () => `${domain} belongs to a large vendor or web service.`,
    ),
    clue(
      isLocalName(domain) && randomShare <= 0.5 ? -DISCOUNT_BITS : 0,
      () => 'These are the names of a local network.',
    ),
    clue(
      -doublings(askers, 2, isSparse || shape === 'timer' ? 4 : 1),
      () => `${plural(askers, 'host')} here do the same.`,
    ),
  ];
}

function describe(
  scene: Scene,
  { dns }: Questions,
  channel: Channel,
  shape: Shape,
): Omit<Description, 'comparison'> {
  const { host, domain, domains, rows, ownServer, traits } = channel;
  const { distinctNames, prefixLength, randomShare, dataType, dataQuestions, period } = traits;
  const from = address(scene, host);
  const flows = flowsOfEvents(dns, rows);
  const server = address(scene, tallyValues(flows, scene.traffic.flows.dst, 1).commonest[0]);
  const titles = {
    names: `${from} looked up ${formatCount(distinctNames.length)} different names under ${someOf(domains)}`,
    commands: `${from} fetched ${formatCount(dataQuestions)} ${dataType} records from ${domain}`,
    timer: `${from} looks up ${domain} about every ${formatDuration(period)}`,
  };
  const room =
    shape === 'names'
      ? ` The names could carry ${formatBytes(distinctNames.length * prefixLength)} of text out of the network.`
      : '';
  const isCovert =
    ownServer !== undefined ||
    dataQuestions >= FEWEST_QUESTIONS ||
    (randomShare > 0.5 && !traits.getsVerdicts && !channel.isUsed);
  const isPatent =
    traits.holdsCode ||
    (shape === 'names' ? isCovert : ownServer !== undefined || traits.differentAnswers >= FEWEST_QUESTIONS);
  return {
    identity: `names ${from} > ${domain}`,
    kind: shape === 'names' ? 'dns-tunnel' : 'dns-beacon',
    title: titles[shape],
    why: `${plural(rows.length, 'question')} to ${server}${over(scene, flows)}${traits.beats > 0 && shape !== 'timer' ? `, about every ${formatDuration(period)}` : ''}.${room}`,
    couldAlsoBe:
      shape === 'timer'
        ? 'A device that tests whether it is online.'
        : 'A virus scanner or spam filter that looks up reputations through DNS.',
    checkNext: [
      `Find out who registered ${domain}, and when.`,
      'Read a few of the names and answers: encoded data looks random.',
      `Find the program on ${from} that asks, or its client if it is a resolver.`,
    ],
    severity: isPatent ? 'high' : shape === 'timer' && isAppliance(scene, host) ? 'low' : 'medium',
    subject: from,
    filter: allOf(
      `src = ${from}`,
      `(${domains.map((each) => `dns.query under ${quote(each)}`).join(' or ')})`,
    ),
    stage: 'control',
  };
}

/** Per asking, the server that hears of nothing else, from a host that asks elsewhere for other domains. */
function ownServerFinder(
  { traffic: { flows }, inside }: Scene,
  { dns, askings }: Questions,
): (asking: Asking) => number | undefined {
  const serverOf = ({ rows }: Asking): number => flows.dst[dns.flow[rows[rows.length >> 1]]];
  const domainsAt = rollup(askings, (own) => new Set(own.map(({ domain }) => domain)).size, serverOf);
  const serversOf = rollup(
    askings,
    (own) => own.map(serverOf),
    ({ host }) => host,
  );
  // A resolver that walks the tree itself asks each domain's own server.
  const usual = new Map(
    [...serversOf].map(([host, servers]) => [
      host,
      servers.filter((server) => (domainsAt.get(server) ?? 0) > 1).length / servers.length,
    ]),
  );
  return (asking) => {
    const server = serverOf(asking);
    return domainsAt.get(server) === 1 && !inside[server] && (usual.get(asking.host) ?? 0) > 0.5
      ? server
      : undefined;
  };
}

/** A tunnel may take several domains in turn. Its names look the same under each. */
function joinDomains(channels: Channel[]): Channel[] {
  const likeness = (channel: Channel): unknown => {
    const { host, domain, isUsed, isLonely, traits } = channel;
    const isCoded =
      shapeOf(channel) === 'names' && traits.randomShare > 0.5 && isLonely && !isUsed && !isWellKnown(domain);
    return isCoded ? `${host} ${traits.dataType} ${Math.round(traits.prefixLength / 8)}` : channel;
  };
  return [...group(channels, likeness).values()].map((alike) => ({
    ...alike[0],
    domains: alike.map(({ domain }) => domain),
    rows: joinRows(alike.map(({ rows }) => rows)),
    traits: { ...alike[0].traits, distinctNames: joinRows(alike.map(({ traits }) => traits.distinctNames)) },
  }));
}

/** Data in names and answers, and timers, judged by what goes on under one domain. */
export function channelsInDns(scene: Scene, questions: Questions): Candidate[] {
  const { askings } = questions;
  const ownServerOf = ownServerFinder(scene, questions);
  const hostsAsking = rollup(
    askings,
    ({ length }) => length,
    ({ domain }) => domain,
  );
  const hasCompany = new Set(askings.map(({ host }) => host)).size > 2;
  const channels = askings
    .filter(({ rows }) => rows.length >= FEWEST_QUESTIONS)
    .map((asking) => ({
      ...asking,
      traits: traitsOf(questions, asking, scene.traffic.health.clockPrecision),
      ownServer: ownServerOf(asking),
      isLonely: hasCompany && hostsAsking.get(asking.domain) === 1,
      domains: [asking.domain],
    }));
  const shaped = joinDomains(channels.filter(shapeOf)).flatMap((channel) => {
    const shape = shapeOf(channel);
    return shape ? [{ channel, shape }] : [];
  });
  const byDomain = group(shaped, ({ channel }) => channel.domain);
  const compare = comparer('Questions per host and domain', 'domains', 'count', () =>
    questions.askings.map(({ rows }) => rows.length),
  );
  return shaped.flatMap(({ channel, shape }): Candidate[] => {
    const clues = cluesOf(scene, questions, channel, shape, byDomain.get(channel.domain)?.length ?? 1);
    if (totalBits(clues) <= 0) return [];
    return [
      {
        host: channel.host,
        flows: flowsOfEvents(questions.dns, channel.rows),
        clues,
        describe: () => ({
          ...describe(scene, questions, channel, shape),
          comparison: compare(channel.rows.length),
        }),
      },
    ];
  });
}
