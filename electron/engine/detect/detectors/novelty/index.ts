import { sharedColumn } from '@shared/base/memory';
import { formatCount } from '@shared/base/units';
import { NOVELTY_KINDS, type Novelties, type NoveltyKind } from '@shared/case/baselines';
import { SIDE } from '../../../traffic/sides';
import type { Detector } from '../../kit/detector';
import { InventoryIndex, visitMembers, type Gone, type Inventory } from './inventory';
import { labelOf, Newcomers } from './newcomers';

export interface NoveltyDetail {
  lists: Novelties;
  gone: Gone;
  /** Per behaviour, its most surprising novelty: the place in NOVELTY_KINDS, and the address concerned. */
  kinds: Uint8Array;
  addresses: Uint32Array;
}

/** Being new supports a finding, but never makes one alone. */
const MOST_BITS = 6;
const THRESHOLD_BITS = 2;

const NOUNS: Record<NoveltyKind, string> = {
  hosts: 'inside hosts',
  services: 'services of inside hosts',
  peers: 'outside peers',
  visitors: 'outside hosts that called in',
  domains: 'domains',
  ports: 'ports used outside',
};

const byKind = <Value>(make: (kind: NoveltyKind) => Value): Record<NoveltyKind, Value> =>
  Object.fromEntries(NOVELTY_KINDS.map((kind) => [kind, make(kind)])) as Record<NoveltyKind, Value>;

export const noveltyDetector: Detector<Inventory, object, NoveltyDetail> = {
  id: 'novelty',
  version: 2,
  title: 'New since the baseline',
  description: 'Notes the hosts, services and peers that the baseline does not have.',
  unit: 'bits',
  family: 'novelty',
  general: true,
  needs: ['addresses', 'baseline'],
  defaults: {},

  learn(scene, _parameters, earlier) {
    const index = new InventoryIndex(scene, earlier);
    visitMembers(scene, (kind, _, address, service) => index.add(kind, address, service));
    // An outside address that took part in any way is not new when it turns up in another.
    for (let code = 1; code < scene.sides.length; code++)
      if (scene.sides[code] === SIDE.outside) index.add('peers', code, 0);
    return index.inventory;
  },

  score(scene, { model }) {
    const known = new InventoryIndex(scene, model);
    const newcomers = byKind((kind) => new Newcomers(scene, kind));
    const present = new InventoryIndex(scene);
    visitMembers(scene, (kind, behaviour, address, service) => {
      if (kind === 'hosts' || kind === 'services') present.add(kind, address, service);
      if (known.tellsOf(kind))
        newcomers[kind].count(behaviour, address, service, !known.has(kind, address, service));
    });

    const { count, of } = scene.behaviours;
    const bitsOf = byKind((kind) => Math.min(MOST_BITS, newcomers[kind].bits));
    const [bits, kinds, addresses] = [
      new Float32Array(count),
      sharedColumn(Uint8Array, count),
      sharedColumn(Uint32Array, count),
    ];
    visitMembers(scene, (kind, behaviour, address, service) => {
      if (bitsOf[kind] > bits[behaviour] && !known.has(kind, address, service))
        [bits[behaviour], kinds[behaviour], addresses[behaviour]] = [
          bitsOf[kind],
          NOVELTY_KINDS.indexOf(kind),
          address,
        ];
    });
    const flowBits = sharedColumn(Float32Array, of.length);
    for (let flow = 0; flow < of.length; flow++) flowBits[flow] = bits[of[flow]];
    const detail = {
      lists: byKind((kind) => newcomers[kind].list),
      gone: known.goneFrom(present),
      kinds,
      addresses,
    };
    return { flowScores: flowBits, flowBits, threshold: THRESHOLD_BITS, detail };
  },

  explain(scene, { detail }, flow) {
    const behaviour = scene.behaviours.of[flow];
    const kind = NOVELTY_KINDS[detail.kinds[behaviour]];
    const { fresh, present } = detail.lists[kind];
    const label = labelOf(scene, kind, detail.addresses[behaviour], scene.census.service[behaviour]);
    return `${label} is not in the baseline; ${formatCount(fresh)} of the ${formatCount(present)} ${NOUNS[kind]} ${fresh === 1 ? 'is' : 'are'} new.`;
  },
};

declare module '../../kit/detector' {
  interface Details {
    novelty: NoveltyDetail;
  }
}
