import type { Redactions, ReportFormat } from '@shared/api/reports';
import type { ReportChoices } from '@shared/case/casework';
import { withhold } from '@shared/case/pins';
import type { Assessed } from '../kit/analysis';
import { findingsCsv } from './findings-csv';
import { gatherAppendix } from './gather/appendix';
import { changesSection } from './gather/changes';
import { gatherIncidents } from './gather/chronology';
import { gatherFindings } from './gather/findings';
import { gatherHosts } from './gather/hosts';
import { gatherIndicators } from './gather/indicators';
import { withKnown } from './gather/known';
import { furtherNotes, gatherMatters } from './gather/matters';
import { gatherOverview } from './gather/overview';
import { patternsSection } from './gather/patterns';
import { policySection } from './gather/policy';
import { tellerFor } from './gather/teller';
import { reportHtml } from './html/document';
import { indicatorsCsv } from './indicators/csv';
import { indicatorsStix } from './indicators/stix';
import { reportMarkdown } from './markdown';
import { redact } from './redact/redact';
import type { Report, ReportSection } from './report';

export const WRITERS: Record<ReportFormat, (report: Report) => string> = {
  html: reportHtml,
  md: reportMarkdown,
  json: (report) => `${JSON.stringify({ oddflow: 'report', version: 2, data: report }, null, 1)}\n`,
  csv: findingsCsv,
  indicators: indicatorsCsv,
  stix: indicatorsStix,
};

function gatherPins({ work }: Assessed, choices: ReportChoices): Report['pins'] {
  return work.pins.map(({ view, caption, filter, svg }) => {
    if (choices.pseudonymise)
      svg = withhold(svg, 'addresses', 'Withheld: positions would show inside addresses');
    if (choices.pseudonymise || choices.maskPasswords)
      svg = withhold(svg, 'payload', 'Withheld: captured bytes');
    return { view, caption, filter, svg };
  });
}

const filled = (sections: ReportSection[]): ReportSection[] =>
  sections.filter(({ table }) => table.rows.length > 0);

export async function makeReport(
  analysis: Assessed,
  choices: ReportChoices,
): Promise<{ report: Report; redactions: Redactions }> {
  const matters = await gatherMatters(analysis);
  const teller = tellerFor(analysis, choices);
  const hosts = gatherHosts(analysis, matters);
  const incidents = gatherIncidents(analysis, matters, teller);
  const told = new Set(incidents.flatMap(({ steps }) => steps.map(({ rank }) => rank)));
  const report: Report = {
    ...(await gatherOverview(analysis, { matters, hosts, teller }, choices)),
    createdAt: Date.now() / 1000,
    timeZone: analysis.settings.timeZone,
    hosts,
    incidents,
    indicators: gatherIndicators(analysis, matters).filter(
      ({ type }) => !choices.pseudonymise || type !== 'url',
    ),
    findings: gatherFindings(analysis, { matters, teller, told }, choices),
    notes: furtherNotes(analysis).map(({ kind, title, name = '', verdict = null, tags, note, filter }) => ({
      ...{ kind, name, verdict, tags, note, filter },
      title: kind === 'finding' ? teller.quoting(title) : title,
    })),
    pins: gatherPins(analysis, choices),
    sections: filled([
      await changesSection(analysis, teller, choices),
      await patternsSection(analysis),
      await policySection(analysis),
    ]),
    appendix: filled(await gatherAppendix(analysis)),
  };
  return redact(analysis, await withKnown(analysis, report), choices);
}
