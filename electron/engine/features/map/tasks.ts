import { indexEnds } from './end-index';

export const tasks = { indexEnds };

declare module '../../base/pool/runner' {
  interface TaskModules {
    map: typeof tasks;
  }
}
