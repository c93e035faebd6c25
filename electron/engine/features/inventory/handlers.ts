import type { Handlers } from '@shared/api';
import type { InventoryApi } from '@shared/api/inventory';
import { derived } from '../../base/derived';
import type { Desk } from '../kit/desk';
import { exactFilter } from '../kit/sets';
import { takeInventory } from './inventory';

const inventoryOf = derived(takeInventory);

export function inventoryApi(desk: Desk): Handlers<InventoryApi> {
  return {
    async policyInventory(filter) {
      const { scene, store } = desk.analysis();
      const { uses, leftOut } = inventoryOf(scene, await store.select(filter));
      return { uses, leftOut };
    },

    async inventoryFilter(filter, { what, host, knownBy, filter: readable }) {
      const { scene, store } = desk.analysis();
      const { uses, members } = inventoryOf(scene, await store.select(filter));
      const use = uses.find(
        (each) => each.filter === readable && each.what === what && each.knownBy === knownBy,
      );
      const flows = (use && members.get(use)) ?? new Uint32Array();
      return exactFilter(desk.analysis(), { within: filter, readable, name: `${what} on ${host}` }, flows);
    },
  };
}
