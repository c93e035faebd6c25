/** What a day's rows show by themselves. It stands in for an analysis where the flows are not at hand. */
import { sumOf } from '@shared/base/statistics';
import { formatCount } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { grouped } from '../../summary/merge';
import { HEADING, isNoise, type SummaryRow } from '../../summary/rows';
import { MOST_MEMBERS } from '../../summary/signatures';
import { clientCounter } from '../../summary/summarise';
import { serviceFilter, type Found } from '../draft';
import { isOutbound } from '../things';
import { channelAlarms, mayAlarm } from './channels';
import { isOddPort, rolesAmong } from './roles';
import { scanAlarms } from './scans';

/** On one host, the channels on one odd port are one program, and minor ones of one kind are one line. */
function linked(alarms: Found[]): Found[] {
  const groupOf = (found: Found): unknown => {
    const [{ client, service }] = found.members;
    if (found.severity === 'low') return `${found.kind} ${client}`;
    return isOddPort(service) ? `${found.kind} ${client} ${service}` : found;
  };
  return grouped(
    alarms.toSorted((a, b) => b.bits - a.bits),
    groupOf,
  ).map((group) => {
    const [lead] = group;
    if (group.length === 1) return lead;
    const members = group.flatMap((found) => found.members);
    const [{ client, service }] = members;
    const examples = members.slice(1, 4).map(({ party }) => party);
    return {
      ...lead,
      title: `${lead.title}, and ${formatCount(group.length - 1)} more like it`,
      why: `${lead.why} Among the others: ${examples.join(', ')}.`,
      members: members.slice(0, MOST_MEMBERS),
      flows: sumOf(group, ({ flows }) => flows),
      filter:
        group.length <= MOST_MEMBERS
          ? group.map(({ filter }) => `(${filter})`).join(' or ')
          : allOf(
              `src = ${client}`,
              members.every((other) => other.service === service) && serviceFilter(service),
            ),
    };
  });
}

export function alarmsInRows(rows: SummaryRow[]): Found[] {
  const chosen = rows.filter(
    (row) => mayAlarm(row) && (isOutbound(row) || (row.period > 0 && !isNoise(row))),
  );
  const parties = new Set(chosen.map(({ party }) => party));
  const clientsOf = clientCounter(rows.filter(({ party }) => parties.has(party)));
  const roleOf = rolesAmong(chosen.length > 0 ? rows : []);
  const active = new Set<string>();
  for (const { client, served, direction } of rows)
    if (client && served > 0 && direction !== HEADING.inbound) active.add(client);
  const hosts = active.size;
  const channels = chosen.flatMap((row) =>
    channelAlarms({ row, clients: clientsOf(row), hosts, role: roleOf(row) }),
  );
  return [...linked(channels), ...scanAlarms(rows, hosts)];
}
