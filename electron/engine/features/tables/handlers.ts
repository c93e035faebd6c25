import { basename } from 'node:path';
import type { Handlers } from '@shared/api';
import type { TablesApi } from '@shared/api/tables';
import type { TableMapping } from '@shared/traffic/table-mapping';
import type { Runner } from '../../base/pool/runner';
import type { InputFile } from '../../ingest/files/source';
import { sameHeader } from '../../ingest/tables/planning/plan-table';
import { encodeMapping, MAPPING, saveMapping } from '../../ingest/tables/planning/saved-mappings';
import type { TrafficFile } from '../../traffic/traffic';
import type { CaseSettings, Desk } from '../kit/desk';

const TABLES_LISTED = 8;

/** A table is previewed before it can be read, when there is no analysis yet. */
export interface Reading {
  runner: Runner;
  scratchFolder: string;
  /** Those that have been read. */
  files: TrafficFile[];
}

export function tablesApi(
  desk: Desk,
  caseSettings: CaseSettings,
  reading: () => Reading,
): Handlers<TablesApi> {
  /** By handle: a compressed table is unpacked once for all its previews. */
  const plainFiles = new Map<string, InputFile>();

  async function plainFile(handle: string): Promise<InputFile> {
    const { runner, scratchFolder, files } = reading();
    const path = desk.files.pathOf({ handle });
    let file = plainFiles.get(handle) ?? files.find((read) => read.plainPath === path);
    if (!file) {
      const input = { paths: [path], scratchFolder };
      [file] = (await runner.run('capture', 'prepare', input)).bySource.flat();
      plainFiles.set(handle, file);
    }
    return file;
  }

  function replaceMapping(header: string[], mapping?: TableMapping): void {
    const settings = caseSettings.get();
    const others = settings.mappings.filter((own) => !sameHeader(own.header, header));
    caseSettings.set({ ...settings, mappings: mapping ? [mapping, ...others] : others });
  }

  return {
    caseTables() {
      const tables = reading().files.filter(({ layout }) => !layout);
      const kinds = new Map(
        tables.map((file) => [file.format.startsWith('table') ? basename(file.name) : file.format, file]),
      );
      return [...kinds.values()]
        .slice(0, TABLES_LISTED)
        .map(({ plainPath, name }) => ({ ...desk.files.issue(plainPath), name }));
    },
    async previewTable({ handle, name }, draft) {
      const { timeZone, labelColumn, mappings } = caseSettings.get();
      return reading().runner.run('tables', 'previewTable', {
        file: { ...(await plainFile(handle)), name },
        options: {
          scratchFolder: reading().scratchFolder,
          timeZone,
          labelColumn,
          mappings: draft ? [MAPPING.parse(draft), ...mappings] : mappings,
        },
      });
    },
    async applyMapping(given, remember) {
      const mapping = MAPPING.parse(given);
      if (remember) await saveMapping(desk.dataFolder, mapping.header, mapping);
      replaceMapping(mapping.header, mapping);
    },
    async forgetMapping(header) {
      await saveMapping(desk.dataFolder, header);
      replaceMapping(header);
    },
    exportMapping: (mapping) => desk.offer('mapping.json', encodeMapping(MAPPING.parse(mapping))),
  };
}
