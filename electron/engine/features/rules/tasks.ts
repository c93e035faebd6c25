import { readRuleFiles } from './rule-files';
import { matchedBytes, matchSignatures } from './snort/matching/match';
import { tally } from './tally';

export const tasks = { readRuleFiles, matchSignatures, matchedBytes, tally };

declare module '../../base/pool/runner' {
  interface TaskModules {
    rules: typeof tasks;
  }
}
