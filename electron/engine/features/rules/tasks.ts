import { readRuleFiles } from './rule-files';
import { joinLanes, matchInLane } from './snort/matching/match';
import { matchedBytes } from './snort/matching/matched-bytes';
import { tally } from './tally';

export const tasks = { readRuleFiles, matchInLane, joinLanes, matchedBytes, tally };

declare module '../../base/pool/runner' {
  interface TaskModules {
    rules: typeof tasks;
  }
}
