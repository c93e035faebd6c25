import { sumOf } from '@shared/base/statistics';
import { formatCount, plural } from '@shared/base/units';
import type { Member } from '@shared/case/network';
import { allOf } from '@shared/filter/write';
import { FAINT_BITS } from '@shared/findings/ranking';
import { clue, doublings, NOISE_BITS, totalBits, type Clue } from '../../../../detect/kit/define';
import { DISCOUNT_BITS } from '../../../../detect/kit/setting';
import { tailClue, USUAL } from '../../../../detect/kit/usual';
import { serviceWords } from '../../../../detect/kit/words';
import { isKnown } from '../../../../network/ports';
import { grouped } from '../../summary/merge';
import { HEADING, type SummaryRow } from '../../summary/rows';
import { MOST_MEMBERS } from '../../summary/signatures';
import { searchClue, serviceFilter, weighed, type Found } from '../draft';
import { settingOfRow } from './channels';

const FEWEST_TRIED = 16;

/** One host on one port of many hosts, or on many ports of one. */
interface Sweep {
  members: Member[];
  /** "20 hosts on TCP port 445" */
  words: string;
  flows: number;
  filter: string;
  clues: Clue[];
}

function hostSweeps(rows: SummaryRow[], tries: SummaryRow[]): Sweep[] {
  const wide = tries.filter(({ behaviours }) => behaviours >= FEWEST_TRIED);
  const answers = new Map(wide.map(({ client, service }) => [`${client} ${service}`, 0]));
  for (const { client, service, served } of wide.length > 0 ? rows : []) {
    const count = answers.get(`${client} ${service}`);
    if (count !== undefined && served > 0) answers.set(`${client} ${service}`, count + 1);
  }
  return wide.map((row) => {
    const { client, service, behaviours, tried, flows } = row;
    const answered = answers.get(`${client} ${service}`) ?? 0;
    const isSwarm = row.direction === HEADING.outbound && !isKnown(service);
    return {
      members: tried.map((party) => ({ client, party, service })),
      words: `${plural(behaviours, 'host')} on ${serviceWords(service)}`,
      flows,
      filter: allOf(`src = ${client}`, serviceFilter(service)),
      clues: [
        tailClue(settingOfRow(row), 'deadParties', behaviours),
        clue(
          doublings(behaviours, FEWEST_TRIED, 1) - doublings(4 * answered, behaviours, 4),
          () => `${plural(answered, 'other host')} answered.`,
        ),
        clue(isSwarm ? -DISCOUNT_BITS : 0, () => 'File sharing and games try many peers on such ports.'),
      ],
    };
  });
}

function portSweeps(tries: SummaryRow[]): Sweep[] {
  const contacts = tries.flatMap(({ client, service, tried }) =>
    tried.map((party) => ({ client, party, service })),
  );
  return grouped(contacts, ({ client, party }) => `${client} ${party}`)
    .filter((members) => members.length >= FEWEST_TRIED)
    .map((members) => ({
      members,
      words: `${plural(members.length, 'port')} of ${members[0].party}`,
      flows: members.length,
      filter: `src = ${members[0].client} and dst = ${members[0].party}`,
      clues: [
        tailClue('internal', 'deadServices', members.length),
        clue(doublings(members.length, FEWEST_TRIED, 1), () => 'Each is tried only briefly.'),
      ],
    }));
}

/** All the sweeps of one host are one scan. */
function scan(sweeps: Sweep[], scanners: number, hosts: number): Found[] {
  const [lead] = sweeps.toSorted((a, b) => totalBits(b.clues) - totalBits(a.clues));
  const [{ client }] = lead.members;
  const more = sweeps.length > 1 ? plural(sweeps.length - 1, 'more sweep') : '';
  const clues = [
    ...lead.clues,
    clue(Math.log2(sweeps.length), () => `It makes ${more}.`),
    clue(scanners === 1 ? USUAL.traits.lonely : 0, () => 'No other host here does so.'),
    searchClue(hosts),
  ];
  const examples = [...new Set(lead.members.map(({ party }) => party))].slice(0, 3);
  return weighed(clues, () => ({
    kind: 'scan',
    subject: client,
    members: lead.members.slice(0, MOST_MEMBERS),
    flows: lead.flows,
    title: `${client} scanned ${lead.words}${more && `, and made ${more}`}`,
    why: `None of these was answered. It tried ${examples.join(', ')}${examples.length > 1 ? ' and others' : ''}.`,
    couldAlsoBe: 'An inventory or vulnerability scanner that the site runs.',
    checkNext: [`Find the program on ${client} that makes these connections.`],
    severity: 'high',
    filter: more ? `src = ${client} and failed` : lead.filter,
    stage: 'outbound-scan',
  }));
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

export function scanAlarms(rows: SummaryRow[], hosts: number): Found[] {
  const tries = rows.filter(({ tried }) => tried.length > 0);
  const sweeps = [...hostSweeps(rows, tries), ...portSweeps(tries)].filter(
    ({ clues }) => totalBits(clues) >= FAINT_BITS,
  );
  const scanners = grouped(sweeps, ({ members }) => members[0].client);
  return [...scanners.flatMap((own) => scan(own, scanners.length, hosts)), ...backgroundNoise(rows)];
}
