import { basename } from 'node:path';
import type { Handlers } from '@shared/api';
import type { TablesApi } from '@shared/api/tables';
import type { TableMapping } from '@shared/traffic/table-mapping';
import type { Workspace } from '../../app/workspace';
import type { InputFile } from '../../ingest/files/source';
import { sameHeader } from '../../ingest/tables/planning/plan';
import { encodeMapping, MAPPING, saveMapping } from '../../ingest/tables/planning/saved-mappings';

const TABLES_LISTED = 8;

export function tablesApi(workspace: Workspace): Handlers<TablesApi> {
  /** By handle: a compressed table is unpacked once for all its previews. */
  const plainFiles = new Map<string, InputFile>();

  async function plainFile(handle: string): Promise<InputFile> {
    const { session, openCase } = workspace;
    const path = workspace.files.pathOf({ handle });
    let file =
      plainFiles.get(handle) ?? session.products.traffic?.files.find((read) => read.plainPath === path);
    if (!file) {
      const input = { paths: [path], scratchFolder: openCase.scratchFolder };
      [file] = (await session.runner.run('capture', 'prepare', input)).bySource.flat();
      plainFiles.set(handle, file);
    }
    return file;
  }

  function replaceMapping(header: string[], mapping?: TableMapping): void {
    const { openCase } = workspace;
    const { settings } = openCase.basis;
    const others = settings.mappings.filter((own) => !sameHeader(own.header, header));
    openCase.analyse({ settings: { ...settings, mappings: mapping ? [mapping, ...others] : others } });
  }

  return {
    caseTables() {
      const tables = (workspace.session.products.traffic?.files ?? []).filter(({ layout }) => !layout);
      const kinds = new Map(
        tables.map((file) => [file.format.startsWith('table') ? basename(file.name) : file.format, file]),
      );
      return [...kinds.values()]
        .slice(0, TABLES_LISTED)
        .map(({ plainPath, name }) => ({ ...workspace.files.issue(plainPath), name }));
    },
    async previewTable({ handle }, draft) {
      const { timeZone, labelColumn, mappings } = workspace.openCase.basis.settings;
      return workspace.session.runner.run('tables', 'previewTable', {
        file: await plainFile(handle),
        options: { timeZone, labelColumn, mappings: draft ? [MAPPING.parse(draft), ...mappings] : mappings },
      });
    },
    async applyMapping(given, remember) {
      const mapping = MAPPING.parse(given);
      if (remember) await saveMapping(workspace.dataFolder, mapping.header, mapping);
      replaceMapping(mapping.header, mapping);
    },
    async forgetMapping(header) {
      await saveMapping(workspace.dataFolder, header);
      replaceMapping(header);
    },
    exportMapping: (mapping) => workspace.offer('mapping.json', encodeMapping(MAPPING.parse(mapping))),
  };
}
