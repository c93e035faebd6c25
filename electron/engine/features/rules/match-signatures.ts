import type { Runner } from '../../base/pool/runner';
import type { RuleMatch } from './rule-match';
import type { MatchJob } from './snort/matching/match';

/** Each thread prepares the rules for itself, which takes as long as matching about this many packets. */
const PACKETS_PER_LANE = 400_000;

/** The flows that each Snort rule matches. */
export async function matchSignatures(
  runner: Runner,
  job: MatchJob,
  lanes = Math.min(runner.threads, Math.ceil(job.traffic.packets.count / PACKETS_PER_LANE)) || 1,
): Promise<RuleMatch[]> {
  const matches = Array.from({ length: lanes }, (_, lane) =>
    runner.run('rules', 'matchInLane', { ...job, lane, lanes }),
  );
  return runner.run('rules', 'joinLanes', { flows: job.traffic.flows, lanes: await Promise.all(matches) });
}
