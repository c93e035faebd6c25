import { formatTime } from '@shared/base/time';
import { formatBytes } from '@shared/base/units';
import type { ReportChoices } from '@shared/case/casework';
import { countedReasons } from '@shared/findings/reasons';
import { techniquesOf } from '@shared/findings/techniques';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { maskLabels } from '../../../network/masking';
import { addressText } from '../../../traffic/address-book';
import { communityId } from '../../../traffic/community-id';
import type { Assessed } from '../../kit/analysis';
import type { ReportFinding, ReportTable } from '../report';
import { excerptOf } from './excerpt';
import { isBenign, type Matter } from './matters';
import type { Teller } from './teller';

/** Past this rank a finding is told in full only if the analyst has annotated it. */
const MOST_DETAILED = 30;
const EXAMPLES = 3;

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

interface Gathered {
  matters: Matter[];
  teller: Teller;
  /** The ranks of the findings that are steps of an incident. */
  told: Set<number | null>;
}

export function gatherFindings(
  analysis: Assessed,
  { matters, teller, told }: Gathered,
  choices: ReportChoices,
): ReportFinding[] {
  const { traffic } = analysis;
  return analysis.listed.map(({ finding, bits, evidence }, place) => {
    const matter = matters[place];
    const { annotation, flows } = matter;
    const { detected, exampleFlow } = finding;
    const inFull = isBenign(matter)
      ? choices.detailBenign
      : annotation !== undefined || told.has(place + 1) || place < MOST_DETAILED;
    const words = (text: string): string => teller.words(matter, text);
    const open = !choices.pseudonymise && exampleFlow >= 0;
    const isChanged =
      detected && (detected.title !== finding.title || detected.severity !== finding.severity);
    const examples = [...new Set([exampleFlow, ...flows.subarray(0, EXAMPLES)])].filter((flow) => flow >= 0);
    return {
      rank: place + 1,
      severity: finding.severity,
      bits: finding.isOwn ? null : Math.round(bits * 10) / 10,
      title: teller.title(matter),
      detectedAs: isChanged ? `${words(detected.title)} (${detected.severity})` : '',
      why: words(finding.why),
      techniques: isBenign(matter) ? [] : techniquesOf(finding),
      verdict: annotation?.verdict ?? null,
      tags: annotation?.tags ?? [],
      note: annotation?.note ?? '',
      host: finding.subject,
      peers: finding.peers,
      peerCount: finding.peerCount,
      names:
        choices.maskPasswords || choices.pseudonymise
          ? [...new Set(finding.names.map(maskLabels))]
          : finding.names,
      span: matter.span,
      flows: finding.flows,
      bytes: finding.bytes,
      filter: finding.filter,
      reasons: countedReasons(evidence).map((reason) => ({ ...reason, text: words(reason.text) })),
      comparison: finding.comparison,
      activity: traffic.provides.times ? finding.activity : [],
      couldAlsoBe: words(finding.couldAlsoBe),
      checkNext: finding.checkNext.map(words),
      detail: inFull
        ? {
            examples: exampleTable(analysis, examples.slice(0, EXAMPLES)),
            communityId: open ? communityId(traffic, exampleFlow) : '',
            particulars: told.has(place + 1) ? [] : teller.particulars(flows),
            excerpt: open && !choices.maskPasswords ? excerptOf(traffic, exampleFlow) : '',
          }
        : null,
    };
  });
}
