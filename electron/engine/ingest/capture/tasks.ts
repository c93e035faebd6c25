import { mergeTraffic } from '../assembly/merge-traffic';
import { prepareFiles } from '../files/prepare-files';
import { readCaptures } from './read-captures';

export const tasks = { prepare: prepareFiles, read: readCaptures, merge: mergeTraffic };

declare module '../../base/pool/runner' {
  interface TaskModules {
    capture: typeof tasks;
  }
}
