import type { Events } from '../../traffic/events/event-tables';
import { concatEvents, orderEventsByTime } from '../assembly/merge-events';
import { decodeShard, type ShardJob } from './decode-shard';
import { planDecoding } from './plan';
import { readSenders } from './senders';

export const tasks = {
  /** Only loads the decoders. */
  warmUp: (): void => {},
  plan: planDecoding,
  decode: (job: ShardJob): Promise<Events> => decodeShard(job),
  senders: readSenders,
  join: (parts: Events[]): Events =>
    orderEventsByTime(
      parts.length === 1
        ? parts[0]
        : concatEvents(parts.map((events) => ({ events, firstFile: 0, firstFlow: 0 }))),
    ),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    events: typeof tasks;
  }
}
