import { NORMAL } from '../labels/labels';
import type { Answered } from './conditions';
import { knownClass } from './hybrid';
import type { Trained } from './training';

const MOST_VALUES = 3;

interface Narrowing {
  steps: Answered[];
  /** How many of the leaf's flows pass them. */
  flows: number;
}

/**
 * A tree asks only what it must, so "on none of the usual ports" may do for a beacon on port 8443. As a rule
 * for other traffic that is too wide. Per attack leaf, this finds the few categories that all its examples have.
 * The tree must have judged the traffic that it learned from.
 */
export function narrowLeaves({ tree, data, leafOfFlow, lesson }: Trained): (Narrowing | undefined)[] {
  const classOf = tree.map(knownClass);
  const seen = tree.map(() => data.categorical.map((): number[] => []));
  leafOfFlow.forEach((leaf, flow) => {
    if (classOf[leaf] === NORMAL || lesson.labels.ofFlow[flow] !== classOf[leaf]) return;
    data.categorical.forEach(({ codes }, column) => {
      const values = seen[leaf][column];
      if (values.length <= MOST_VALUES && !values.includes(codes[flow])) values.push(codes[flow]);
    });
  });
  const tests = seen.map((columns) =>
    columns
      .map((among, column) => ({ among, column }))
      .filter(
        ({ among, column }) =>
          among.length > 0 &&
          among.length <= MOST_VALUES &&
          among.every((code) => data.categorical[column].labels?.[code]),
      ),
  );
  const flows = tree.map(() => 0);
  leafOfFlow.forEach((leaf, flow) => {
    if (tests[leaf].every(({ among, column }) => among.includes(data.categorical[column].codes[flow])))
      flows[leaf]++;
  });
  return tests.map((own, leaf) =>
    own.length > 0 ? { steps: own.map((test) => ({ test, answer: true })), flows: flows[leaf] } : undefined,
  );
}
