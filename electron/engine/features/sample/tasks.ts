import { writeSample } from './write-sample';

export const tasks = { write: (path: string): void => void writeSample(path) };

declare module '../../base/pool/runner' {
  interface TaskModules {
    sample: typeof tasks;
  }
}
