import { InvalidArgumentError } from 'commander';
import type { Assessed } from '@engine/features/kit/analysis';
import { INDICATOR_FORMATS, REPORT_FORMATS, type ReportFormat } from '@shared/api/reports';
import { collect } from './options';
import type { Outputs } from './outputs';

export interface ReportFlags {
  html?: string;
  report?: string[];
  indicators?: string[];
  pseudonymise?: boolean;
  showPasswords?: boolean;
}

const endsIn = (path: string, ending: string): boolean => path.toLowerCase().endsWith(`.${ending}`);

/** Parses a repeatable option whose file's ending says which format is meant. */
export const pathEndingIn =
  (endings: readonly string[]) =>
  (path: string, earlier?: string[]): string[] => {
    if (!endings.some((ending) => endsIn(path, ending)))
      throw new InvalidArgumentError(`End the name with one of .${endings.join(', .')}.`);
    return collect(path, earlier);
  };

export function reportPaths({
  html,
  report = [],
  indicators = [],
}: ReportFlags): Record<ReportFormat, (string | undefined)[]> {
  const among = (paths: string[], ending: string): string[] => paths.filter((path) => endsIn(path, ending));
  return {
    html: [html, ...among(report, 'html')],
    md: among(report, 'md'),
    json: among(report, 'json'),
    csv: among(report, 'csv'),
    indicators: among(indicators, 'csv'),
    stix: among(indicators, 'json'),
  };
}

/** A saved case can ask for pseudonyms, but only the command line can switch masking off. */
export async function writeReports(
  analysis: Assessed,
  outputs: Pick<Outputs<ReportFormat>, 'write' | 'wants'>,
  { pseudonymise = false, showPasswords }: ReportFlags,
): Promise<void> {
  const formats = [...REPORT_FORMATS, ...INDICATOR_FORMATS];
  if (!outputs.wants(...formats)) return;
  const { makeReport, WRITERS } = await import('@engine/features/report/make-report');
  const saved = analysis.work.report;
  const { report } = await makeReport(analysis, {
    ...saved,
    pseudonymise: pseudonymise || saved.pseudonymise,
    maskPasswords: !showPasswords,
  });
  for (const format of formats) await outputs.write(format, (out) => out.write(WRITERS[format](report)));
}
