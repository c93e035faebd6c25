import { findSecrets } from './redact/held-secrets';

export const tasks = { secrets: findSecrets };

declare module '../../base/pool/runner' {
  interface TaskModules {
    reports: typeof tasks;
  }
}
