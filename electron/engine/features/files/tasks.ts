import { extractFile } from './extract-file';

export const tasks = { extract: extractFile };

declare module '../../base/pool/runner' {
  interface TaskModules {
    carriedFiles: typeof tasks;
  }
}
