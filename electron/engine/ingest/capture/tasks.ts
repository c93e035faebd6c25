import { mergeTraffic } from '../assembly/merge-traffic';
import { prepareFiles } from '../files/prepare-files';
import { unpackBeside } from '../files/unpack-beside';
import { joinLanes } from './join-lanes';
import { readCaptures, readLane } from './read-captures';

export const tasks = {
  prepare: prepareFiles,
  unpackBeside,
  read: readCaptures,
  readLane,
  joinLanes,
  merge: mergeTraffic,
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    capture: typeof tasks;
  }
}
