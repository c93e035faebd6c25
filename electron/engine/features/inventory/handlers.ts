import type { Handlers } from '@shared/api';
import type { InventoryApi } from '@shared/api/inventory';
import type { Workspace } from '../../app/workspace';
import { takeInventory } from './inventory';

export function inventoryApi(workspace: Workspace): Handlers<InventoryApi> {
  return {
    async policyInventory(filter) {
      const { session } = workspace;
      const { scene } = session;
      const selected = await session.select(filter);
      return session.memo('policy inventory', [scene, selected], () => takeInventory(scene, selected));
    },
  };
}
