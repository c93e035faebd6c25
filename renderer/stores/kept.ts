import { useCallback } from 'react';
import { caseStore } from './case-store';

const useValues = caseStore({ values: {} as Record<string, unknown> }, { name: 'kept', fields: ['values'] });

export function recall<Value>(name: string): Value | undefined {
  return useValues.getState().values[name] as Value | undefined;
}

export function keep(name: string, value: unknown): void {
  useValues.setState(({ values }) => ({ values: { ...values, [name]: value } }));
}

/** Like `useState`, for a tab, a sort or a search that is still there after Back or a reload. It must be plain JSON. */
export function useKept<Value>(name: string, start: Value): [Value, (value: Value) => void] {
  const value = useValues(({ values }) => values[name] as Value | undefined);
  return [value ?? start, useCallback((next) => keep(name, next), [name])];
}
