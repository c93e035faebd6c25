import type { Slice } from '@shared/methods/payloads';
import { remoteRemarks, type RemoteModel } from './abnormal';
import type { MicroModel } from './sanitize';
import type { Judge, Remark, Sensor } from './sensors/sensor';
import type { SensorModel } from './training';
import { windowAt, windowStart } from './voting';

/** The sanitized models of a service's sensors, as they stand at one time. Scores are multiples of the alert threshold. */
export class Panel {
  private readonly members: { sensor: Sensor; judge: Judge<unknown>; threshold: number }[];

  /** `cleared` are messages that the analyst has added to the normal model. */
  constructor(
    sensors: Sensor[],
    models: SensorModel[],
    private readonly sites: RemoteModel[],
    cleared: Buffer[],
  ) {
    this.members = sensors.map((sensor, at) => {
      const parts = models[at].window.map(({ clean }: MicroModel) => clean);
      if (cleared.length > 0) parts.push(sensor.train(cleared.map((bytes) => sensor.read(bytes))));
      return { sensor, judge: sensor.judge(sensor.merge(parts)), threshold: models[at].alertThreshold };
    });
  }

  /** `itemOf` gives what a sensor has read from the message already. */
  score(bytes: Buffer, itemOf?: (sensor: number) => unknown): number {
    // Content that another site found abnormal is no part of the normal model, whatever that has learned.
    let most = remoteRemarks(this.sites, bytes).length > 0 ? 1 : 0;
    this.members.forEach(({ sensor, judge, threshold }, at) => {
      const score = judge.score(itemOf?.(at) ?? sensor.read(bytes)) / threshold;
      if (score > most) most = score;
    });
    return most;
  }

  /** Strongest first. With `share` below 1, also what falls short of the alert threshold. */
  explain(bytes: Buffer, share = 1): Remark[] {
    return this.members
      .flatMap(({ judge, threshold }) => judge.explain(bytes, share * threshold))
      .concat(remoteRemarks(this.sites, bytes))
      .sort((a, b) => b.bits - a.bits);
  }
}

/** A stretch of time that one window of micro-models judges. It lasts until the next one's `start`. */
export interface Period {
  start: number;
  models: SensorModel[];
}

/** `all` holds each sensor's every micro-model, of which the last belong to the slices. */
export function periodsOf(all: SensorModel[], slices: Slice[]): Period[] {
  const earlier = all[0].window.length - slices.length;
  return slices.flatMap(({ start }, at) => {
    if (at > 0 && windowStart(earlier + at) === 0) return [];
    const models = all.map((model) => ({ ...model, window: windowAt(model.window, earlier + at) }));
    return [{ start: at === 0 ? -Infinity : start, models }];
  });
}
