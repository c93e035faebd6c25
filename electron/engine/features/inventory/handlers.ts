import type { Handlers } from '@shared/api';
import type { InventoryApi } from '@shared/api/inventory';
import { derived } from '../../base/derived';
import type { Desk } from '../kit/desk';
import { takeInventory } from './inventory';

const inventoryOf = derived(takeInventory);

export function inventoryApi(desk: Desk): Handlers<InventoryApi> {
  return {
    async policyInventory(filter) {
      const { scene, store } = desk.analysis();
      return inventoryOf(scene, await store.select(filter));
    },
  };
}
