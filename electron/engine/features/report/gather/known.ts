import { groups } from 'd3';
import { ORIGIN_NAMES, type RuleEffect } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { describeRange } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import type { Assessed } from '../../kit/analysis';
import { effectOf } from '../../rules/effect';
import { applyRules, knownFindings, matchingRules, type Known } from '../../rules/known';
import type { Report, ReportSection } from '../report';
import { MOST_ROWS, onlyFirst } from './long-tables';

const NAMED = 2;

function someOf(names: string[], total: number): string {
  const named = names.slice(0, NAMED).join(', ');
  return total > NAMED ? `${named} and ${formatCount(total - NAMED)} more` : named;
}

const hostsText = ({ total, rows }: RuleEffect['sources']): string =>
  someOf(
    rows.map(({ address }) => address),
    total,
  );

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
  const causes = groups(
    matches.filter(({ problem }) => problem),
    ({ problem = '' }) => problem,
  ).sort(([, a], [, b]) => b.length - a.length);
  return {
    title: 'Rules not applied',
    lead: `These rules cannot apply to this input, so their silence clears nothing.${onlyFirst(causes.length)}`,
    table: {
      header: ['Why', 'Rules', 'Which'],
      numeric: [1],
      rows: causes.slice(0, MOST_ROWS).map(([problem, failed]) => [
        problem,
        formatCount(failed.length),
        someOf(
          failed.map(({ rule }) => rule.name),
          failed.length,
        ),
      ]),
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
  const unapplied = known.matches.length - applied;
  return {
    ...report,
    overview: `${report.overview} Of ${plural(applied, 'rule')} applied, ${formatCount(matchingRules(known).length)} matched${unapplied > 0 ? `; ${formatCount(unapplied)} could not be applied` : ''}.`,
    findings: report.findings.map((finding) => {
      const [main] = names[analysis.listed[finding.rank - 1]?.finding.key] ?? [];
      return main ? { ...finding, tags: [...finding.tags, `Known: ${main}`] } : finding;
    }),
    sections: [...matches, ...report.sections],
    appendix: [...report.appendix, ...filled(problemSection(known))],
  };
}
