import { parse } from 'node:path';
import type { Handlers } from '@shared/api';
import type { CasesApi } from '@shared/api/cases';
import { UserError } from '@shared/base/errors';
import type { FileHandle } from '@shared/base/handles';
import type { Settings } from '@shared/case/casework';
import { encodeStored } from '../base/stored/stored-file';
import { assessed } from '../features/kit/analysis';
import { describeFile, describeFiles, withHashes } from '../ingest/files/evidence';
import { tryPassword } from '../ingest/files/passwords';
import { CASE_FORMAT, SETTINGS } from './case/case-file';
import { CASE_ENDING } from './case/case-files-among';
import { digestOfCopy, forHandingOver } from './case/hand-over';
import type { Workspace } from './workspace';

export function casesApi(workspace: Workspace): Handlers<CasesApi> {
  const pathsOf = (files: FileHandle[]): string[] => files.map((file) => workspace.files.pathOf(file));

  /** A file that is refused must not stay behind as an upload. */
  async function withChosen(handles: FileHandle[], use: (paths: string[]) => unknown): Promise<void> {
    const paths = pathsOf(handles);
    try {
      await use(paths);
    } finally {
      await workspace.uploads.release(paths);
    }
  }

  async function addFiles(paths: string[]): Promise<void> {
    const { openCase } = workspace;
    const { runner } = openCase.tools;
    // The same traffic twice would double every count.
    const files = await withHashes(openCase.basis.files, runner);
    for (const file of await withHashes(describeFiles(paths), runner)) {
      if (!files.some(({ sha256 }) => sha256 === file.sha256)) files.push(file);
      else workspace.events.failed(`${file.name}: this file is in the case already.`);
    }
    openCase.analyse({ files });
  }

  async function setTruth([path]: (string | undefined)[]): Promise<void> {
    const { openCase } = workspace;
    if (path === undefined) return openCase.setTruth();
    const { traffic, runner } = openCase.analysis;
    (await import('../features/learning/labels/truth-file')).checkTruth(path, traffic);
    openCase.setTruth((await withHashes([describeFile(path)], runner))[0]);
  }

  function changeSettings(change: Partial<Settings>): void {
    const settings = { ...workspace.openCase.basis.settings, ...change };
    SETTINGS.parse(settings);
    workspace.openCase.analyse({ settings });
  }

  return {
    status: () => workspace.current?.status ?? null,
    recentCases: () => workspace.cases.recent(),
    openFiles: (files) => workspace.openPaths(pathsOf(files)),
    openSample: () => workspace.openSample(),
    openCase: (id) => workspace.openSaved(id),
    closeCase: (giveUpUnsaved) => workspace.close(giveUpUnsaved),
    deleteCase: (id) => workspace.deleteCase(id),

    async exportCase() {
      const { record, tools } = workspace.openCase;
      const { whole } = record;
      const [files, baselines] = [
        await withHashes(whole.files, tools.runner),
        await withHashes(whole.baselines, tools.runner),
      ];
      const copy = forHandingOver({ ...whole, files, baselines });
      record.change({ copies: [...record.facts.copies, digestOfCopy(copy)] });
      return workspace.offer(parse(files[0].name).name + CASE_ENDING, encodeStored(CASE_FORMAT, copy));
    },

    addFiles: (handles) => withChosen(handles, addFiles),

    removeFile(place) {
      const { files } = workspace.openCase.basis;
      if (files.length === 1) throw new UserError('A case needs at least one file.');
      workspace.openCase.analyse({ files: files.filter((_, at) => at !== place) });
    },

    setTruth: (file) => withChosen(file ? [file] : [], setTruth),
    locateFile: (file) => withChosen([file], ([path]) => workspace.openCase.replaceLost(path)),
    acceptChangedFile: () => workspace.openCase.replaceLost(),
    changeSettings,

    changeParameters(detector, change) {
      const { parameters } = workspace.openCase.basis.settings;
      changeSettings({ parameters: { ...parameters, [detector]: { ...parameters[detector], ...change } } });
    },

    setBaselines: (files) =>
      withChosen(files, (paths) => workspace.openCase.analyse({ baselines: describeFiles(paths) })),

    cancel: () => workspace.openCase.cancel(),
    unlock(password) {
      tryPassword(password);
      workspace.openCase.analyse();
    },
    resume: () => workspace.openCase.analyse(),

    results() {
      const { openCase } = workspace;
      if (!openCase.pipeline.products.findings) return null;
      const { findings, suppressing } = assessed(openCase.analysis);
      return {
        set: findings.set,
        suppressed: { findings: suppressing.findings, detectors: suppressing.detectors },
      };
    },

    casework: () => workspace.openCase.record.work,
    async changeCasework(change, before) {
      const { openCase } = workspace;
      const earlier = openCase.record.work;
      await openCase.changeCasework(change, before);
      await workspace.networkLink.tell(openCase, earlier);
    },
  };
}
