import type { Api, Handlers } from '@shared/api';
import { baselinesApi } from '../features/baselines/handlers';
import { clustersApi } from '../features/clusters/handlers';
import { exportsApi } from '../features/exports/handlers';
import { findingsApi } from '../features/findings/handlers';
import { flowsApi } from '../features/flows/handlers';
import { hostsApi } from '../features/hosts/handlers';
import { inventoryApi } from '../features/inventory/handlers';
import { learningApi } from '../features/learning/handlers';
import { mapApi } from '../features/map/handlers';
import { packetsApi } from '../features/packets/handlers';
import { patternsApi } from '../features/patterns/handlers';
import { payloadsApi } from '../features/payloads/handlers';
import { reportsApi } from '../features/report/handlers';
import { rulesApi } from '../features/rules/handlers';
import { simplicityApi } from '../features/simplicity/handlers';
import { suppressionsApi } from '../features/suppressions/handlers';
import { tablesApi } from '../features/tables/handlers';
import { timelineApi } from '../features/timeline/handlers';
import { casesApi } from './case-handlers';
import type { Workspace } from './workspace';

export function createHandlers(workspace: Workspace): Handlers<Api> {
  return {
    ...baselinesApi(workspace),
    ...casesApi(workspace),
    ...clustersApi(workspace),
    ...exportsApi(workspace),
    ...findingsApi(workspace),
    ...flowsApi(workspace),
    ...hostsApi(workspace),
    ...inventoryApi(workspace),
    ...learningApi(workspace),
    ...mapApi(workspace),
    ...packetsApi(workspace),
    ...patternsApi(workspace),
    ...payloadsApi(workspace),
    ...reportsApi(workspace),
    ...rulesApi(workspace),
    ...simplicityApi(workspace),
    ...suppressionsApi(workspace),
    ...tablesApi(workspace),
    ...timelineApi(workspace),
  };
}
