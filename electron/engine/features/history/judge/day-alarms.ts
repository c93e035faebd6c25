/** What a day's rows show by themselves. It stands in for an analysis where the flows are not at hand. */
import { sumOf } from '@shared/base/statistics';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { clue, doublings, NOISE_BITS } from '../../../detect/kit/define';
import { DISCOUNT_BITS } from '../../../detect/kit/setting';
import { tailClue, USUAL, type Setting } from '../../../detect/kit/usual';
import { serviceWords } from '../../../detect/kit/words';
import { HOUSEKEEPING, isKnown, kindOfPort, WEB } from '../../../network/ports';
import { HEADING, type SummaryRow } from '../summary/rows';
import { MOST_MEMBERS } from '../summary/signatures';
import { clientCounter } from '../summary/summarise';
import {
  filterOf,
  isVendor,
  memberOf,
  partyClues,
  partyWords,
  searchClue,
  serviceFilter,
  weighed,
  type Found,
} from './draft';
import { isOutbound } from './things';

/** A download in pieces or an open page has a rhythm too, but not for hours. */
const LONG_ENOUGH_SECONDS = 2 * 3600;
const STREAM_PIECE_BYTES = 100_000;
const BULK_BYTES = 1e7;
const FEWEST_TRIED = 16;

export const settingOfRow = ({ direction, service }: SummaryRow): Setting =>
  direction !== HEADING.outbound ? 'internal' : WEB.has(service) ? 'web' : 'outbound';

export const isLopsided = (sent: number, received: number): boolean => sent >= 4 * received;

function beacon(row: SummaryRow, clients: number, hosts: number): Found[] {
  const { client, period, jitter, flows, service } = row;
  const lasts = row.last - row.first;
  const isOdd = ['unlisted', 'inside only'].includes(kindOfPort(service));
  const isDisguised = jitter > 0.1 && lasts >= LONG_ENOUGH_SECONDS;
  const isDead = row.served === 0;
  const clues = [
    tailClue(settingOfRow(row), 'beats', Math.min(flows, Math.round(lasts / period))),
    clue(
      jitter ? USUAL.traits.jittered : 0,
      () => 'The gaps are spread evenly, as when a timer is disguised with jitter.',
    ),
    clue(-doublings(LONG_ENOUGH_SECONDS, lasts, 1), () => `The rhythm lasts only ${formatDuration(lasts)}.`),
    clue(
      HOUSEKEEPING.has(service) ? -2 * DISCOUNT_BITS : 0,
      () => 'Housekeeping on this port runs on timers.',
    ),
    clue(
      row.received >= STREAM_PIECE_BYTES * flows ? -DISCOUNT_BITS : 0,
      () => 'Each call fetches much, as a stream does.',
    ),
    ...partyClues(row, clients, hosts),
  ];
  return weighed(clues, () => ({
    kind: isDead ? 'dead-address' : 'beacon',
    subject: client,
    members: [memberOf(row)],
    flows,
    title: `${client} calls ${row.party} ${jitter ? 'about ' : ''}every ${formatDuration(period)}${isDead ? ', and is never answered' : ''}`,
    why: `${plural(flows, 'call')} to ${partyWords(row)} on ${serviceWords(service)} over ${formatDuration(lasts)}.`,
    couldAlsoBe: isDead
      ? 'A device whose server was retired.'
      : 'An update check, telemetry or a monitoring agent.',
    checkNext: [
      `Find the program on ${client} that makes these connections.`,
      `Find out who runs ${row.party}.`,
    ],
    severity: isVendor(row.party) ? 'low' : isOdd || isDisguised ? 'high' : 'medium',
    filter: filterOf(row),
    stage: 'control',
  }));
}

function upload(row: SummaryRow, clients: number, hosts: number): Found[] {
  const { client, sent, received, service } = row;
  return weighed(
    [tailClue(settingOfRow(row), 'sent', sent - received), ...partyClues(row, clients, hosts)],
    () => ({
      kind: 'upload',
      subject: client,
      members: [memberOf(row)],
      flows: row.flows,
      title: `${client} sent ${formatBytes(sent)} to ${row.party}`,
      why: `${plural(row.flows, 'flow')} to ${partyWords(row)} on ${serviceWords(service)}; ${formatBytes(received)} came back.`,
      couldAlsoBe: 'A backup, or somebody sharing large files.',
      checkNext: [`Find out who runs ${row.party}.`, `Ask the user of ${client} what was sent.`],
      severity: isVendor(row.party) ? 'low' : 'medium',
      filter: filterOf(row),
      stage: 'upload',
    }),
  );
}

