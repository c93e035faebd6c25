import type { ReportOptions } from '@shared/api/reports';
import { formatTime } from '@shared/base/time';
import { formatBytes } from '@shared/base/units';
import { annotationOf } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import { countedReasons } from '@shared/findings/reasons';
import { stepsOf } from '@shared/findings/stories';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { addressText } from '../../../traffic/address-book';
import { communityId } from '../../../traffic/community-id';
import type { Assessed } from '../../kit/analysis';
import type { ReportFinding, ReportStory, ReportTable } from '../report';
import { excerptOf } from './excerpt';

/** Past this rank a finding is told in full only if the analyst has annotated it. */
const MOST_DETAILED = 30;
const EXAMPLES = 3;

/** Per rank, the finding's best flow and then its first few. */
function exampleFlows({ listed, ranks }: Assessed): number[][] {
  const examples = listed.map(({ finding }) => (finding.exampleFlow >= 0 ? [finding.exampleFlow] : []));
  for (let flow = 0; flow < ranks.length; flow++) {
    if (ranks[flow] === 0) continue;
    const chosen = examples[ranks[flow] - 1];
    if (chosen.length < EXAMPLES && chosen[0] !== flow) chosen.push(flow);
  }
  return examples;
}

function exampleTable({ traffic, settings }: Assessed, examples: number[]): ReportTable {
  const { flows, files, addresses, provides } = traffic;
  const endpoint = (code: number, port: number): string => {
    const address = addressText(addresses, code);
    return port === ABSENT ? address : address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
  };
  const columns: [string, boolean, (flow: number) => string][] = [
    ['File', files.length > 1, (flow) => files[flows.file[flow]].name],
    [provides.packets ? 'Frame' : 'Row', true, (flow) => String(flows.record[flow])],
    ['Start', provides.times, (flow) => formatTime(flows.start[flow], settings.timeZone)],
    ['From', provides.addresses, (flow) => endpoint(flows.src[flow], flows.sport[flow])],
    ['To', provides.addresses, (flow) => endpoint(flows.dst[flow], flows.dport[flow])],
    [
      'State',
      provides.addresses,
      (flow) => `${protocolName(flows.proto[flow])} ${STATE_NAMES[flows.state[flow]]}`.trim(),
    ],
    ['Sent', provides.addresses, (flow) => formatBytes(flows.srcBytes[flow])],
    ['Received', provides.addresses, (flow) => formatBytes(flows.dstBytes[flow])],
  ];
  const shown = columns.filter(([, applies]) => applies);
  const header = shown.map(([title]) => title);
  return {
    header,
    rows: examples.toSorted((a, b) => a - b).map((flow) => shown.map(([, , cell]) => cell(flow))),
    numeric: [header.indexOf('Sent'), header.indexOf('Received')],
  };
}

/** Some detectors quote what they saw. */
const withoutQuotes = (text: string): string => text.replace(/“[^”]*”+/g, '[withheld]');

export function gatherFindings(analysis: Assessed, options: ReportOptions): ReportFinding[] {
  const { traffic, work } = analysis;
  const examples = exampleFlows(analysis);
  const quoting = analysis.findings.set.detectors
    .filter(({ quotesContent }) => quotesContent)
    .map(({ id }) => id);
  return analysis.listed.map(({ finding, bits, evidence }, place) => {
    const annotation = annotationOf(work, 'finding', finding.key);
    const told =
      annotation?.verdict === 'benign'
        ? options.detailBenign
        : annotation !== undefined || place < MOST_DETAILED;
    const quotesPayload =
      options.pseudonymise && finding.evidence.some(({ detector }) => quoting.includes(detector));
    const prose = (text: string): string => (quotesPayload ? withoutQuotes(text) : text);
    const open = !options.pseudonymise && finding.exampleFlow >= 0;
    return {
      rank: place + 1,
      severity: finding.severity,
      bits: Math.round(bits * 10) / 10,
      title: prose(finding.title),
      why: prose(finding.why),
      verdict: annotation?.verdict ?? null,
      tags: annotation?.tags ?? [],
      note: annotation?.note ?? '',
      host: finding.subject,
      peers: finding.peers,
      peerCount: finding.peerCount,
      peersAreTargets: finding.stage === 'outbound-scan',
      names: finding.names,
      span: traffic.provides.times ? finding.span : null,
      flows: finding.flows,
      bytes: finding.bytes,
      filter: finding.filter,
      reasons: countedReasons(evidence).map((reason) => ({ ...reason, text: prose(reason.text) })),
      comparison: finding.comparison,
      activity: traffic.provides.times ? finding.activity : [],
      couldAlsoBe: prose(finding.couldAlsoBe),
      checkNext: finding.checkNext.map(prose),
      detail: told
        ? {
            examples: exampleTable(analysis, examples[place]),
            communityId: open ? communityId(traffic, finding.exampleFlow) : '',
            excerpt: open ? excerptOf(traffic, finding.exampleFlow, options.maskPasswords) : '',
          }
        : null,
    };
  });
}

export function gatherStories({ findings, listed, work }: Assessed): ReportStory[] {
  const standing = listed.filter(
    ({ finding }) => annotationOf(work, 'finding', finding.key)?.verdict !== 'benign',
  );
  const rankOf = (finding: Finding): number => 1 + listed.findIndex((ranked) => ranked.finding === finding);
  return findings.set.stories
    .map((story) => ({
      title: story.title,
      steps: stepsOf(story, standing).map(({ stage, finding }) => ({
        stage,
        rank: rankOf(finding),
        title: finding.title,
        span: finding.span,
      })),
    }))
    .filter(({ steps }) => steps.length > 0);
}
