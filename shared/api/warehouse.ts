import type { Day, NetworkSettings } from '../case/network';
import type { Warehouse } from '../case/warehouse';
import type { TableMapping } from '../traffic/table-mapping';

/** What the user saw and agreed to. The engine never connects to what only a stored file names. */
export interface Login {
  warehouse: Warehouse;
  password: string;
}

export interface WarehousePreview {
  /** How the table is read, whether given or guessed. */
  mapping: TableMapping;
  sampling: string;
  preset?: string;
  /** Why it cannot be read in this way. */
  refusal?: string;
}

export interface SliceWanted {
  day: Day;
  /** On the network's clock, from 0 to 24. */
  hours: [from: number, to: number];
  /** Blocks; none for all hosts. */
  hosts: string[];
}

/** The day that is being summed up, and the share of days that are done. */
export interface WarehouseProgress {
  day: Day;
  done: number;
}

export interface WarehouseApi {
  previewWarehouse(login: Login): WarehousePreview;
  /** Adds the days that the history lacks. With `settings` it creates the network. */
  trackWarehouse(name: string, login: Login, settings?: Pick<NetworkSettings, 'timeZone' | 'home'>): Day[];
  openWarehouseSlice(name: string, login: Login, wanted: SliceWanted): void;
  warehouseProgress(): WarehouseProgress | null;
  /** Stops the calls that are under way, and their queries on the server. */
  cancelWarehouse(): void;
}
