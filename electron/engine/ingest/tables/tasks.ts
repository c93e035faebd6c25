import { readFeatureTables } from './feature-table';
import { buildTraffic } from './joining/build-traffic';
import { planFiles } from './planning/plan-files';
import { previewTable } from './preview';
import { readRows } from './reading/read-rows';

export const tasks = {
  planFiles,
  readRows,
  previewTable,
  buildTraffic,
  readFeatureTables,
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    tables: typeof tasks;
  }
}
