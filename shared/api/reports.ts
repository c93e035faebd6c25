import type { Download } from '../base/handles';
import type { ReportChoices } from '../case/casework';

export const REPORT_FORMATS = ['html', 'md', 'json', 'csv'] as const;
/** The indicators alone, as CSV or as STIX 2.1. */
export const INDICATOR_FORMATS = ['indicators', 'stix'] as const;
export type ReportFormat = (typeof REPORT_FORMATS | typeof INDICATOR_FORMATS)[number];

export interface Replacement {
  pseudonym: string;
  original: string;
}

/** A word that stayed in the analyst's own text, and may tell of the inside. */
export interface Doubt {
  word: string;
  why: string;
  count: number;
}

/** What was done to a report's words, for the analyst to look over before it leaves. */
export interface Redactions {
  replacements: Replacement[];
  doubts: Doubt[];
  /** How many of the analyst's own texts held a secret of the capture. */
  maskedTexts: number;
}

export interface ReportsApi {
  previewReport(choices: ReportChoices): { html: string; indicators: number; redactions: Redactions };
  exportReport(format: ReportFormat, choices: ReportChoices): Download;
  /** What each pseudonym stands for, as CSV, for the analyst to keep. */
  exportPseudonyms(choices: ReportChoices): Download;
}
