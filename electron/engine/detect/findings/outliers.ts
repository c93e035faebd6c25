import { formatShare, plural } from '@shared/base/units';
import { allOf, fieldName, oneOf, quote } from '@shared/filter/write';
import type { Account } from '@shared/findings/finding';
import { sum, topRow } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import { histogramOf } from '../kit/histogram';
import { categoryText } from '../kit/outliers/phrases';
import { address, behaviourIdentity, behavioursOf, listed, over, endsOf } from '../kit/words';
import type { Draft } from './draft';
import { evidenceOn, type FlowRun } from './flow-evidence';
import { leadingCategories, ODD_BITS, oddRows, oddTraffic, type OddGroup } from './odd-groups';

const MOST_GROUPS = 250;
const MOST_LISTED_ROWS = 200;

type Naming = Pick<Draft, 'identity'> &
  Pick<Account, 'title' | 'subject' | 'filter' | 'checkNext'> & { extent: string };

function nameTraffic(scene: Scene, { scope, flows }: OddGroup): Naming {
  const rows = behavioursOf(scene, flows);
  const { from, to, on, filter } = endsOf(scene, rows);
  return {
    identity:
      scope === 'host'
        ? `odd host ${address(scene, scene.census.src[rows[0]])}`
        : behaviourIdentity(scene, rows[0]),
    title: `Traffic from ${from.count > 1 ? `${from.first} and ${plural(from.count - 1, 'neighbour')}` : from.first} to ${to.words} is unlike the rest`,
    extent: `${plural(flows.length, 'flow')} on ${on.examples}${over(scene, flows)}`,
    subject: from.first,
    filter: scope === 'host' && from.filter ? from.filter : filter || `src = ${from.first}`,
    checkNext: [
      `Compare these flows with others of ${to.examples}.`,
      `Ask what ${from.first} was doing at the time.`,
    ],
  };
}

function nameRows(scene: Scene, { flows, column }: OddGroup): Naming {
  const values = leadingCategories(scene.features).map(({ name }) => [
    name,
    categoryText(scene, name, flows[0]),
  ]);
  const trait = column ? `an extreme ${column}` : listed(values.map((pair) => pair.join(' ')));
  const records = [...flows.subarray(0, MOST_LISTED_ROWS)].map((flow) => scene.traffic.flows.record[flow]);
  return {
    identity: `rows with ${trait}`,
    title: `${plural(flows.length, 'row')} with ${trait} ${flows.length === 1 ? 'is' : 'are'} unlike the rest`,
    extent: plural(flows.length, 'row'),
    subject: '',
    filter:
      column || !scene.traffic.table
        ? oneOf('record', records)
        : allOf(...values.map(([name, value]) => `${fieldName(name)} = ${quote(value)}`)),
    checkNext: ['Compare these rows with the others of their cluster.'],
  };
}

/** Drafts for what only the detectors of single flows have noticed. */
export function draftOutliers(
  scene: Scene,
  flowRuns: FlowRun[],
  oddness: Float32Array,
  taken: Draft[],
): Draft[] {
  const free = new Uint8Array(oddness.length).fill(1);
  for (const { flows } of taken) for (const flow of flows) free[flow] = 0;
  const further = new Float32Array(oddness.length);
  for (const { flowBits } of flowRuns.filter(({ ranks }) => !ranks)) {
    for (let flow = 0; flow < further.length; flow++) further[flow] += flowBits[flow];
  }
  const seeds = new Uint8Array(free.length);
  for (let flow = 0; flow < seeds.length; flow++) {
    if (free[flow] && (oddness[flow] >= ODD_BITS || further[flow] > 0)) seeds[flow] = 1;
  }
  const { addresses } = scene.traffic.provides;
  const groups = (addresses ? oddTraffic(scene, oddness, free, seeds) : oddRows(scene, free, seeds))
    .map((group) => {
      const mean = sum(group.flows, oddness) / group.flows.length;
      return {
        group,
        mean,
        bits: Math.max(0, group.weigh(mean)) + sum(group.flows, further) / group.flows.length,
      };
    })
    .filter(({ bits }) => bits > 0)
    .sort((a, b) => b.bits - a.bits)
    .slice(0, MOST_GROUPS);
  const histogram = histogramOf(oddness, 'linear', 0);
  const identities = new Set(taken.map(({ identity }) => identity));

  return groups.flatMap(({ group, mean }): Draft[] => {
    const { flows } = group;
    const evidence = evidenceOn(scene, flowRuns, flows, group.weigh).sort((a, b) => b.bits - a.bits);
    const { identity, extent, ...naming } = (addresses ? nameTraffic : nameRows)(scene, group);
    if (evidence.length === 0 || identities.has(identity)) return [];
    const account: Account = {
      ...naming,
      why: `${extent}, typically among the strangest ${formatShare(2 ** -mean)}. ${evidence[0].reasons[0].text}`,
      couldAlsoBe: 'Something that is merely rare here, such as maintenance or a seldom used program.',
      severity: 'medium',
      comparison: {
        ...histogram,
        measure: 'Outlier rank',
        population: 'flows',
        unit: 'bits',
        scale: 'linear',
        value: mean,
      },
    };
    return [{ identity, kind: 'outlier', ...account, evidence, flows, exampleFlow: topRow(flows, oddness) }];
  });
}
