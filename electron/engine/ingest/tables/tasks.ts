import type { InputFile } from '../files/source';
import { buildTraffic } from './build-traffic';
import { readFeatureTables } from './feature-table';
import { planTable, type Plan, type PlanOptions } from './planning/plan';
import { previewTable } from './preview';
import { readRows } from './rows/read-rows';

export const tasks = {
  plan: ({ files, options }: { files: InputFile[]; options: PlanOptions }): Plan[] =>
    files.map((file) => planTable(file, options).plan),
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
