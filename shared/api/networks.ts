import type { Verdict } from '../case/casework';
import type { Day, Judgement, NetworkSettings, Sighting, Thing } from '../case/network';
import type { Warehouse } from '../case/warehouse';
import type { Severity } from '../findings/finding';

export interface NetworkEntry {
  name: string;
  days: number;
  newest: Day | null;
  /** Why it cannot be read. */
  damage?: string;
}

export interface CalendarDay {
  day: Day;
  flows: number;
  bytes: number;
  /** Of its findings: all of them once it has been judged, and until then those that it shows by itself. */
  severities: Severity[];
  /** It was summed up in the warehouse. */
  isFetched: boolean;
}

export interface NetworkOverview {
  settings: NetworkSettings;
  warehouse?: Warehouse;
  /** Oldest first. */
  calendar: CalendarDay[];
  /** The day that is judged unless another is asked for. */
  newest: Day | null;
}

export interface SightingsWanted {
  thing: Thing;
  /** A part of the name. */
  search: string;
  count: number;
}

/** The open case in its network. */
export interface CaseHistory {
  network: string;
  /** The case's main day; null if the history lacks it. */
  day: Day | null;
}

export interface NetworksApi {
  networks(): NetworkEntry[];
  networkOverview(name: string): NetworkOverview;
  networkDay(name: string, day: Day): Judgement;
  networkSightings(name: string, day: Day, wanted: SightingsWanted): { total: number; rows: Sighting[] };
  changeNetwork(name: string, change: Partial<NetworkSettings>): void;
  /** Null takes a verdict back. */
  judgeNetworkFinding(name: string, day: Day, key: string, verdict: Verdict | null): void;
  removeNetworkDay(name: string, day: Day): void;
  deleteNetwork(name: string): void;
  openNetworkDay(name: string, day: Day): void;
  /** Makes the open case one of this network, which is created if need be. Null takes it out. */
  joinNetwork(name: string | null): void;
  /** Adds the open case's days to its network's history. */
  addCaseToNetwork(): Day[];
  caseHistory(): CaseHistory | null;
  /** What the network knows of a host or party of the open case, or of one of its findings. */
  seenInNetwork(
    what: { address: string } | { finding: string },
  ): Pick<Sighting, 'first' | 'last' | 'trend'> | null;
}
