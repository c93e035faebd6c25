import type { Download, FileHandle } from '../base/handles';
import type { Lesson, Novelties, SummaryPreview } from '../case/baselines';

export interface BaselineOverview {
  lessons: Lesson[];
  warnings: string[];
  /** Null where the input has no addresses, or the baseline had none. */
  novelties: Novelties | null;
  /** Findings that the baseline holds too: alarms, which stay listed, and lesser ones, which do not. */
  running: number;
  explained: number;
}

export interface ImportedSite {
  site: string;
  sources: number;
  /** Of those, how many this traffic has. */
  sighted: number;
  /** Alerts that match its abnormal content. */
  matches: number;
}

export interface BaselinesApi {
  /** Null without a baseline. */
  baselineOverview(): BaselineOverview | null;
  /** The baseline in use, that brought up to date with this case, or one learned from this case alone. */
  exportBaseline(what: 'current' | 'updated' | 'fresh'): Download;
  previewSiteSummary(): SummaryPreview;
  /** Only what the preview offers can be chosen. */
  exportSiteSummary(site: string, chosen: { fragments: string[]; sources: string[] }): Download;
  importedSites(): ImportedSite[];
  /** A site's newer summary takes the place of its former one. If any file is refused, none is imported. */
  importSiteSummaries(files: FileHandle[]): void;
  removeSite(site: string): void;
}
