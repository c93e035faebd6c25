import type { Download, FileHandle } from '../base/handles';
import type { TimeRange } from '../base/time';
import type { Block, WeightedBlock } from '../charts/ip-space';
import type { Finding } from '../findings/finding';
import type { TableOrder } from '../network/table-order';
import type { RowsWanted, Top } from './hosts';

/** Which flows a map shows. Those of `context` appear; those that also pass `filter` and begin `during` are lit. */
export interface MapQuery {
  context: string;
  filter: string;
  /** Without its end. */
  during: TimeRange | null;
}

/** Which addresses one side of the map shows. `end` is a field of the filter language. */
export interface MapSide {
  realm: 'outside' | 'home';
  end: 'src' | 'dst' | 'host';
}

export type Measure = 'flows' | 'bytes' | 'failures' | 'surprise';

/** Of the lit flows at some addresses. A flow with both ends among them counts once. */
export interface Totals {
  hosts: number;
  flows: number;
  failures: number;
  bytes: number;
  /** The highest combined score, in bits. */
  surprise: number;
  /** Of the gravest listed finding among them: see GRAVITY. */
  gravity: number;
}

export interface MapOverview {
  flows: number;
  failures: number;
  sources: number;
  destinations: number;
  ipv6Flows: number;
  /** The parts of the home networks that are in use, whatever the filter. They are disjoint, with even prefixes. */
  homeBlocks: WeightedBlock[];
}

/** A block to be summed in cells of a longer prefix. */
export interface MapArea extends Block {
  cellPrefix: number;
}

/** The cells that have flows of the context. */
export interface MapCells {
  prefix: Uint8Array;
  /** The lowest and the highest address with such flows. */
  first: Uint32Array;
  last: Uint32Array;
  /** These four speak of lit flows. */
  flows: Uint32Array;
  failures: Uint32Array;
  value: Float32Array;
  gravity: Uint8Array;
}

/** An IPv4 host of listed findings. */
export interface MapPin {
  address: number;
  name: string;
  /** The gravest first. */
  findings: Pick<Finding, 'key' | 'title' | 'severity'>[];
}

/** A node of the IPv6 tree: the narrowest block, in whole hex digits, around its addresses. */
export interface PrefixNode extends Totals {
  block: string;
  depth: number;
  /** Its part of the tree's height, from 0 to 1. */
  from: number;
  to: number;
}

export interface BlockDetail extends Totals {
  busiest: { address: string; name: string; flows: number }[];
  /** Where the busiest address is registered, as far as known. */
  regions: Partial<Record<RegionKind, Region>>;
}

export type RegionKind = 'country' | 'asn';

/** `key` is a country's ISO 3166 code or "AS64496", and empty for addresses that the data does not know. */
export interface Region {
  key: string;
  name: string;
}

export interface RegionSource {
  /** As the file describes itself. */
  type: string;
  builtAt: number;
  isOwn: boolean;
}

/** Regions, or the blocks of an IP version. */
export type RankingKind = RegionKind | 'ipv4' | 'ipv6';

/** A block's `key` is its address, and its `name` says whose it is. */
export type RankedRow = Region & Totals;

export interface Ranking extends Top<RankedRow> {
  /** Null for blocks, and if there is no data of the kind. */
  source: RegionSource | null;
}

export interface MapApi {
  /** Null until the home networks are known. The other calls then refuse. */
  mapOverview(query: MapQuery): MapOverview | null;
  mapCells(query: MapQuery, side: MapSide, measure: Measure, areas: MapArea[]): MapCells;
  /** The gravest first. */
  mapPins(query: MapQuery, side: MapSide): MapPin[];
  /** Parents come before their children. */
  mapTree(query: MapQuery, side: MapSide, root: string): PrefixNode[];
  mapBlock(query: MapQuery, side: MapSide, block: string): BlockDetail;
  /** The destination ports with most flows. */
  mapPorts(filter: string): { port: number; flows: number }[];
  /** Takes an address, a block or a host's name. `hosts` counts its addresses in the whole case. */
  mapSearch(text: string): { block: string; realm: MapSide['realm']; hosts: number };
  mapRanking(query: MapQuery, side: MapSide, kind: RankingKind, wanted?: RowsWanted): Ranking;
  exportRanking(query: MapQuery, side: MapSide, kind: RankingKind, order: TableOrder | null): Download;
  /** A filter for the flows whose outside `end` lies in the region. */
  regionFilter(kind: RegionKind, key: string, end: MapSide['end']): string;
  /** Keeps a copy of an MMDB file, for every case. */
  loadRegions(kind: RegionKind, file: FileHandle): void;
  removeRegions(kind: RegionKind): void;
}
