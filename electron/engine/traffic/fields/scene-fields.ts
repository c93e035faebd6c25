import type { SceneFieldName } from '@shared/traffic/flow-fields';
import { derived } from '../../base/derived';
import type { Scene } from '../behaviours/scene';
import { DIRECTIONS, directionReader, type Direction } from '../directions';
import type { Field } from './field';
import { flowFields } from './flow-fields';

export const sceneFields = derived(({ traffic, sides }: Scene): Readonly<Record<SceneFieldName, Field>> => {
  const directionOf = directionReader(traffic.flows, sides);
  const { lacks } = flowFields(traffic).src;
  const going = (direction: Direction): Field => {
    const wanted = traffic.provides.addresses ? DIRECTIONS.indexOf(direction) : NaN;
    return { type: 'flag', at: (flow) => Number(directionOf(flow) === wanted), lacks };
  };
  return {
    inbound: going('inbound'),
    outbound: going('outbound'),
    internal: going('internal'),
    external: going('external'),
  };
});
