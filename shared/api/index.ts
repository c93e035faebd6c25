import type { BaselinesApi } from './baselines';
import type { CasesApi } from './cases';
import type { ClustersApi } from './clusters';
import type { ExportsApi } from './exports';
import type { FilesApi } from './files';
import type { FindingsApi } from './findings';
import type { FlowsApi, SqlApi } from './flows';
import type { GraphApi } from './graph';
import type { HostsApi } from './hosts';
import type { InventoryApi } from './inventory';
import type { LearningApi } from './learning';
import type { MapApi } from './map';
import type { NetworksApi } from './networks';
import type { PacketsApi } from './packets';
import type { PatternsApi } from './patterns';
import type { PayloadsApi } from './payloads';
import type { PayloadSearchApi, ProtocolsApi } from './protocols';
import type { ReportsApi } from './reports';
import type { RulesApi } from './rules';
import type { SimplicityApi } from './simplicity';
import type { SuppressionsApi } from './suppressions';
import type { TablesApi } from './tables';
import type { TimelineApi } from './timeline';
import type { WarehouseApi } from './warehouse';

/** Everything that the window can ask of the engine. Arguments and results are plain data and typed arrays. */
export type Api = BaselinesApi &
  CasesApi &
  ClustersApi &
  ExportsApi &
  FilesApi &
  FindingsApi &
  FlowsApi &
  GraphApi &
  HostsApi &
  InventoryApi &
  LearningApi &
  MapApi &
  NetworksApi &
  PacketsApi &
  PatternsApi &
  PayloadsApi &
  PayloadSearchApi &
  ProtocolsApi &
  ReportsApi &
  RulesApi &
  SimplicityApi &
  SqlApi &
  SuppressionsApi &
  TablesApi &
  TimelineApi &
  WarehouseApi;

/** The engine's side of a part of the API. */
export type Handlers<Part> = {
  [Name in keyof Part]: Part[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

/** The window's side of it. */
export type Remote<Part> = {
  [Name in keyof Part]: Part[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Result>
    : never;
};