function sweep(row: SummaryRow, answered: number, hosts: number): Found[] {
  const { client, service, behaviours, tried } = row;
  const isSwarm = row.direction === HEADING.outbound && !isKnown(service);
  const clues = [
    tailClue(settingOfRow(row), 'deadParties', behaviours),
    clue(
      doublings(behaviours, FEWEST_TRIED, 1) - doublings(4 * answered, behaviours, 4),
      () => `${plural(answered, 'host')} answered.`,
    ),
    clue(isSwarm ? -DISCOUNT_BITS : 0, () => 'File sharing and games try many peers on such ports.'),
    searchClue(hosts),
  ];
  return weighed(clues, () => ({
    kind: 'scan',
    subject: client,
    members: tried.slice(0, MOST_MEMBERS).map((party) => ({ client, party, service })),
    flows: row.flows,
    title: `${client} scanned ${plural(behaviours, 'host')} on ${serviceWords(service)}`,
    why: `None of them answered. Among them are ${tried.slice(0, 3).join(', ')}.`,
    couldAlsoBe: 'An inventory or vulnerability scanner that the site runs.',
    checkNext: [`Find the program on ${client} that makes these connections.`],
    severity: 'high',
    filter: allOf(`src = ${client}`, serviceFilter(service)),
    stage: 'outbound-scan',
  }));
}

function portScans(tries: SummaryRow[], hosts: number): Found[] {
  const ports = new Map<string, SummaryRow[]>();
  for (const row of tries)
    for (const party of row.tried) {
      const key = `${row.client} ${party}`;
      (ports.get(key) ?? (ports.set(key, []).get(key) as SummaryRow[])).push(row);
    }
  const widest = new Map<string, [party: string, rows: SummaryRow[]]>();
  for (const [key, rows] of ports) {
    const [client, party] = key.split(' ');
    if (rows.length >= (widest.get(client)?.[1].length ?? FEWEST_TRIED)) widest.set(client, [party, rows]);
  }
  return [...widest].flatMap(([client, [party, rows]]) =>
    weighed(
      [
        tailClue('internal', 'deadServices', rows.length),
        clue(doublings(rows.length, FEWEST_TRIED, 1), () => 'Each is tried only briefly.'),
        searchClue(hosts),
      ],
      () => ({
        kind: 'scan',
        subject: client,
        members: rows.slice(0, MOST_MEMBERS).map(({ service }) => ({ client, party, service })),
        flows: rows.length,
        title: `${client} scanned ${plural(rows.length, 'port')} of ${party}`,
        why: 'None of them answered.',
        couldAlsoBe: 'An inventory or vulnerability scanner that the site runs.',
        checkNext: [`Find the program on ${client} that makes these connections.`],
        severity: 'high',
        filter: `src = ${client} and dst = ${party}`,
        stage: 'outbound-scan',
      }),
    ),
  );
}

function backgroundNoise(rows: SummaryRow[]): Found[] {
  const probes = sumOf(rows, (row) =>
    row.direction === HEADING.inbound && row.party === '' ? row.failed : 0,
  );
  return weighed(
    [clue(probes >= FEWEST_TRIED ? NOISE_BITS : 0, () => 'Any public address is probed all day.')],
    () => ({
      kind: 'background-scan',
      subject: '',
      members: [],
      flows: probes,
      title: `${formatCount(probes)} calls from outside were never answered`,
      why: 'They are summed up, and their sources are not kept.',
      couldAlsoBe: 'Clients of a service that was switched off.',
      checkNext: ['Open the day to see which ports and hosts were tried.'],
      severity: 'low',
      filter: 'inbound and failed',
      stage: 'inbound-scan',
    }),
  );
}

export function alarmsInRows(rows: SummaryRow[]): Found[] {
  const clientsOf = clientCounter(rows);
  const tries = rows.filter(({ tried }) => tried.length > 0);
  const answered = new Map(tries.map(({ client, service }) => [`${client} ${service}`, 0]));
  const hosts = new Set<string>();
  for (const { client, service, served, direction } of rows) {
    if (!client || served === 0 || direction === HEADING.inbound) continue;
    hosts.add(client);
    const count = answered.get(`${client} ${service}`);
    if (count !== undefined) answered.set(`${client} ${service}`, count + 1);
  }
  const bulk = rows.filter(
    (row) => isOutbound(row) && row.sent >= BULK_BYTES && isLopsided(row.sent, row.received),
  );
  return [
    ...rows.filter(({ period }) => period > 0).flatMap((row) => beacon(row, clientsOf(row), hosts.size)),
    ...bulk.flatMap((row) => upload(row, clientsOf(row), hosts.size)),
    ...tries
      .filter(({ behaviours }) => behaviours >= FEWEST_TRIED)
      .flatMap((row) => sweep(row, answered.get(`${row.client} ${row.service}`) ?? 0, hosts.size)),
    ...portScans(tries, hosts.size),
    ...backgroundNoise(rows),
  ];
}
