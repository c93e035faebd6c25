import type { Download } from '../base/handles';

export interface FilesApi {
  /** The content of a row of the file events, under a name that cannot be run. */
  exportCarriedFile(event: number): Download;
}
