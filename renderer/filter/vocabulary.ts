import { useMemo } from 'react';
import type { FlowFields } from '@shared/api/flows';
import type { Vocabulary } from '@shared/filter/fields';
import { api } from '../engine/connection';
import { useCase, useTimeZone } from '../stores/case';
import { useEngine } from '../stores/use-engine';

/** Undefined until the flows are read. */
export function useFlowFields(): FlowFields | undefined {
  const isRead = useCase(({ status }) => !!status?.summary);
  return useEngine(() => (isRead ? api.flowFields() : null), [isRead]).data;
}

export function useVocabulary(): Vocabulary {
  const timeZone = useTimeZone();
  const { columns, groupings } = useFlowFields() ?? {};
  // Until all detectors have ended, their list is not complete.
  const ended = useCase(({ status, results }) =>
    status?.stage === 'ready' ? results?.set.detectors : undefined,
  );
  return useMemo(
    () => ({ timeZone, columns: columns ?? [], groupings, detectors: ended?.map(({ id }) => id) }),
    [timeZone, columns, groupings, ended],
  );
}
