import type { Source } from './files/source';

/** Asked in this order whether they recognise a file. Each loads only if those before it said no. */
export const SOURCES: (() => Promise<Source>)[] = [
  async () => (await import('./capture/capture-source')).captureSource,
  async () => (await import('./tables/table-source')).tableSource,
];

/** Its place among the sources. */
export const CAPTURES = 0;

/** Takes the place of captures where the user asks for it. */
export const NETFLOW = async (): Promise<Source> => (await import('./netflow/netflow-source')).netflowSource;
