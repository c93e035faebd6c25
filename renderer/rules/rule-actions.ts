import { create } from 'zustand';
import type { Rule } from '@shared/api/rules';
import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { refreshQueries } from '../stores/case';
import { attempt, notify } from '../stores/toasts';

/** Any view may show what the rules match, so all ask again. */
export async function changeBook<Result>(change: Promise<Result>): Promise<Result | undefined> {
  const result = await attempt(change, 'Saving the rule book');
  refreshQueries();
  return result;
}

export const enableRules = (ids: string[], enabled: boolean): Promise<unknown> =>
  changeBook(api.enableRules(ids, enabled));

/** The deletions since the window opened, the latest last. A toast alone would be gone too soon. */
export const useDeleted = create<{ deletions: Rule[][] }>(() => ({ deletions: [] }));

export const rulesWords = (rules: Rule[]): string =>
  rules.length === 1 ? `“${rules[0].name}”` : plural(rules.length, 'rule');

export async function restoreRules(rules: Rule[]): Promise<void> {
  const isRestored = await changeBook(api.restoreRules(rules).then(() => true));
  if (isRestored)
    useDeleted.setState(({ deletions }) => ({ deletions: deletions.filter((each) => each !== rules) }));
}

export async function deleteRules(ids: string[]): Promise<void> {
  const deleted = await changeBook(api.deleteRules(ids));
  if (!deleted?.length) return;
  useDeleted.setState(({ deletions }) => ({ deletions: [...deletions, deleted] }));
  notify(`Deleted ${rulesWords(deleted)}.`, { label: 'Put back', run: () => void restoreRules(deleted) });
}
