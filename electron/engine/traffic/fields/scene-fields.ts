import { WAY_NAMES, type SceneFieldName } from '@shared/traffic/flow-fields';
import { derived } from '../../base/derived';
import { FAILED } from '../behaviours/attempts';
import type { Scene } from '../behaviours/scene';
import { DIRECTIONS, directionReader, type Direction } from '../directions';
import { namedLabels, storedField, textLabels, type Field } from './field';
import { flowFields } from './flow-fields';
import { resultsOf } from './results';

export const sceneFields = derived((scene: Scene): Readonly<Record<SceneFieldName, Field>> => {
  const { traffic, sides, parties } = scene;
  const results = resultsOf(scene);
  const directionOf = directionReader(traffic.flows, sides);
  const { lacks } = flowFields(traffic).src;
  const lacksNames = (): string | undefined =>
    parties.names.count > 1 ? undefined : flowFields(traffic).name.lacks?.();
  const going = (direction: Direction): Field => {
    const wanted = traffic.provides.addresses ? DIRECTIONS.indexOf(direction) : NaN;
    return { type: 'flag', at: (flow) => Number(directionOf(flow) === wanted), lacks };
  };
  return {
    party: { ...storedField('text', parties.of, textLabels(parties.names)), lacks: lacksNames },
    way: { ...storedField('choice', parties.way, namedLabels(WAY_NAMES)), lacks },
    failed: { type: 'flag', at: (flow) => Number(results[flow] === FAILED), lacks },
    inbound: going('inbound'),
    outbound: going('outbound'),
    internal: going('internal'),
    external: going('external'),
  };
});
