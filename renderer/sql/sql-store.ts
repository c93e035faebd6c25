import type { SqlResult } from '@shared/api/flows';
import { messageOf } from '@shared/base/errors';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { caseStore } from '../stores/case-store';

interface SqlState {
  /** Null until the user has typed or picked something. */
  text: string | null;
  /** Queries that ran, the latest first. */
  history: string[];
  isRunning: boolean;
  /** With what it was made, so that an export gives the same rows whatever is typed meanwhile. */
  answer: (SqlResult & { sql: string; filter: string; epoch: number }) | null;
  error: string | null;
}

const HISTORY_DEPTH = 15;
const START: SqlState = { text: null, history: [], isRunning: false, answer: null, error: null };

/** Outside the view, so that a look at another view loses nothing. */
export const useSql = caseStore(START, { name: 'sql', fields: ['text', 'history'] });

const caseId = (): string | undefined => useCase.getState().status?.id;

export async function runSql(sql: string, filter: string): Promise<void> {
  if (useSql.getState().isRunning || sql.trim() === '') return;
  const [id, { epoch }] = [caseId(), useCase.getState()];
  useSql.setState({ isRunning: true, error: null });
  const outcome = await api.runSql(sql, filter).then(
    (result) => ({
      answer: { ...result, sql, filter, epoch },
      history: [...new Set([sql, ...useSql.getState().history])].slice(0, HISTORY_DEPTH),
    }),
    (error: unknown) => ({ answer: null, error: messageOf(error) }),
  );
  if (caseId() === id) useSql.setState({ ...outcome, isRunning: false });
}
