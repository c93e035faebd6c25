import { layOutClusters } from './layout';
import { profileClusters } from './profile';

export const tasks = { layout: layOutClusters, profile: profileClusters };

declare module '../../base/pool/runner' {
  interface TaskModules {
    clusters: typeof tasks;
  }
}
