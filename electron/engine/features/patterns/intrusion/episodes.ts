import type { EpisodeRule, MiningSettings } from '@shared/methods/patterns';
import { groupByCode } from '../../../base/columns/groups';
import { isIn } from '../../../mining/patterns/bitsets';
import { frequentEpisodes, occurrencesOf, type Sequence } from '../../../mining/patterns/episodes';
import { hasAll } from '../../../mining/patterns/items';
import { axisItemsets } from '../../../mining/patterns/itemsets';
import { hasFailed } from '../../../traffic/flow-table';
import type { Traffic } from '../../../traffic/traffic';
import { constructFeatures } from '../../learning/features/constructed';
import { briefOf } from '../../learning/flow-brief';
import { conditionOf, type FlowField, type FlowItem } from '../fields';
import {
  comparerOf,
  inOrderOf,
  ofNormal,
  strangestFirst,
  withoutRedundant,
  type Found,
  type Material,
} from './intrusion-only';

/** A long sequence is sampled in unbroken runs, since an episode lives between neighbours. */
const RUN_FLOWS = 500;
const MOST_RUNS = { attack: 8, normal: 40 };
const MOST_KINDS = { attack: 10, normal: 32 };
const MOST_SHOWN = { attack: 4, normal: 40 };
type Side = keyof typeof MOST_RUNS;

type FlowSequence = Sequence & { flows: Uint32Array };
type FoundEpisode = Found & { first: number; sequence: FlowSequence };

/** Most important first. An attempt that failed has a size only by accident, so that is left out. */
function essentialFields({ flows }: Traffic, fields: FlowField[], axis: FlowField): FlowField[] {
  const named = (name: string): FlowField[] => fields.filter((field) => field.name === name);
  const sizes = named('src_bytes').map((field) => ({
    ...field,
    valueAt: (flow: number) => (hasFailed(flows, flow) ? NaN : field.valueAt(flow)),
  }));
  return [...new Set([...named('state'), axis, ...named('dport'), ...sizes])];
}

function sequenceOf(traffic: Traffic, rows: Uint32Array, settings: MiningSettings, side: Side): FlowSequence {
  const column = traffic.flows[settings.reference];
  const isPort = settings.reference === 'dport';
  // A flow without the reference attribute gets a negative code, and so joins no group.
  const codes = new Int32Array(rows.length).map((_, at) => column[rows[at]] - (isPort ? 0 : 1));
  const { members } = groupByCode(codes, isPort ? 2 ** 16 : traffic.addresses.count);
  const size = Math.min(members.length, MOST_RUNS[side] * RUN_FLOWS);
  const gap = Math.floor((members.length - size) / MOST_RUNS[side]);
  const flows = new Uint32Array(size).map((_, at) => rows[members[at + gap * Math.floor(at / RUN_FLOWS)]]);
  const references = new Uint32Array(size);
  for (let at = 1; at < size; at++) {
    const isBreak = column[flows[at]] !== column[flows[at - 1]] || (gap > 0 && at % RUN_FLOWS === 0);
    references[at] = references[at - 1] + Number(isBreak);
  }
  return { flows, references, times: Float64Array.from(flows, (flow) => traffic.flows.start[flow]) };
}

function eventsWhere({ flows }: FlowSequence, test: (event: number) => boolean): number[] {
  const events: number[] = [];
  for (let event = 0; event < flows.length; event++) if (test(event)) events.push(event);
  return events;
}

function exampleOf(traffic: Traffic, { sequence, first, steps }: FoundEpisode): EpisodeRule['example'] {
  let event = first - 1;
  return steps.map((items) => {
    do event++;
    while (event + 1 < sequence.flows.length && !hasAll(items, sequence.flows[event]));
    const flow = sequence.flows[event];
    return { ...briefOf(traffic, flow), after: sequence.times[event] - sequence.times[first] };
  });
}

/** The frequent episodes of each attack, judged against those of the normal flows; then those. */
export function mineEpisodes(material: Material, axis: FlowField, settings: MiningSettings): EpisodeRule[] {
  const { traffic, sides, attacks } = material;
  const fields = essentialFields(traffic, material.fields, axis);

  function episodesIn(sequence: FlowSequence, side: Side): FoundEpisode[] {
    const itemsets = axisItemsets(fields, axis, sequence.flows, settings.support).slice(0, MOST_KINDS[side]);
    const kinds = itemsets.map(({ holders, least }) => ({
      events: eventsWhere(sequence, (event) => isIn(holders, event)),
      least,
    }));
    const steps = itemsets.map(({ items }) => inOrderOf(fields, items));
    return frequentEpisodes(sequence, settings.seconds, kinds).map(
      ({ kinds: own, occurrences, confidence }) => ({
        steps: own.map((kind) => steps[kind]),
        support: occurrences.firsts.length / sequence.flows.length,
        confidence,
        first: occurrences.firsts[0],
        sequence,
      }),
    );
  }

  const usual = sequenceOf(traffic, sides.normal, settings, 'normal');
  const usualEvents = new Map<FlowItem[], number[]>();
  function normalSupportOf(steps: FlowItem[][]): number {
    const lists = steps.map((items) => {
      const events =
        usualEvents.get(items) ?? eventsWhere(usual, (event) => hasAll(items, usual.flows[event]));
      usualEvents.set(items, events);
      return events;
    });
    return occurrencesOf(usual, settings.seconds, lists).firsts.length / (usual.flows.length || 1);
  }

  const shown = (found: FoundEpisode[], side: Side): FoundEpisode[] =>
    withoutRedundant(
      found.filter(({ confidence }) => confidence >= settings.confidence),
      MOST_SHOWN[side],
    );
  const normal = episodesIn(usual, 'normal');
  const compare = comparerOf(fields, normal);
  const ofAttacks = attacks.flatMap(({ name, rows }) =>
    shown(episodesIn(sequenceOf(traffic, rows, settings, 'attack'), 'attack'), 'attack').map((found) => ({
      found,
      judgement: compare(name, found, normalSupportOf(found.steps)),
    })),
  );
  const ofNormals = shown(normal, 'normal').map((found) => ({ found, judgement: ofNormal(found) }));
  return [...ofAttacks, ...ofNormals]
    .map(({ found, judgement }) => ({
      ...judgement,
      steps: found.steps.map((items) => items.map(conditionOf)),
      example: exampleOf(traffic, found),
      features: judgement.isIntrusionOnly ? constructFeatures(found.steps, settings) : [],
    }))
    .sort(strangestFirst);
}
