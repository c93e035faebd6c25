import { writeReportedFlows } from './reported-flows';

export const tasks = { writeReportedFlows };

declare module '../../base/pool/runner' {
  interface TaskModules {
    netflow: typeof tasks;
  }
}
