import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { baselineChanges } from '@engine/features/baselines/changes';
import { mainClustering } from '@engine/features/clusters/levels';
import type { Assessed } from '@engine/features/kit/analysis';
import { summarised } from '@engine/features/patterns/contrast';
import { analysisJson } from '@engine/features/report/result-json';
import type { Known } from '@engine/features/rules/known';
import { REPORT_FORMATS } from '@shared/api/reports';
import { formatCount, plural } from '@shared/base/units';
import { hiddenWords } from '@shared/case/suppressions';
import { hiddenFindings } from '@shared/findings/ranking';
import type { Summary } from '@shared/methods/patterns';
import { describeExamined } from '../describe-examined';
import { describeTraffic } from '../describe-traffic';
import { anomalyOnlyOption, collect, withAnalysisOptions, type AnalysisFlags } from '../options';
import { Outputs } from '../outputs';
import { printChanges } from '../print-changes';
import { printTable } from '../terminal';
import { withAnalysis } from '../with-analysis';
import { writeEvents } from '../write-events';
import { pathEndingIn, reportPaths, writeReports, type ReportFlags } from '../write-reports';

interface Flags extends AnalysisFlags, ReportFlags {
  json?: string;
  flows?: string;
  events?: string;
  rules?: string[];
}

function printFindings({ listed, traffic, work, findings }: Assessed, known?: Known): void {
  const isSuppressing = work.suppressions.length > 0;
  if (traffic.flows.count + traffic.events.link.count === 0) return console.log('No traffic to judge.');
  if (listed.length === 0)
    return console.log(
      findings.set.examined.doubt ?? (isSuppressing ? 'No finding is listed.' : 'Nothing unusual.'),
    );
  printTable(
    ['Rank', 'Severity', 'Bits', 'Flows', 'Finding'],
    listed.map(({ finding, bits }, place) => [
      String(place + 1),
      finding.severity,
      bits.toFixed(1),
      formatCount(finding.flows),
      known?.covering.has(finding.key) ? `${finding.title} (known)` : finding.title,
    ]),
  );
}

function printSuppressed({ findings, work, suppressing }: Assessed): void {
  const hidden = hiddenFindings(findings.set, work.thresholds, suppressing);
  if (hidden.length > 0) console.log(`The suppressions of this case hide ${hiddenWords(hidden)}.`);
}

function printBaseline(analysis: Assessed): void {
  const baseline = baselineChanges(analysis);
  if (!baseline) return;
  console.log(`The baseline explains ${plural(baseline.explained, 'further finding')}.`);
  printChanges(baseline.changes, baseline.changeCounts);
}

const PRINTED_PATTERNS = 10;

function printPatterns({ lines }: Summary): void {
  if (lines.length === 0) return;
  console.log();
  printTable(
    ['Flagged', 'Normal', 'Pattern'],
    lines
      .slice(0, PRINTED_PATTERNS)
      .map(({ anomalous, normal, filter }) => [formatCount(anomalous), formatCount(normal), filter]),
  );
  if (lines.length > PRINTED_PATTERNS) console.log(`…and ${lines.length - PRINTED_PATTERNS} more in --json.`);
}

async function writeFlows(out: Writable, analysis: Assessed): Promise<void> {
  const { analysisColumns, trafficColumns } = await import('@engine/features/flows/flows-csv');
  const { writeColumns } = await import('@engine/base/csv');
  const columns = { ...trafficColumns(analysis.traffic), ...analysisColumns(analysis) };
  await writeColumns(out, columns, analysis.traffic.flows.record.keys());
}

async function analyze(files: string[], flags: Flags): Promise<void> {
  const outputs = new Outputs(
    {
      result: flags.json,
      flows: flags.flows,
      events: flags.events,
      ...reportPaths(flags),
    },
    [files, flags.baseline, flags.rules, flags.map],
  );
  const ruling = flags.rules && (await import('../known')).loadRules(flags.rules, flags.threads);
  return withAnalysis(
    files,
    flags,
    async (analysis, { timings, kept }) => {
      outputs.spare([...analysis.traffic.files.map(({ path }) => path), ...analysis.baselinePaths]);
      const summarising = kept('patterns', () => summarised(analysis));
      // This thread works out the clusters while another finds the patterns.
      const clustering = setImmediate().then(
        () => outputs.wants('result', 'flows') && mainClustering(analysis),
      );
      const [summary] = await Promise.all([summarising, clustering]);
      const applied = await ruling?.apply(analysis);
      await outputs.writeJson('result', () => ({
        ...analysisJson(analysis, summary, timings),
        known: applied?.json(),
      }));
      await outputs.write('flows', (out) => writeFlows(out, analysis));
      await outputs.write('events', (out) => writeEvents(out, analysis.traffic, flags.showPasswords));
      await writeReports(analysis, outputs, flags);
      if (outputs.takeStandardOutput) return;
      describeTraffic(analysis.traffic, analysis.settings.timeZone);
      if (analysis.traffic.flows.count > 0) describeExamined(analysis);
      console.log();
      printFindings(analysis, applied?.known);
      printSuppressed(analysis);
      printBaseline(analysis);
      printPatterns(summary);
      applied?.print();
    },
    ruling,
  );
}

export const command = withAnalysisOptions(
  new Command('analyze')
    .description('run every detector and print the findings')
    .argument('<file...>', 'captures, flow logs or folders, or one saved case')
    .option('--json <out>', 'write the result as JSON; - is standard output')
    .option('--flows <out>', 'write one CSV row per flow, with its scores')
    .option('--events <out>', 'write one JSON line per event: DNS, HTTP, TLS, logins, files…')
    .option(
      '--rules <path>',
      'a rule book, or Snort or Suricata rules: file, folder or archive; repeatable',
      collect,
    )
    .option('--html <out>', 'write the self-contained report')
    .option(
      '--report <out>',
      'write the report as .html, .md, .json or .csv, by its ending; repeatable',
      pathEndingIn(REPORT_FORMATS),
    )
    .option(
      '--indicators <out>',
      'write the indicators as .csv, or as STIX 2.1 in .json; repeatable',
      pathEndingIn(['csv', 'json']),
    )
    // --json, --flows and --events always hold real addresses, which nobody must take for pseudonymised.
    .addOption(
      new Option('--pseudonymise', 'replace inside addresses and names in reports').conflicts([
        'json',
        'flows',
        'events',
      ]),
    )
    .addOption(anomalyOnlyOption())
    .option(
      '--data-dir <folder>',
      'keep the results there, and use them again for the same files and settings',
    )
    .option('--show-passwords', 'do not mask passwords in reports'),
).action(analyze);
