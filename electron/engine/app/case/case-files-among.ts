import { isStoredFile } from '../../base/stored/is-stored-file';
import { listFiles } from '../../ingest/files/files';

export const CASE_ENDING = '.oddflow';

/**
 * The saved cases among `paths` and within their folders. A file that is chosen alone counts whatever Oddflow saved
 * in it, so that the user is told what it is. This is apart from the schemas, which opening a capture need not load.
 */
export async function caseFilesAmong(paths: string[]): Promise<string[]> {
  const files = listFiles(paths);
  const found: string[] = [];
  for (const { path, inFolder } of files) {
    const mayBe = path.endsWith(CASE_ENDING) || (files.length === 1 && !inFolder);
    if (mayBe && (await isStoredFile(path))) found.push(path);
  }
  return found;
}
