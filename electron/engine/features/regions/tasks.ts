import { locate } from './locate';

export const tasks = { locate };

declare module '../../base/pool/runner' {
  interface TaskModules {
    regions: typeof tasks;
  }
}
