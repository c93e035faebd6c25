import { sharedColumn } from '@shared/base/memory';
import { FIELDS, MEASURES, type Field, type SimplicityParameters } from '@shared/methods/simplicity';
import { groupByCode, type Groups } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { assignPrototypes, fitPrototypes } from '../../../mining/clusters/k-prototypes';
import type { Dataset } from '../../../mining/dataset';
import { eventsIn, KEY_SIZE, PORT, PROTOCOL, sumIn, type Channels } from './channels';

/** The channels that were learned from and those that are judged, sorted into the same contexts. */
export interface Contexts {
  learned: Groups;
  judged: Groups;
}

type Assign = (channels: Channels) => Int32Array;

function byFields(fields: Field[]): Assign {
  const index = new KeyIndex();
  const [a, b, c, d] = FIELDS.map((field) => (fields.includes(field) ? -1 : 0));
  return ({ count, keys }) => {
    const of = sharedColumn(Int32Array, count);
    for (let channel = 0, at = 0; channel < count; channel++, at += KEY_SIZE) {
      of[channel] = index.add(keys[at] & a, keys[at + 1] & b, keys[at + 2] & c, keys[at + 3] & d);
    }
    return of;
  };
}

/** Addresses are left out, so that a prototype is a kind of traffic, within which an address can be rare. */
function datasetOf(channels: Channels): Dataset {
  const { count: rows, keys } = channels;
  return {
    rows,
    categorical: [PROTOCOL, PORT].map((field) => {
      const codes = new Uint32Array(rows).map((_, channel) => keys[KEY_SIZE * channel + field]);
      return { name: FIELDS[field], codes, levels: 1 + highest(codes) };
    }),
    numeric: MEASURES.map((name, measure) => ({
      name,
      values: new Float32Array(rows).map(
        (_, channel) => sumIn(channels, channel, measure) / eventsIn(channels, channel),
      ),
    })),
  };
}

function byPrototypes(learned: Channels, count: number): Assign {
  const prototypes = fitPrototypes(datasetOf(learned), count);
  return (channels) => assignPrototypes(prototypes, datasetOf(channels));
}

export function highest(codes: Int32Array | Uint32Array): number {
  let most = -1;
  for (let at = 0; at < codes.length; at++) if (codes[at] > most) most = codes[at];
  return most;
}

export function findContexts(
  learned: Channels,
  judged: Channels,
  { context, prototypes }: SimplicityParameters,
): Contexts {
  const assign = context === 'k-prototypes' ? byPrototypes(learned, prototypes) : byFields(context);
  const ofLearned = assign(learned);
  const ofJudged = learned === judged ? ofLearned : assign(judged);
  const count = 1 + Math.max(highest(ofLearned), highest(ofJudged));
  const groups = groupByCode(ofJudged, count);
  return { learned: learned === judged ? groups : groupByCode(ofLearned, count), judged: groups };
}
