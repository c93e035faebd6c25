import { indexEnds } from './end-index';
import { locate } from './regions';

export const tasks = { indexEnds, locate };

declare module '../../base/pool/runner' {
  interface TaskModules {
    map: typeof tasks;
  }
}
