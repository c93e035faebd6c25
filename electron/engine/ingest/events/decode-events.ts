import { formatCount } from '@shared/base/units';
import type { Runner } from '../../base/pool/runner';
import { countLogins } from '../../traffic/events/count-logins';
import type { Traffic } from '../../traffic/traffic';

/** Fills the event tables of traffic that was read from captures, on all threads. */
export async function decodeEvents(
  traffic: Traffic,
  runner: Runner,
  onProgress: (done: number) => void,
): Promise<void> {
  const { shards, ...plan } = await runner.run('events', 'plan', traffic);
  let done = 0;
  const parts = await Promise.all([
    runner.run('events', 'senders', traffic),
    ...shards.map(async (shard) => {
      const events = await runner.run('events', 'decode', { ...plan, traffic, shard });
      onProgress(++done / shards.length);
      return events;
    }),
  ]);
  traffic.events = await runner.run('events', 'join', parts);
  countLogins(traffic.flows, traffic.events);
  const cuts = Object.entries(traffic.events.cut).map(([what, count]) => `${what} (${formatCount(count)})`);
  if (cuts.length > 0)
    traffic.health.warnings.push(`${traffic.files[0].name}: not decoded in full: ${cuts.join('; ')}`);
}

/** For a smaller capture, one thread is done before another has started. */
const WARM_UP_FROM_BYTES = 64 << 20;

/** Has the threads that are idle while a capture is read get ready to decode it. */
export function warmUpDecoders(runner: Runner, captureBytes: number): void {
  if (captureBytes < WARM_UP_FROM_BYTES) return;
  // Whatever stops these also stops the reading, which reports it.
  // One thread reads, and one loads the detectors.
  for (let thread = 2; thread < runner.threads; thread++)
    runner.run('events', 'warmUp', undefined).catch(() => {});
}
