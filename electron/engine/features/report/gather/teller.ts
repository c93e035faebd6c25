import type { ReportChoices } from '@shared/case/casework';
import type { Rows } from '../../../base/columns/rows';
import type { Assessed } from '../../kit/analysis';
import { WITHHELD } from '../redact/pseudonyms';
import type { Matter } from './matters';
import { particularsOf } from './particulars';

/** The one way by which words that may quote captured content enter a report. */
export interface Teller {
  quoting(text: string): string;
  /** For what a matter's detectors wrote. */
  words(matter: Matter, text: string): string;
  title(matter: Matter): string;
  particulars(flows: Rows): string[];
}

export function tellerFor({ findings, scene }: Assessed, { pseudonymise }: ReportChoices): Teller {
  const quoters = findings.set.detectors.filter(({ quotesContent }) => quotesContent).map(({ id }) => id);
  const quoting = (text: string): string =>
    pseudonymise ? text.replace(/‹[^›]*›+|“[^”]*”+/g, WITHHELD) : text;
  const words = ({ finding }: Matter, text: string): string =>
    finding?.evidence.some(({ detector }) => quoters.includes(detector)) ? quoting(text) : text;
  return {
    quoting,
    words,
    title: (matter) =>
      matter.title === matter.annotation?.name ? matter.title : words(matter, matter.title),
    particulars: (flows) => particularsOf(scene, flows).map(quoting),
  };
}
