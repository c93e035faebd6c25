import { Command, InvalidArgumentError, Option } from 'commander';
import type { Session } from '@engine/app/analysis/session';
import { summarised } from '@engine/features/patterns/contrast';
import { analysisJson } from '@engine/features/report/result-json';
import { DEFAULT_REPORT_OPTIONS, REPORT_FORMATS, type ReportFormat } from '@shared/api/reports';
import { formatCount } from '@shared/base/units';
import type { Summary } from '@shared/methods/patterns';
import { describeTraffic } from '../describe-traffic';
import { withSession } from '../open-session';
import { collect, withAnalysisOptions, type AnalysisFlags } from '../options';
import { checkOutputs, STANDARD_OUTPUT, writeJson, writeOutput } from '../outputs';
import { printTable } from '../terminal';

interface Flags extends AnalysisFlags {
  json?: string;
  flows?: string;
  html?: string;
  report?: string[];
  rules?: string[];
  pseudonymise?: boolean;
  showPasswords?: boolean;
}

function printFindings({ listed, known, traffic }: Session): void {
  if (traffic.flows.count === 0) return console.log('No traffic to judge.');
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

async function writeFlows(path: string, session: Session): Promise<void> {
  const { analysisColumns, trafficColumns, writeFlowsCsv } = await import('@engine/features/flows/flows-csv');
  const columns = { ...trafficColumns(session.traffic), ...analysisColumns(session) };
  await writeOutput(path, (out) => writeFlowsCsv(out, columns, session.traffic.flows.record.keys()));
}

const formatOf = (path: string): ReportFormat | undefined =>
  REPORT_FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`));

function reportPath(path: string, earlier?: string[]): string[] {
  if (!formatOf(path))
    throw new InvalidArgumentError(`End the name with one of .${REPORT_FORMATS.join(', .')}.`);
  return collect(path, earlier);
}

async function writeReports(
  session: Session,
  { html, report: paths = [], pseudonymise = false, showPasswords }: Flags,
): Promise<void> {
  const { makeReport, WRITERS } = await import('@engine/features/report/make-report');
  const { report } = await makeReport(session, {
    ...DEFAULT_REPORT_OPTIONS,
    pseudonymise,
    maskPasswords: !showPasswords,
  });
  if (html) await writeOutput(html, (out) => out.write(WRITERS.html(report)));
  for (const path of paths)
    await writeOutput(path, (out) => out.write(WRITERS[formatOf(path) ?? 'html'](report)));
}

async function analyze(files: string[], flags: Flags): Promise<void> {
  const outputs = [flags.json, flags.flows, flags.html, ...(flags.report ?? [])];
  checkOutputs(outputs, [...files, ...(flags.baseline ?? []), ...(flags.rules ?? [])]);
  // A faulty file of rules should fail before the long analysis.
  const ruling = flags.rules && (await (await import('../known')).loadRules(flags.rules));
  return withSession(files, flags, async (session) => {
    checkOutputs(
      outputs,
      session.traffic.files.map(({ path }) => path),
    );
    const summary = await summarised(session);
    await ruling?.apply(session);
    if (flags.json)
      await writeJson(flags.json, { ...analysisJson(session, summary), known: ruling?.json(session) });
    if (flags.flows) await writeFlows(flags.flows, session);
    if (flags.html ?? flags.report) await writeReports(session, flags);
    if (outputs.includes(STANDARD_OUTPUT)) return;
    describeTraffic(session.traffic, session.inputs.settings.timeZone);
    console.log();
    printFindings(session);
    printPatterns(summary);
    ruling?.print(session);
  });
}

export const command = withAnalysisOptions(
  new Command('analyze')
    .description('run every detector and print the findings')
    .argument('<file...>', 'captures, flow logs or folders, or one saved case')
    .option('--json <out>', 'write the result as JSON; - is standard output')
    .option('--flows <out>', 'write one CSV row per flow, with its scores')
    .option('--rules <file>', 'list the matches of a rule book or of Snort rules; repeatable', collect)
    .option('--html <out>', 'write the self-contained report')
    .option(
      '--report <out>',
      'write the report as .html, .md, .json or .csv, by its ending; repeatable',
      reportPath,
    )
    // --json and --flows always hold real addresses, which nobody must take for pseudonymised.
    .addOption(
      new Option('--pseudonymise', 'replace inside addresses and names in reports').conflicts([
        'json',
        'flows',
      ]),
    )
    .option('--show-passwords', 'do not mask passwords in reports'),
).action(analyze);
