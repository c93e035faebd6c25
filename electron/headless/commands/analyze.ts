import type { Writable } from 'node:stream';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Assessed } from '@engine/features/kit/analysis';
import { summarised } from '@engine/features/patterns/contrast';
import { analysisJson } from '@engine/features/report/result-json';
import type { Known } from '@engine/features/rules/known';
import { DEFAULT_REPORT_OPTIONS, REPORT_FORMATS, type ReportFormat } from '@shared/api/reports';
import { formatCount } from '@shared/base/units';
import type { Summary } from '@shared/methods/patterns';
import { describeTraffic } from '../describe-traffic';
import { anomalyOnlyOption, collect, withAnalysisOptions, type AnalysisFlags } from '../options';
import { Outputs } from '../outputs';
import { printTable } from '../terminal';
import { withAnalysis } from '../with-analysis';
import { writeEvents } from '../write-events';

interface Flags extends AnalysisFlags {
  json?: string;
  flows?: string;
  events?: string;
  html?: string;
  report?: string[];
  rules?: string[];
  pseudonymise?: boolean;
  showPasswords?: boolean;
}

function printFindings({ listed, traffic }: Assessed, known?: Known): void {
  if (traffic.flows.count + traffic.events.link.count === 0) return console.log('No traffic to judge.');
  if (listed.length === 0) return console.log('Nothing unusual.');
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

const formatOf = (path: string): ReportFormat | undefined =>
  REPORT_FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`));

function reportPath(path: string, earlier?: string[]): string[] {
  if (!formatOf(path))
    throw new InvalidArgumentError(`End the name with one of .${REPORT_FORMATS.join(', .')}.`);
  return collect(path, earlier);
}

async function writeReports(
  analysis: Assessed,
  outputs: Pick<Outputs<ReportFormat>, 'write'>,
  { pseudonymise = false, showPasswords }: Flags,
): Promise<void> {
  const { makeReport, WRITERS } = await import('@engine/features/report/make-report');
  const { report } = await makeReport(analysis, {
    ...DEFAULT_REPORT_OPTIONS,
    pseudonymise,
    maskPasswords: !showPasswords,
  });
  for (const format of REPORT_FORMATS)
    await outputs.write(format, (out) => out.write(WRITERS[format](report)));
}

async function analyze(files: string[], flags: Flags): Promise<void> {
  const reports = (format: ReportFormat): string[] =>
    flags.report?.filter((path) => formatOf(path) === format) ?? [];
  const outputs = new Outputs(
    {
      result: flags.json,
      flows: flags.flows,
      events: flags.events,
      html: [flags.html, ...reports('html')],
      md: reports('md'),
      json: reports('json'),
      csv: reports('csv'),
    },
    [files, flags.baseline, flags.rules, flags.map],
  );
  // A faulty file of rules should fail before the long analysis.
  const ruling = flags.rules && (await (await import('../known')).loadRules(flags.rules));
  return withAnalysis(
    files,
    flags,
    async (analysis, { timings, kept }) => {
      outputs.spare([...analysis.traffic.files.map(({ path }) => path), ...analysis.baselinePaths]);
      const summary = await kept('patterns', () => summarised(analysis));
      const applied = await ruling?.apply(analysis);
      await outputs.writeJson('result', () => ({
        ...analysisJson(analysis, summary, timings),
        known: applied?.json(),
      }));
      await outputs.write('flows', (out) => writeFlows(out, analysis));
      await outputs.write('events', (out) => writeEvents(out, analysis.traffic, flags.showPasswords));
      if (outputs.wants(...REPORT_FORMATS)) await writeReports(analysis, outputs, flags);
      if (outputs.takeStandardOutput) return;
      describeTraffic(analysis.traffic, analysis.settings.timeZone);
      console.log();
      printFindings(analysis, applied?.known);
      printPatterns(summary);
      applied?.print();
    },
    ruling?.rules,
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
      reportPath,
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
