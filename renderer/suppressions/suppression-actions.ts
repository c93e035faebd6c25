import type { Suppression } from '@shared/case/casework';
import { isSameRule } from '@shared/case/suppressions';
import { api } from '../engine/connection';
import { refreshQueries, type Edit } from '../stores/case';
import { edit } from '../stores/casework';
import { attempt, notify } from '../stores/toasts';

/** Adds it to the case, in the place of its earlier self or of one that says the same. */
export function applySuppression(suppression: Suppression, beside?: Edit['beside']): void {
  const isReplaced = (each: Suppression): boolean =>
    each.id === suppression.id || isSameRule(each, suppression);
  edit(
    `the suppression of ${suppression.value}`,
    ({ suppressions }) => {
      const place = suppressions.findIndex(isReplaced);
      return {
        suppressions: suppressions
          .filter((each) => !isReplaced(each))
          .toSpliced(place < 0 ? Infinity : place, 0, suppression),
      };
    },
    beside,
  );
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

/** Gives the part of an edit that changes the list for new cases, so that undoing takes that back too. */
export function forNewCases(leaving?: Suppression, coming?: Suppression): Edit['beside'] {
  return async (isDone) => {
    const [out, into] = isDone ? [leaving, coming] : [coming, leaving];
    // The engine takes these in turn, so an undo at once cannot overtake them.
    await attempt(
      Promise.all([out && api.keepSuppression(out, false), into && api.keepSuppression(into, true)]),
    );
    refreshQueries();
  };
}

/** Whether new cases start with it. */
export function keepForNewCases(suppression: Suppression, keep: boolean): void {
  const beside = keep ? forNewCases(undefined, suppression) : forNewCases(suppression);
  edit(`the change of ${suppression.value} for new cases`, () => ({}), beside);
}
