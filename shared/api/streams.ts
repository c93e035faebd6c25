import type { Download } from '../base/handles';

/** A stream is held in memory while it is read, up to so many bytes. */
export const STREAM_LIMIT = 500e6;

export interface StreamChoice {
  flow: number;
  side: 'both' | 'originator' | 'responder';
  /** Joins the chunks of HTTP bodies and decompresses them. */
  unpacks: boolean;
}

/** What one side said before the other spoke, as far as it lies on a page. */
export interface StreamPart {
  fromResponder: boolean;
  /** In which the turn starts. */
  frame: number;
  /** Its place among all the chosen bytes, and how much of its turn lies on earlier pages. */
  at: number;
  skipped: number;
  /** Bytes just before it that were sent but are not in the capture. */
  missing: number;
  bytes: Uint8Array;
}

export interface StreamPage {
  parts: StreamPart[];
  page: number;
  pages: number;
  bytes: number;
  /** The stream goes on past the limit. */
  isCut: boolean;
}

export interface StreamHits {
  hits: { at: number; page: number }[];
  hasMore: boolean;
}

export interface StreamsApi {
  /** Pages count from 0. */
  streamPage(choice: StreamChoice, page: number): StreamPage;
  searchStream(choice: StreamChoice, sought: Uint8Array, ignoresCase: boolean): StreamHits;
  /** The chosen bytes as they are, under a name that no system runs. */
  exportStream(choice: StreamChoice): Download;
}
