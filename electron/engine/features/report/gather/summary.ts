import { rollups } from 'd3';
import { formatCount, plural } from '@shared/base/units';
import { SEVERITIES } from '@shared/findings/finding';
import { listed } from '../../../detect/kit/words';
import type { Assessed } from '../../kit/analysis';
import type { ReportHost } from '../report';
import { isAttack, isBenign, type Matter } from './matters';
import type { Teller } from './teller';

const MOST_POINTS = 4;

export interface Gathered {
  matters: Matter[];
  hosts: ReportHost[];
  teller: Teller;
}

const KIND_NOUNS = { finding: 'finding', host: 'host', cluster: 'cluster', range: 'period', flow: 'flow' };

/** The verdicts come first, and Oddflow's own opinion only where there is none. */
function conclusion(
  { traffic, failures, isComplete, suppressing, findings }: Assessed,
  matters: Matter[],
): string {
  const attacks = matters.filter(isAttack);
  const open = matters.filter((matter) => matter.isSerious && !isAttack(matter));
  if (attacks.length > 0) {
    const kinds = rollups(
      attacks,
      ({ length }) => length,
      ({ annotation }) => annotation?.kind ?? 'finding',
    );
    const judged = listed(kinds.map(([kind, count]) => plural(count, KIND_NOUNS[kind])));
    return `The analyst judged ${judged} an attack.${open.length > 0 ? ` ${plural(open.length, 'other finding needs', 'other findings need')} attention.` : ''}`;
  }
  if (open.length > 0)
    return `${plural(open.length, 'finding needs', 'findings need')} attention. ${open.length === 1 ? 'It has not' : 'None has'} been judged an attack so far.`;
  if (traffic.flows.count === 0) return 'There is no traffic to judge.';
  if (failures.length > 0 || !isComplete)
    return 'Not every detector came to its end, so this report clears nothing.';
  const { doubt } = findings.set.examined;
  if (matters.length === 0 && doubt) return doubt;
  if (matters.length === 0)
    return suppressing.findings.length + suppressing.detectors.length > 0
      ? 'Nothing stands out, apart from what the analyst suppressed.'
      : 'Nothing in this traffic stands out as unusual.';
  if (matters.every(isBenign)) return 'The analyst judged all that stands out benign.';
  return `What stands out is of low severity${matters.some(isBenign) ? ', or was judged benign' : ''}.`;
}

function describeHosts(hosts: ReportHost[]): string {
  const [first] = hosts;
  if (hosts.length === 0) return '';
  const { address, names, mac, users } = first;
  const facts = [mac && `hardware address ${mac}`, users.length > 0 && `used by ${listed(users)}`].filter(
    Boolean,
  );
  const host = [names.length > 0 ? `${names[0]} (${address})` : address, ...facts].join(', ');
  return hosts.length === 1
    ? `The affected host is ${host}.`
    : `${formatCount(hosts.length)} inside hosts are affected, among them ${host}.`;
}

/** "It lists 12 findings: 2 high and 10 low." */
export function describeFindings(matters: Matter[]): string {
  const findings = matters.filter(({ finding }) => finding);
  const count = (holds: (matter: Matter) => boolean): number => findings.filter(holds).length;
  const tally = (counts: [number, string][]): string =>
    listed(
      counts.filter(([amount]) => amount > 0).map(([amount, words]) => `${formatCount(amount)} ${words}`),
    );
  if (findings.length === 0) return '';
  const severities = tally(SEVERITIES.map((level) => [count(({ severity }) => severity === level), level]));
  const isAllOne = findings.every(({ severity }) => severity === findings[0].severity);
  const unjudged = count(({ annotation }) => !annotation?.verdict);
  const verdicts = tally([
    [count(isAttack), 'judged an attack'],
    [count(isBenign), 'judged benign'],
    [count(({ annotation }) => annotation?.verdict === 'unsure'), 'undecided'],
    [unjudged, 'not reviewed'],
  ]);
  return `It lists ${plural(findings.length, 'finding')}${isAllOne ? ` of ${findings[0].severity} severity` : `: ${severities}`}${unjudged < findings.length ? `; ${verdicts}` : ''}.`;
}

/** What a reader who stops after three lines must know. */
export function summarise(
  analysis: Assessed,
  { matters, hosts, teller }: Gathered,
): { conclusion: string; points: string[] } {
  const serious = matters.filter(({ isSerious }) => isSerious);
  const foremost = (
    serious.some(isAttack) ? serious.filter((each) => isAttack(each) || each.finding?.isHeld) : serious
  ).toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return {
    conclusion: `${conclusion(analysis, matters)} ${describeHosts(hosts)}`.trim(),
    points: foremost.slice(0, MOST_POINTS).map((matter) => teller.title(matter)),
  };
}
