import { ORIGIN_NAMES, type RuleEffect } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { describeRange } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import type { Assessed } from '../../kit/analysis';
import { effectOf } from '../../rules/effect';
import { applyRules, knownFindings, matchingRules, type Known } from '../../rules/known';
import type { Report, ReportSection } from '../report';
import { MOST_ROWS, onlyFirst } from './long-tables';

const NAMED_HOSTS = 2;

function hostsText({ total, rows }: RuleEffect['sources']): string {
  const named = rows
    .slice(0, NAMED_HOSTS)
    .map(({ address }) => address)
    .join(', ');
  return total > NAMED_HOSTS ? `${named} and ${formatCount(total - NAMED_HOSTS)} more` : named;
}

function matchSection(analysis: Assessed, known: Known): ReportSection {
  const matching = matchingRules(known);
  const ranks = new Map(analysis.listed.map(({ finding }, place) => [finding.key, place + 1]));
  return {
    title: 'Known matches',
    lead: `What the rule book knows, whether unusual or not: ${plural(known.flowCount, 'flow')}, by ${formatCount(matching.length)} of ${plural(known.matches.length, 'rule')}.${onlyFirst(matching.length)}`,
    table: {
      header: ['Rule', 'Kind', 'Flows', 'From', 'To', 'When', 'Findings'],
      numeric: [2],
      rows: matching.slice(0, MOST_ROWS).map((match) => {
        const { flows, sources, destinations, span, findings } = effectOf(analysis, match);
        return [
          match.rule.name,
          ORIGIN_NAMES[match.rule.origin],
          formatCount(flows),
          hostsText(sources),
          hostsText(destinations),
          span ? describeRange(span, analysis.settings.timeZone) : '',
          findings.map(({ key }) => ranks.get(key)).join(', '),
        ];
      }),
    },
  };
}

function problemSection({ matches }: Known): ReportSection {
  const failed = matches.filter(({ problem }) => problem);
  return {
    title: 'Rules not applied',
    lead: `These rules cannot apply to this input, so that they match nothing says nothing.${onlyFirst(failed.length)}`,
    table: {
      header: ['Rule', 'Why'],
      rows: failed.slice(0, MOST_ROWS).map(({ rule, problem = '' }) => [rule.name, problem]),
    },
  };
}

/** Adds what the rules match. Only their names go in: filters and contents may tell of the inside. */
export async function withKnown(analysis: Assessed, report: Report): Promise<Report> {
  let known;
  try {
    known = await applyRules(analysis);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...report, caveats: [...report.caveats, `No rule was applied. ${error.message}`] };
  }
  if (!known) return report;
  const names = knownFindings(known);
  const filled = (section: ReportSection): ReportSection[] =>
    section.table.rows.length > 0 ? [section] : [];
  const matches = filled(matchSection(analysis, known));
  const applied = known.matches.filter(({ problem }) => !problem).length;
  return {
    ...report,
    overview: `${report.overview} Of ${plural(applied, 'rule')} applied, ${formatCount(matchingRules(known).length)} matched.`,
    findings: report.findings.map((finding) => {
      const [main] = names[analysis.listed[finding.rank - 1]?.finding.key] ?? [];
      return main ? { ...finding, tags: [...finding.tags, `Known: ${main}`] } : finding;
    }),
    sections: [...matches, ...report.sections],
    appendix: [...report.appendix, ...filled(problemSection(known))],
  };
}
