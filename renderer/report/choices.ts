import type { ReportChoices } from '@shared/case/casework';
import { edit } from '../stores/casework';

export function choose(what: string, change: Partial<ReportChoices>): void {
  edit(what, ({ report }) => ({ report: { ...report, ...change } }));
}

/** Replaces a word, leaves it as it is, or with no answer lets Oddflow decide again. */
export function chooseWord(word: string, replaces?: boolean): void {
  const key = word.trim().toLowerCase();
  edit(`the choice on “${key}”`, ({ report }) => {
    const others = Object.entries(report.words).filter(([other]) => other !== key);
    const words = Object.fromEntries(replaces === undefined ? others : [...others, [key, replaces]]);
    return { report: { ...report, words } };
  });
}
