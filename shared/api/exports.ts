import type { Download } from '../base/handles';

/** For what the window already holds. Large exports are made by the engine from a filter. */
export interface ExportsApi {
  exportRows(name: string, rows: (string | number | null)[][]): Download;
  exportFile(name: string, content: string | Uint8Array): Download;
}
