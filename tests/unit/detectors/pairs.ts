import { expect, test } from 'vitest';
import { parseFilter } from '@shared/filter/parse';
import type { Severity } from '@shared/findings/finding';
import { findingsOn } from '../../support/behaviours';
import type { FlowSpec } from '../../support/traffic';

/** Amid ordinary traffic, the flows make exactly one finding, which holds them and little else. */
export function fires(
  name: string,
  flows: FlowSpec[],
  expected: { kind: string; severity: Severity; title: RegExp },
) {
  test(`finds ${name}`, () => {
    const findings = findingsOn(flows);
    expect(findings).toMatchObject([{ ...expected, title: expect.stringMatching(expected.title) }]);
    const [{ planted, flows: held, title, why, checkNext, evidence, comparison, filter }] = findings;
    expect(planted).toBeGreaterThanOrEqual(0.9 * Math.max(flows.length, held));
    const reasons = evidence.flatMap(({ reasons }) => reasons.map(({ text }) => text));
    expect([title, why, ...checkNext, ...reasons].join(' ')).not.toMatch(/NaN|undefined|Infinity/);
    expect((comparison?.edges ?? []).every(Number.isFinite)).toBe(true);
    expect(() => parseFilter(filter)).not.toThrow();
  });
}

export function silent(name: string, flows: FlowSpec[]) {
  test(`is silent on ${name}`, () => expect(findingsOn(flows).map(({ title }) => title)).toEqual([]));
}

/** It is rare enough for the general methods to note, but no alarm, and nothing calls it an attack. */
export function mild(name: string, flows: FlowSpec[]) {
  test(`only notes ${name}`, () =>
    expect(findingsOn(flows)).toMatchObject([{ kind: 'profile', severity: 'low' }]));
}

export function calm(name: string, flows: FlowSpec[]) {
  test(`raises no alarm on ${name}`, () =>
    expect(findingsOn(flows).filter(({ severity }) => severity !== 'low')).toEqual([]));
}
