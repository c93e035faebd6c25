import type { Download } from '../base/handles';

export const REPORT_FORMATS = ['html', 'md', 'json', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ReportOptions {
  /** Replaces inside addresses and names and the names of files, and leaves out payload and Community IDs. */
  pseudonymise: boolean;
  maskPasswords: boolean;
  /** Whether findings judged benign are told in full. They are always in the list. */
  detailBenign: boolean;
}

export const DEFAULT_REPORT_OPTIONS: ReportOptions = {
  pseudonymise: false,
  maskPasswords: true,
  detailBenign: false,
};

export interface ReportsApi {
  /** The HTML report itself. */
  previewReport(options: ReportOptions): string;
  exportReport(format: ReportFormat, options: ReportOptions): Download;
  /** What each pseudonym stands for, as CSV, for the analyst to keep. */
  exportPseudonyms(options: ReportOptions): Download;
}
