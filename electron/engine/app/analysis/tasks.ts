import type { TaskModule, TaskModules } from '../../base/pool/runner';

/** They load on first use, which keeps start-up short. */
const TASK_MODULES: { [Module in TaskModule]: () => Promise<{ tasks: TaskModules[Module] }> } = {
  analysis: () => import('../../detect/tasks'),
  files: () => import('../../base/stored/hash-files'),
  baselines: () => import('../../features/baselines/baseline-file'),
  history: () => import('../../features/history/tasks'),
  sample: () => import('../../features/sample/tasks'),
  map: () => import('../../features/map/tasks'),
  regions: () => import('../../features/regions/tasks'),
  rules: () => import('../../features/rules/tasks'),
  capture: () => import('../../ingest/capture/tasks'),
  events: () => import('../../ingest/events/tasks'),
  netflow: () => import('../../ingest/netflow/tasks'),
  carriedFiles: () => import('../../features/files/tasks'),
  packets: () => import('../../features/packets/tasks'),
  tables: () => import('../../ingest/tables/tasks'),
  clusters: () => import('../../features/clusters/tasks'),
  simplicity: () => import('../../features/simplicity/tasks'),
  payloads: () => import('../../features/payloads/tasks'),
  payloadSearch: () => import('../../features/payload-search/tasks'),
  reports: () => import('../../features/report/tasks'),
  patterns: () => import('../../features/patterns/tasks'),
  learning: () => import('../../features/learning/tasks'),
};

export async function runTask(
  module: TaskModule,
  name: string,
  input: unknown,
  report: (progress: unknown) => void,
): Promise<unknown> {
  const { tasks } = await TASK_MODULES[module]();
  return (tasks as Record<string, (input: unknown, report: (progress: unknown) => void) => unknown>)[name](
    input,
    report,
  );
}
