import type { ReportFormat, ReportOptions } from '@shared/api/reports';
import { withhold } from '@shared/case/pins';
import type { Assessed } from '../kit/analysis';
import { findingsCsv } from './findings-csv';
import { gatherAppendix } from './gather/appendix';
import { gatherFindings, gatherStories } from './gather/findings';
import { withKnown } from './gather/known';
import { gatherOverview } from './gather/overview';
import { gatherSections } from './gather/sections';
import { reportHtml } from './html/document';
import { reportMarkdown } from './markdown';
import { maskPasswords } from './redact/passwords';
import { Pseudonyms } from './redact/pseudonyms';
import type { Report, ReportSection } from './report';

export const WRITERS: Record<ReportFormat, (report: Report) => string> = {
  html: reportHtml,
  md: reportMarkdown,
  json: (report) => `${JSON.stringify({ oddflow: 'report', version: 1, data: report }, null, 1)}\n`,
  csv: findingsCsv,
};

/** Fields that hold one of our own fixed words, on which the writers rely. */
const KEYWORD_FIELDS = ['severity', 'verdict', 'stage', 'unit', 'scale', 'detector', 'timeZone'];
const XML_ESCAPES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** Rewrites the words of a drawing. A changed line loses its set length, which would stretch it. */
function rewriteSvg(svg: string, rewrite: (text: string) => string): string {
  return svg
    .replace(/ (?:aria-[a-z]+|data-[\w-]+|title)="[^"]*"/g, '')
    .replace(/(<[^<>]*>)([^<>]+)(?=<)/g, (whole, tag: string, escaped: string) => {
      const text = escaped.replace(/&(?:lt|gt|amp);/g, (entity) => XML_ESCAPES[entity]);
      const rewritten = rewrite(text);
      return rewritten === text
        ? whole
        : tag.replace(/ textLength="[^"]*"/, '') +
            rewritten.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    });
}

/** Every text of the report passes through here, so that a field added later cannot be forgotten. */
function rewriteTexts(report: Report, rewrite: (text: string) => string): Report {
  return JSON.parse(JSON.stringify(report), (field, value: unknown) => {
    if (typeof value !== 'string' || KEYWORD_FIELDS.includes(field)) return value;
    return field === 'svg' ? rewriteSvg(value, rewrite) : rewrite(value);
  }) as Report;
}

function gatherPins({ work }: Assessed, options: ReportOptions): Report['pins'] {
  return work.pins.map(({ view, caption, filter, svg }) => {
    if (options.pseudonymise)
      svg = withhold(svg, 'addresses', 'Withheld: positions would show inside addresses');
    if (options.pseudonymise || options.maskPasswords)
      svg = withhold(svg, 'payload', 'Withheld: captured bytes');
    return { view, caption, filter, svg };
  });
}

export async function makeReport(
  analysis: Assessed,
  options: ReportOptions,
): Promise<{ report: Report; pseudonyms: [string, string][] }> {
  const findings = gatherFindings(analysis, options);
  const filled = (sections: ReportSection[]): ReportSection[] =>
    sections.filter(({ table }) => table.rows.length > 0);
  let report: Report = {
    ...(await gatherOverview(analysis, findings, options)),
    createdAt: Date.now() / 1000,
    timeZone: analysis.settings.timeZone,
    findings,
    stories: gatherStories(analysis),
    pins: gatherPins(analysis, options),
    sections: filled(await gatherSections(analysis, findings)),
    appendix: filled(await gatherAppendix(analysis)),
  };
  report = await withKnown(analysis, report);
  if (options.maskPasswords) report = rewriteTexts(report, maskPasswords);
  if (!options.pseudonymise) return { report, pseudonyms: [] };
  const pseudonyms = new Pseudonyms(analysis);
  return { report: rewriteTexts(report, (text) => pseudonyms.apply(text)), pseudonyms: pseudonyms.key };
}
