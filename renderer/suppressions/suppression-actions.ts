import type { Suppression } from '@shared/case/casework';
import { isSameRule } from '@shared/case/suppressions';
import { api } from '../engine/connection';
import { refreshQueries } from '../stores/case';
import { edit } from '../stores/casework';
import { attempt, notify } from '../stores/toasts';

/** Adds it to the case, in the place of its earlier self or of one that says the same. */
export function applySuppression(suppression: Suppression): void {
  const isReplaced = (each: Suppression): boolean =>
    each.id === suppression.id || isSameRule(each, suppression);
  edit(`the suppression of ${suppression.value}`, ({ suppressions }) => {
    const place = suppressions.findIndex(isReplaced);
    return {
      suppressions: suppressions
        .filter((each) => !isReplaced(each))
        .toSpliced(place < 0 ? Infinity : place, 0, suppression),
    };
  });
}

export function removeSuppression(suppression: Suppression): void {
  edit(`the removal of ${suppression.value}`, ({ suppressions }) => ({
    suppressions: suppressions.filter(({ id }) => id !== suppression.id),
  }));
  notify('The suppression no longer applies to this case.', {
    label: 'Put it back',
    run: () => applySuppression(suppression),
  });
}

/** Whether new cases start with it. */
export async function keepForNewCases(suppression: Suppression, keep: boolean): Promise<void> {
  await attempt(api.keepSuppression(suppression, keep));
  refreshQueries();
}
