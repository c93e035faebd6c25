/** What one behaviour shows by its sums and its rhythm. */
import { formatBytes, formatDuration, plural } from '@shared/base/units';
import type { Severity } from '@shared/findings/finding';
import { clue, doublings, type Clue } from '../../../../detect/kit/define';
import type { MeasureName } from '../../../../detect/kit/measures';
import { DISCOUNT_BITS } from '../../../../detect/kit/setting';
import { tailClue, USUAL, type Setting } from '../../../../detect/kit/usual';
import { serviceWords } from '../../../../detect/kit/words';
import { kindOfPort, WEB } from '../../../../network/ports';
import { FEWEST_CALLS } from '../../../../traffic/behaviours/rhythm';
import { HEADING, type SummaryRow } from '../../summary/rows';
import { filterOf, isVendor, memberOf, partyClues, partyWords, weighed, type Found } from '../draft';
import { BULK_BYTES, isOddConnection, isOddPort, type Role } from './roles';

/** A behaviour, and what the rest of its day says of it. */
export interface Channel {
  row: SummaryRow;
  /** How many inside hosts call its party, and how many there are. */
  clients: number;
  hosts: number;
  role: Role;
}

/** A download in pieces or an open page has a rhythm too, but not for hours. */
const LONG_ENOUGH_SECONDS = 2 * 3600;
/** Ordinary software gives up within a few minutes. */
const USUAL_RETRY_SECONDS = 300;
const FAILING_SHARE = 0.8;
const LONG_MINUTES = 15;
const STREAM_PIECE_BYTES = 100_000;

export function settingOfRow({ direction, service, party, server }: SummaryRow): Setting {
  if (direction !== HEADING.outbound) return direction === HEADING.inbound ? 'inbound' : 'internal';
  return WEB.has(service) || party !== server ? 'web' : 'outbound';
}

export const isLopsided = (sent: number, received: number): boolean => sent >= 4 * received;

const DISCOUNTS: Record<Role, Clue> = {
  plain: clue(0, () => ''),
  housekeeping: clue(-DISCOUNT_BITS, () => 'It behaves as the housekeeping that belongs on this port.'),
  peer: clue(-DISCOUNT_BITS, () => 'The host shares files with peers, which come and go on any port.'),
  'standing link': clue(
    -DISCOUNT_BITS / 2,
    () => 'The host acts like an appliance, and those stay in touch with their makers.',
  ),
};

const measured = ({ row, role }: Channel, measure: MeasureName, value: number): Clue =>
  tailClue(role === 'housekeeping' ? 'routine' : settingOfRow(row), measure, value);

function settingClues({ row, clients, hosts, role }: Channel): Clue[] {
  if (row.direction === HEADING.inbound || role === 'housekeeping') return [DISCOUNTS[role]];
  const roams = isOddPort(row.service) && !isOddConnection(row.service) && role !== 'peer';
  return [
    DISCOUNTS[role],
    clue(roams ? -DISCOUNT_BITS / 2 : 0, () => 'Games, calls and tunnels use any UDP port.'),
    ...partyClues(row, clients, hosts),
  ];
}

function stakeOf({ row, role }: Channel, isDisguised = false): Severity {
  if (role !== 'plain' || isVendor(row.party)) return 'low';
  return row.direction === HEADING.outbound && (isDisguised || isOddConnection(row.service))
    ? 'high'
    : 'medium';
}

function about(
  row: SummaryRow,
): Pick<Found, 'subject' | 'members' | 'flows' | 'filter' | 'stage' | 'checkNext'> {
  const { client, party, server, flows } = row;
  const isInbound = row.direction === HEADING.inbound;
  return {
    ...{ subject: isInbound ? server : client, members: [memberOf(row)], flows, filter: filterOf(row) },
    stage: isInbound ? undefined : 'control',
    checkNext: isInbound
      ? [`Look up these requests in the logs of ${server}.`, `Find out who runs ${client}.`]
      : [`Find the program on ${client} that makes these connections.`, `Find out who runs ${party}.`],
  };
}

