import type { PayloadParameters } from '@shared/methods/payloads';
import type { Scene } from '../../../traffic/behaviours/scene';
import { abnormalFragments, addContent, normalContent } from './abnormal';
import { keepBallots, mapBallots } from './ballots';
import { WINDOW } from './calibration';
import { sanitizedJudge } from './sanitize';
import { collisionRate, type BloomFilter } from './sensors/bloom-filter';
import { visitSubjects } from './subjects';
import {
  LEAST_FOR_UPDATE,
  trainService,
  type PayloadModel,
  type SensorModel,
  type Subject,
  type Trained,
} from './training';

const ABNORMAL_FILTER_BYTES = 2 ** 16;
const MOST_ABNORMAL_MESSAGES = 2000;
/** An abnormal model as full as this starts afresh, or it would come to match anything. */
const MOST_COLLISIONS = 0.01;

function sensorModel({ sensors, items, results, training }: Trained, at: number): SensorModel {
  const [sensor, result] = [sensors[at], results[at]];
  const latest = result.models.slice(-WINDOW);
  const whole = sensor.redact && sensor.merge(latest.map(({ voter }) => voter));
  // One model often plays several parts, and is then saved once.
  const redacted = new Map<unknown, unknown>();
  const redact = (model: unknown): unknown => {
    if (!redacted.has(model)) redacted.set(model, sensor.redact?.(model, whole) ?? model);
    return redacted.get(model);
  };
  return {
    sensor: sensor.id,
    window: latest.map((model) => ({ ...model, voter: redact(model.voter), clean: redact(model.clean) })),
    alertThreshold: result.alertThreshold,
    ballots: mapBallots(keepBallots(sensor, items[at], training.calibration.slices, result), redact),
  };
}

function abnormalModel({ sample, earlier }: Subject, { sensors, results }: Trained): BloomFilter {
  const goesOn = earlier && collisionRate(earlier.abnormal) < MOST_COLLISIONS;
  const filter = goesOn ? earlier.abnormal.slice() : new Uint8Array(ABNORMAL_FILTER_BYTES);
  const isKept = (message: number): boolean => results.every(({ kept }) => kept[message]);
  const thrown = sample.filter((_, at) => !isKept(at)).slice(-MOST_ABNORMAL_MESSAGES);
  if (thrown.length === 0) return filter;
  const normal = normalContent(sample.filter((_, at) => isKept(at)).map(({ bytes }) => bytes));
  sensors.forEach((sensor, at) => {
    const judge = sanitizedJudge(sensor, results[at].models.slice(-WINDOW));
    for (const { bytes } of thrown) {
      for (const fragment of abnormalFragments(
        bytes,
        judge.explain(bytes, results[at].alertThreshold),
        normal,
      ))
        addContent(filter, fragment);
    }
  });
  return filter;
}

/** Moves each service's window of micro-models on through the scene. A service that the scene lacks keeps its model. */
export function learnPayloads(
  scene: Scene,
  parameters: PayloadParameters,
  earlier?: PayloadModel,
): PayloadModel {
  const model: PayloadModel = new Map(earlier);
  visitSubjects(scene, parameters, earlier, (subject) => {
    if (subject.sample.length < LEAST_FOR_UPDATE) return;
    const trained = trainService(subject, scene.traffic.flows, parameters);
    model.set(subject.service.key, {
      http: subject.http,
      filterBytes: trained.filterBytes,
      sensors: trained.sensors.map((_, at) => sensorModel(trained, at)),
      abnormal: abnormalModel(subject, trained),
      training: trained.training,
    });
  });
  return model;
}
