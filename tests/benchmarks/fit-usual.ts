import { membersOf } from '@engine/base/columns/groups';
import { isOutbound, portKindOf } from '@engine/detect/kit/channels';
import { MEASURES, type MeasureName } from '@engine/detect/kit/measures';
import { isStandingLink, PORT_TRAITS } from '@engine/detect/kit/setting';
import { commonSize, isNameless, isSelfSigned, isVendorLink, persists } from '@engine/detect/kit/traits';
import { settingOf, SETTINGS, TRAITS, type Trait, type Usual } from '@engine/detect/kit/usual';
import { isJittered, rhythmOf } from '@engine/traffic/behaviours/rhythm';
import { ROLE } from '@engine/traffic/behaviours/roles';
import type { Scene } from '@engine/traffic/behaviours/scene';
import { SPREADS } from '@engine/traffic/behaviours/spreads';

/** What one network shows: the values of each "setting measure", and for each trait who has it among those who could. */
export interface Sample {
  values: Map<string, number[]>;
  traits: Map<Trait, boolean[]>;
}

/** A quantile is well counted while this many rows, of two networks or more, lie at or above it. */
const FEWEST_ROWS = 4;

/** A setting of which there are few rows leans on what hosts do in the others. */
const BORROWED_SHARE = 0.1;

function add<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value) {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)!.push(value);
}

function noteTraits(scene: Scene, behaviour: number, certified: Set<number>, traits: Sample['traits']) {
  const { census, profiles, traffic } = scene;
  const port = PORT_TRAITS[portKindOf(scene, behaviour)];
  for (const trait of Object.values(PORT_TRAITS)) add(traits, trait, trait === port);
  if (census.lookedUpShare > 0.5) add(traits, 'nameless', isNameless(scene, behaviour));
  if (certified.has(behaviour)) add(traits, 'self-signed', isSelfSigned(scene, behaviour));
  if (!persists(scene, behaviour)) return;
  if (census.party[behaviour] !== 0) add(traits, 'obscure', !isVendorLink(scene, behaviour));
  if (census.activeHosts > 2) add(traits, 'lonely', census.clients[behaviour] <= 1);
  const rhythm = profiles.beats[behaviour] > 0 && rhythmOf(scene, membersOf(scene.behaviours, behaviour));
  if (!rhythm) return;
  add(traits, 'jittered', isJittered(rhythm));
  add(traits, 'alike', !!commonSize(scene, rhythm.calls, traffic.flows.srcBytes));
}

export function sampleOf(scene: Scene): Sample {
  const { role } = scene.census;
  const sample: Sample = { values: new Map(), traits: new Map() };
  const { tls } = scene.traffic.events;
  const certified = new Set(
    [...tls.flow].filter((_, event) => tls.subject[event] !== 0).map((flow) => scene.behaviours.of[flow]),
  );
  // What gets a discount of its own must not also widen the tails.
  const isCompared = (behaviour: number) =>
    role[behaviour] <= ROLE.chatter && !isStandingLink(scene, behaviour);
  const note = (behaviour: number, measures: object, row: number) => {
    for (const [measure, column] of Object.entries(measures))
      add(sample.values, `${settingOf(scene, behaviour)} ${measure}`, column[row]);
  };
  for (let behaviour = 0; behaviour < role.length; behaviour++) {
    if (!isCompared(behaviour)) continue;
    note(behaviour, scene.profiles, behaviour);
    if (role[behaviour] === ROLE.plain && isOutbound(scene, behaviour))
      noteTraits(scene, behaviour, certified, sample.traits);
  }
  for (const { groups, measures } of SPREADS.map((spread) => spread(scene))) {
    for (let group = 0; group < groups.count; group++) {
      const [first] = membersOf(groups, group);
      if (isCompared(first)) note(first, measures, group);
    }
  }
  return sample;
}

/** A row weighs one over the root of its network's rows, so that one large network does not define what is usual. */
const weightOf = (rows: unknown[]) => 1 / Math.sqrt(rows.length);

/** Each list is one network's values, with the share of its weight that it lends. */
export function fitTail(
  lists: { network: number; values: number[]; share: number }[],
  least: number,
): number[] {
  const rows = lists
    .flatMap(({ network, values, share }) =>
      values.map((value) => ({ value, network, weight: share * weightOf(values) })),
    )
    .sort((a, b) => b.value - a.value);
  const total = rows.reduce((sum, { weight }) => sum + weight, 0);
  // Kish's effective size of a weighted sample.
  const size = total ** 2 / rows.reduce((sum, { weight }) => sum + weight ** 2, 0);
  const tail: number[] = [];
  for (let bits = 1; ; bits++) {
    let [above, weight] = [0, 0];
    while (above < rows.length && (weight += rows[above].weight) <= total / 2 ** bits) above++;
    const top = rows.slice(0, above);
    const isCounted = above >= FEWEST_ROWS && top.some(({ network }) => network !== top[0].network);
    // That hardly a row reaches the least value is shown by all the others.
    if (!isCounted && !(rows[above]?.value < least && size >= 2 ** bits)) return tail;
    tail.push(Math.max(least, Number(rows[above].value.toPrecision(2))));
  }
}

function fitTrait(networks: boolean[][]): number {
  const weighed = (keep: (has: boolean) => boolean) =>
    networks.reduce((sum, rows) => sum + rows.filter(keep).length * weightOf(rows), 0);
  // Half a row of a typical network, so that a trait that never occurred is not infinitely surprising.
  const unseen = networks.length / 2 / networks.reduce((sum, rows) => sum + 1 / weightOf(rows), 0) || 0;
  return (
    Number(Math.log2((weighed(() => true) + 2 * unseen) / (weighed((has) => has) + unseen)).toFixed(1)) || 0
  );
}

export function fitUsual(samples: Sample[]): Usual {
  const listsOf = (setting: string, measure: MeasureName) =>
    Object.keys(SETTINGS)
      .filter(
        (other) => other === setting || (other !== 'routine' && other !== 'inbound' && setting !== 'routine'),
      )
      .flatMap((other) =>
        samples.map(({ values }, network) => ({
          network,
          values: values.get(`${other} ${measure}`) ?? [],
          share: other === setting ? 1 : BORROWED_SHARE,
        })),
      );
  const tailsOf = (setting: string) =>
    Object.fromEntries(
      (Object.keys(MEASURES) as MeasureName[]).map((measure) => [
        measure,
        fitTail(listsOf(setting, measure), MEASURES[measure].least),
      ]),
    );
  const traitOf = (trait: Trait) =>
    fitTrait(samples.map(({ traits }) => traits.get(trait) ?? []).filter((rows) => rows.length > 0));
  return {
    tails: Object.fromEntries(Object.keys(SETTINGS).map((setting) => [setting, tailsOf(setting)])),
    traits: Object.fromEntries(TRAITS.map((trait) => [trait, traitOf(trait)])),
  } as Usual;
}
