import { greatest, groups } from 'd3';
import { remoteRemarks, type RemoteModel } from './abnormal';
import type { Judge, Remark, Sensor } from './sensors/sensor';

/** A sanitized model of one sensor, before its parts are merged. */
export interface Seat {
  /** Its place among the service's sensors. */
  sensor: number;
  parts: unknown[];
  alertThreshold: number;
}

/** The sanitized models of a service, as they stand at one time. Scores are multiples of the alert threshold. */
export class Panel {
  private readonly members: (Seat & { judge: Judge<unknown> })[];

  /** `cleared` are messages that the analyst has added to the normal model. */
  constructor(
    private readonly sensors: Sensor[],
    seats: Seat[],
    private readonly sites: RemoteModel[],
    cleared: Buffer[],
  ) {
    this.members = seats.map((seat) => {
      const sensor = sensors[seat.sensor];
      const taught = cleared.length > 0 ? [sensor.train(cleared.map((bytes) => sensor.read(bytes)))] : [];
      return { ...seat, judge: sensor.judge(sensor.merge([...seat.parts, ...taught])) };
    });
  }

  /** `items` is what each sensor has read from the message already. */
  score(bytes: Buffer, items = this.sensors.map((sensor) => sensor.read(bytes))): number {
    // Content that another site found abnormal is no part of the normal model, whatever that has learned.
    let most = remoteRemarks(this.sites, bytes).length > 0 ? 1 : 0;
    for (const { sensor, judge, alertThreshold } of this.members) {
      const score = judge.score(items[sensor]) / alertThreshold;
      if (score > most) most = score;
    }
    return most;
  }

  /** Strongest first, from each sensor's most surprised model. With `share` below 1, also what falls short of an alert. */
  explain(bytes: Buffer, share = 1): Remark[] {
    return groups(this.members, ({ sensor }) => sensor)
      .flatMap(([, members]) => {
        const views = members.map(({ judge, alertThreshold }) =>
          judge.explain(bytes, share * alertThreshold),
        );
        return greatest(views, (remarks) => remarks.at(0)?.bits ?? -1) ?? [];
      })
      .concat(remoteRemarks(this.sites, bytes))
      .sort((a, b) => b.bits - a.bits);
  }
}
