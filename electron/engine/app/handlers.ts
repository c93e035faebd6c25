import type { Api, Handlers } from '@shared/api';
import { baselinesApi } from '../features/baselines/handlers';
import { clustersApi } from '../features/clusters/handlers';
import { exportsApi } from '../features/exports/handlers';
import { filesApi } from '../features/files/handlers';
import { findingsApi } from '../features/findings/handlers';
import { flowsApi } from '../features/flows/handlers';
import { graphApi } from '../features/graph/handlers';
import { networksApi } from '../features/history/handlers';
import { warehouseApi } from '../features/history/warehouse/handlers';
import { hostsApi } from '../features/hosts/handlers';
import { inventoryApi } from '../features/inventory/handlers';
import type { CaseSettings, Desk } from '../features/kit/desk';
import { learningApi } from '../features/learning/handlers';
import { mapApi } from '../features/map/handlers';
import { packetsApi } from '../features/packets/handlers';
import { patternsApi } from '../features/patterns/handlers';
import { payloadSearchApi } from '../features/payload-search/searches';
import { payloadsApi } from '../features/payloads/handlers';
import { protocolsApi } from '../features/protocols/handlers';
import { reportsApi } from '../features/report/handlers';
import { rulesApi } from '../features/rules/handlers';
import { simplicityApi } from '../features/simplicity/handlers';
import { sqlApi } from '../features/sql/handlers';
import { suppressionsApi } from '../features/suppressions/handlers';
import { tablesApi, type Reading } from '../features/tables/handlers';
import { timelineApi } from '../features/timeline/handlers';
import { casesApi } from './case-handlers';
import type { Workspace } from './workspace';

export function createHandlers(workspace: Workspace): Handlers<Api> {
  const desk: Desk = {
    analysis: () => workspace.openCase.analysis,
    isRead: () => workspace.openCase.pipeline.products.scene !== undefined,
    dataFolder: workspace.dataFolder,
    files: workspace.files,
    offer: (name, content) => workspace.offer(name, content),
  };
  const settings: CaseSettings = {
    get: () => workspace.openCase.basis.settings,
    set: (changed) => workspace.openCase.analyse({ settings: changed }),
  };
  function reading(): Reading {
    const { tools, scratchFolder, pipeline } = workspace.openCase;
    return { runner: tools.runner, scratchFolder, files: pipeline.products.traffic?.files ?? [] };
  }
  return {
    ...baselinesApi(desk, settings, () => workspace.openCase.pipeline.products.baseline),
    ...casesApi(workspace),
    ...clustersApi(desk),
    ...exportsApi(desk),
    ...filesApi(desk),
    ...findingsApi(desk),
    ...flowsApi(desk),
    ...graphApi(desk),
    ...hostsApi(desk),
    ...inventoryApi(desk),
    ...learningApi(desk),
    ...mapApi(desk),
    ...networksApi(desk, workspace.networks, settings, {
      open: (paths, overlay) => workspace.openPaths(paths, overlay),
      database: () => workspace.openCase.tools.database,
      verdictsChanged: (network, earlier) => workspace.networkLink.followVerdicts(network, earlier),
    }),
    ...packetsApi(desk),
    ...patternsApi(desk),
    ...payloadsApi(desk),
    ...payloadSearchApi(desk),
    ...protocolsApi(desk),
    ...reportsApi(desk),
    ...rulesApi(desk, workspace.ruleBook),
    ...simplicityApi(desk),
    ...sqlApi(desk),
    ...suppressionsApi(desk),
    ...tablesApi(desk, settings, reading),
    ...timelineApi(desk),
    ...warehouseApi(workspace.dataFolder, {
      newPath: (name) => workspace.uploads.newPath(name),
      open: (path, overlay) => workspace.openPaths([path], overlay),
      release: (path) => (workspace.uploads.taken(path), workspace.uploads.release([path])),
    }),
  };
}
