import type { TimeRange } from '../base/time';

/** One batch of traffic that a baseline learned from. */
export interface Lesson {
  /** Without their folders. */
  files: string[];
  flows: number;
  span: TimeRange | null;
}

export const NOVELTY_KINDS = ['hosts', 'services', 'peers', 'visitors', 'domains', 'ports'] as const;
export type NoveltyKind = (typeof NOVELTY_KINDS)[number];

export interface Newcomer {
  label: string;
  /** A domain name or protocol that its flows carry; may be empty. */
  name: string;
  filter: string;
  firstSeen: number;
  flows: number;
  bytes: number;
}

export interface NoveltyList {
  /** How many this traffic has in all, and how many of them the baseline lacks. */
  present: number;
  fresh: number;
  /** The busiest of the new ones. */
  items: Newcomer[];
}

export type Novelties = Record<NoveltyKind, NoveltyList>;

/** Outside addresses that another site found suspicious. */
interface SiteSources {
  site: string;
  sources: string[];
}

export interface SightingParameters {
  sites: SiteSources[];
}

/** All that could be recovered from a site summary. Each entry is `suggested` if the evidence against it is strong. */
export interface SummaryPreview {
  /** One character per byte. */
  fragments: { text: string; messages: number; suggested: boolean }[];
  sources: { address: string; why: string; suggested: boolean }[];
}
