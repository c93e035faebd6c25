import { getDomain } from 'tldts';
import { POLICY_KINDS } from '@shared/api/inventory';
import { capitalised, formatCount } from '@shared/base/units';
import { annotationOf } from '@shared/case/casework';
import type { Severity } from '@shared/findings/finding';
import { networkContains, networks, parseAddress } from '@shared/network/addresses';
import { findAddress } from '../../../traffic/address-book';
import { textAt } from '../../../traffic/text-dictionary';
import { takeInventory } from '../../inventory/inventory';
import type { Assessed } from '../../kit/analysis';
import { insideHostNames } from '../redact/inside-names';
import type { ReportFinding, ReportSection } from '../report';
import { MOST_ROWS, onlyFirst } from './long-tables';
import { patternsSection } from './patterns';

const SEVERITIES: Severity[] = ['high', 'medium', 'low'];
/** With more peers than this, they are the targets of a scan or the sources of a flood, and say little one by one. */
const FEW_PEERS = 5;
const MOST_USES = 25;

const hostsOf = ({ host, peers, peerCount }: ReportFinding): string[] =>
  [host, ...(peerCount <= FEW_PEERS ? peers : [])].filter(Boolean);
const ranksOf = (findings: ReportFinding[]): string => findings.map(({ rank }) => rank).join(', ');

function findingsBy(
  findings: ReportFinding[],
  keysOf: (finding: ReportFinding) => string[],
): [string, ReportFinding[]][] {
  const groups = new Map<string, ReportFinding[]>();
  for (const finding of findings)
    for (const key of new Set(keysOf(finding))) groups.set(key, [...(groups.get(key) ?? []), finding]);
  return [...groups];
}

/** One or two names say where the traffic went. More say so only if they share a domain, as in a tunnel. */
function tellingNames(names: string[]): string[] {
  if (names.length <= 2) return names;
  const domains = new Set(names.map((name) => getDomain(name) ?? name));
  return domains.size === 1 ? [...domains] : [];
}

function namesOf({ traffic: { addresses, hostNames, texts }, work }: Assessed, address: string): string {
  const code = findAddress(addresses, address);
  const seen = [...hostNames.name.filter((_, at) => hostNames.address[at] === code).subarray(0, 2)].map(
    (name) => textAt(texts, name),
  );
  return [annotationOf(work, 'host', address)?.name, ...seen].filter(Boolean).join(', ');
}

async function policySection(analysis: Assessed): Promise<ReportSection> {
  const { scene } = analysis;
  const { uses, leftOut } = takeInventory(scene, await analysis.store.select(''));
  const rows = uses.slice(0, MOST_USES);
  return {
    title: 'Site policy',
    lead: `Uses that a site may have rules about, whether unusual or not. One that is known only by its port is a guess.${onlyFirst(uses.length + leftOut, MOST_USES)}`,
    table: {
      header: ['Kind', 'What', 'Host', 'Role', 'Known by', 'Flows'],
      numeric: [5],
      rows: rows.map(({ kind, what, host, offers, knownBy, flows }) => [
        POLICY_KINDS[kind],
        what,
        host,
        offers ? 'Server' : 'Client',
        capitalised(knownBy),
        formatCount(flows),
      ]),
    },
  };
}

export async function gatherSections(
  analysis: Assessed,
  findings: ReportFinding[],
): Promise<ReportSection[]> {
  const home = networks(...analysis.scene.homeNetworks);
  const isInside = (address: string): boolean => {
    const words = parseAddress(address);
    return !!words && home.some((network) => networkContains(network, words));
  };
  const standing = findings.filter(({ verdict }) => verdict !== 'benign');
  const hosts = findingsBy(standing, (finding) => hostsOf(finding).filter(isInside));
  const serious = standing.filter(
    ({ verdict, severity, peersAreTargets }) =>
      !peersAreTargets && (verdict === 'attack' || severity !== 'low'),
  );
  const insideNames = insideHostNames(analysis.scene);
  const indicators = findingsBy(serious, (finding) => [
    ...hostsOf(finding).filter((address) => !isInside(address)),
    ...tellingNames(finding.names.filter((name) => !insideNames.has(name))),
  ]);
  const listed = new Set(analysis.listed.map(({ finding }) => finding.key));
  const notes = analysis.work.annotations.filter(({ kind, key }) => kind !== 'finding' || !listed.has(key));

  return [
    {
      title: 'Affected hosts',
      lead: `Inside hosts that play a part in a finding not judged benign.${onlyFirst(hosts.length)}`,
      table: {
        header: ['Host', 'Names', 'Highest severity', 'Findings'],
        rows: hosts
          .slice(0, MOST_ROWS)
          .map(([address, own]) => [
            address,
            namesOf(analysis, address),
            capitalised(SEVERITIES.find((level) => own.some(({ severity }) => severity === level)) ?? ''),
            ranksOf(own),
          ]),
      },
    },
    {
      title: 'Indicators',
      lead: `Outside addresses and names from findings that are judged an attack, or are of high or medium severity. Confirm one before you block it.${onlyFirst(indicators.length)}`,
      table: {
        header: ['Indicator', 'Kind', 'Status', 'Findings'],
        rows: indicators
          .slice(0, MOST_ROWS)
          .map(([indicator, own]) => [
            indicator,
            parseAddress(indicator) ? 'Address' : 'Name',
            own.some(({ verdict }) => verdict === 'attack') ? 'Judged an attack' : 'Unconfirmed',
            ranksOf(own),
          ]),
      },
    },
    {
      title: 'Further notes',
      lead: 'What the analyst noted on hosts, clusters, flows, times, and findings that are not listed above.',
      table: {
        header: ['On', 'Verdict', 'Tags', 'Note'],
        rows: notes.map(({ kind, title, name, verdict = '', tags, note }) => [
          `${kind === 'range' ? 'Time' : capitalised(kind)}: ${name ? `${name} (${title})` : title}`,
          capitalised(verdict),
          tags.join(', '),
          note,
        ]),
      },
    },
    await patternsSection(analysis),
    await policySection(analysis),
  ];
}