function beacon(channel: Channel): Found[] {
  const { row } = channel;
  const { client, period, jitter, flows, service } = row;
  if (period === 0) return [];
  const lasts = row.last - row.first;
  const clues = [
    measured(channel, 'beats', Math.min(flows, Math.round(lasts / period))),
    clue(
      jitter ? USUAL.traits.jittered : 0,
      () => 'The gaps are spread evenly, as when a timer is disguised with jitter.',
    ),
    clue(-doublings(LONG_ENOUGH_SECONDS, lasts, 1), () => `The rhythm lasts only ${formatDuration(lasts)}.`),
    clue(
      row.received >= STREAM_PIECE_BYTES * flows ? -DISCOUNT_BITS : 0,
      () => 'Each call fetches much, as a stream does.',
    ),
    ...settingClues(channel),
  ];
  return weighed(clues, () => ({
    ...about(row),
    kind: 'beacon',
    title: `${client} calls ${row.party} ${jitter ? 'about ' : ''}every ${formatDuration(period)}`,
    why: `${plural(flows, 'call')} to ${partyWords(row)} on ${serviceWords(service)} over ${formatDuration(lasts)}.`,
    couldAlsoBe:
      row.direction === HEADING.inbound
        ? 'An uptime monitor, or a client that polls this server.'
        : 'An update check, telemetry or a monitoring agent.',
    severity: stakeOf(channel, jitter > 0.1 && lasts >= LONG_ENOUGH_SECONDS),
  }));
}

function deadAddress(channel: Channel): Found[] {
  const { row } = channel;
  const { client, failed, period, service } = row;
  const lasts = row.last - row.first;
  const clues = [
    measured(channel, 'failures', failed),
    clue(
      doublings(lasts, USUAL_RETRY_SECONDS, 0.5),
      () => `It is still trying after ${formatDuration(lasts)}.`,
    ),
    ...settingClues(channel),
  ];
  return weighed(clues, () => ({
    ...about(row),
    kind: 'dead-address',
    title: `${client} keeps calling ${row.party}${row.served > 0 ? ', mostly' : ''} in vain`,
    why: `${plural(failed, 'attempt')} on ${serviceWords(service)} over ${formatDuration(lasts)}${period ? `, about every ${formatDuration(period)}` : ''}.`,
    couldAlsoBe: 'A device whose server was retired, or software that a firewall blocks.',
    severity: stakeOf(channel),
  }));
}

function longConnection(channel: Channel): Found[] {
  const { row } = channel;
  const { client, minutes, service, sent, received } = row;
  if (minutes < LONG_MINUTES || row.served === 0) return [];
  const stake = stakeOf(channel);
  const clues = [measured(channel, 'life', 60 * minutes), ...settingClues(channel)];
  return weighed(clues, () => ({
    ...about(row),
    kind: 'long-channel',
    title: `${client} kept a connection to ${row.party} open for ${formatDuration(60 * minutes)}`,
    why: `${plural(row.flows, 'connection')} to ${partyWords(row)} on ${serviceWords(service)}, with ${formatBytes(sent)} sent and ${formatBytes(received)} received.`,
    couldAlsoBe: 'Push notifications, a chat client, a VPN, or a device that stays in touch with its maker.',
    severity: stake === 'high' && kindOfPort(service) !== 'inside only' ? 'medium' : stake,
  }));
}

function bulk(channel: Channel): Found[] {
  const { row } = channel;
  const { client, party, sent, received, service } = row;
  if (sent < BULK_BYTES || !isLopsided(sent, received)) return [];
  const isFlood = row.served === 0;
  return weighed([measured(channel, 'sent', sent - received), ...settingClues(channel)], () => ({
    ...about(row),
    kind: isFlood ? 'flood' : 'upload',
    title: isFlood
      ? `${client} flooded ${party} with ${formatBytes(sent)}`
      : `${client} sent ${formatBytes(sent)} to ${party}`,
    why: `${plural(row.flows, 'flow')} to ${partyWords(row)} on ${serviceWords(service)}; ${received > 0 ? formatBytes(received) : 'nothing'} came back.`,
    couldAlsoBe: isFlood
      ? 'A load test, or a one-way media or log stream.'
      : 'A backup, or somebody sharing large files.',
    severity: stakeOf(channel) === 'low' ? 'low' : isFlood ? 'high' : 'medium',
    stage: isFlood ? 'outbound-scan' : 'upload',
  }));
}

/** Most rows have nothing that `channelAlarms` looks at. */
export const mayAlarm = ({ period, failed, minutes, sent }: SummaryRow): boolean =>
  period > 0 || failed >= FEWEST_CALLS || minutes >= LONG_MINUTES || sent >= BULK_BYTES;

/** What it carries is one finding, and how it keeps in touch another. */
export function channelAlarms(channel: Channel): Found[] {
  const { direction, flows, failed } = channel.row;
  if (direction === HEADING.inbound) return beacon(channel);
  const isDead = failed >= Math.max(FEWEST_CALLS, FAILING_SHARE * flows);
  const ways = [...(isDead ? deadAddress(channel) : beacon(channel)), ...longConnection(channel)];
  return [...bulk(channel), ...ways.sort((a, b) => b.bits - a.bits).slice(0, 1)];
}
