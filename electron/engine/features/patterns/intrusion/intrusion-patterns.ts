/** MADAM ID (Lee and Stolfo): mine attacks and normal flows apart, keep what only attacks do, and make features of it. */
import { UserError } from '@shared/base/errors';
import {
  DEFAULT_MINING,
  type EpisodeRule,
  type Mined,
  type MiningRequest,
  type MiningSettings,
} from '@shared/methods/patterns';
import type { WindowSpec } from '@shared/traffic/window-features';
import { groupByCode, membersOf } from '../../../base/columns/groups';
import { sampleRows } from '../../../base/columns/sampling';
import { fieldsOf, type FlowField } from '../fields';
import { takeSides, totalsOf, type Sides } from '../sides';
import type { Traffic } from '../../../traffic/traffic';
import { distinctFeatures } from '../../learning/features/constructed';
import type { Labels } from '../../learning/labels/labels';
import { mineAssociations } from './associations';
import { mineEpisodes } from './episodes';
import type { Attack, Material } from './intrusion-only';

export interface MiningJob {
  traffic: Traffic;
  sides: Sides;
  request: MiningRequest;
  /** The classes come best first. Otherwise the largest are mined. */
  isRanked?: boolean;
}

const MOST_ATTACKS = 16;
const FLOW_AXES = ['dport', 'service', 'proto', 'state'];
const MOST_AXES = 12;
const LOOKED_AT = 2000;

function attacksOf({ classes, ofFlow, anomalous }: Sides, isRanked = false): Attack[] {
  const groups = groupByCode(
    new Int32Array(anomalous.length).map((_, at) => ofFlow[anomalous[at]]),
    classes.length,
  );
  return classes
    .map((name, label) => ({ name, rows: membersOf(groups, label).map((at) => anomalous[at]) }))
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => (isRanked ? 0 : b.rows.length - a.rows.length));
}

/** The first is the default. */
function axesOf({ table, flows }: Traffic, fields: FlowField[]): FlowField[] {
  if (table) {
    const categories = fields.filter(({ kind }) => kind === 'category');
    const services = categories.filter(({ name }) => /service/i.test(name));
    return [...new Set([...services, ...(categories.length > 0 ? categories : fields)])].slice(0, MOST_AXES);
  }
  const some = sampleRows(flows.count, LOOKED_AT);
  const axes = FLOW_AXES.flatMap((name) => fields.filter((field) => field.name === name));
  const filled = axes.filter(({ valueAt }) => some.some((flow) => !Number.isNaN(valueAt(flow))));
  return filled.length > 0 ? filled : axes;
}

function axisNamed(axes: FlowField[], wanted?: string): FlowField {
  const axis = axes.find(({ name }) => name === wanted) ?? axes.at(0);
  if (!axis) throw new UserError('The table has no columns to mine.');
  return axis;
}

const hasEpisodes = ({ provides, table }: Traffic): boolean => provides.times && !table;

/** Floods share a victim and scans a source; some are quick and some slow; a port scan has no one port. */
const TRIALS = [2, 60].flatMap((seconds) =>
  (['dst', 'src'] as const).flatMap((reference) =>
    ['dport', 'proto'].map((axis) => ({ reference, seconds, axis })),
  ),
);

interface Trial {
  settings: MiningSettings;
  rules: EpisodeRule[];
}

function runTrials(material: Material, axes: FlowField[], given: Partial<MiningSettings>): Trial[] {
  const trials = new Map<string, Trial>();
  for (const trial of TRIALS) {
    const axis = axisNamed(axes, given.axis ?? trial.axis);
    const settings = { ...DEFAULT_MINING, ...trial, ...given, axis: axis.name };
    const key = JSON.stringify(settings);
    if (!trials.has(key)) trials.set(key, { settings, rules: mineEpisodes(material, axis, settings) });
  }
  return [...trials.values()];
}

const attacksTold = ({ rules }: Trial): number =>
  new Set(rules.filter(({ isIntrusionOnly }) => isIntrusionOnly).map(({ attack }) => attack)).size;

export function minePatterns({ traffic, sides, request: { kind, ...given }, isRanked }: MiningJob): Mined {
  const [fields, all] = [fieldsOf(traffic), attacksOf(sides, isRanked)];
  const axes = axesOf(traffic, fields);
  const axis = axisNamed(axes, given.axis);
  const material = { traffic, fields, sides, attacks: all.slice(0, MOST_ATTACKS) };
  const mined: Mined = {
    axes: axes.map(({ name }) => name),
    settings: { ...DEFAULT_MINING, ...given, axis: axis.name },
    totals: totalsOf(sides),
    attacks: { mined: material.attacks.length, all: all.length },
    rules: null,
    features: [],
  };
  if (kind === 'associations') return { ...mined, rules: mineAssociations(material, axis, mined.settings) };
  if (!hasEpisodes(traffic)) return mined;
  const [best] = runTrials(material, axes, given).sort((a, b) => attacksTold(b) - attacksTold(a));
  return { ...mined, ...best, features: distinctFeatures(best.rules) };
}

/** The features that the labelled flows' intrusion-only episodes suggest. Unlabelled flows play no part. */
export function minedFeatures(traffic: Traffic, labels: Labels): WindowSpec[] {
  if (!hasEpisodes(traffic)) return [];
  const [fields, sides] = [fieldsOf(traffic), takeSides({ labels })];
  const material = { traffic, fields, sides, attacks: attacksOf(sides).slice(0, MOST_ATTACKS) };
  return distinctFeatures(runTrials(material, axesOf(traffic, fields), {}).flatMap(({ rules }) => rules));
}
