import { parse } from 'node:path';
import type { Handlers } from '@shared/api';
import type { CasesApi } from '@shared/api/cases';
import type { FileHandle } from '@shared/base/handles';
import type { Settings } from '@shared/case/casework';
import { encodeStored } from '../base/stored/stored-file';
import { withHashes, type EvidenceFile } from '../ingest/files/evidence';
import { tryPassword } from '../ingest/files/passwords';
import { CASE_FORMAT, SETTINGS } from './case/case-file';
import { CASE_ENDING } from './case/case-store';
import { sweepUploads } from './case/data-folder';
import type { Workspace } from './workspace';

export function casesApi(workspace: Workspace): Handlers<CasesApi> {
  const pathsOf = (files: FileHandle[]): string[] => files.map((file) => workspace.files.pathOf(file));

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
    closeCase: () => workspace.close(),

    async deleteCase(id) {
      if (workspace.current?.saved.id === id) await workspace.close();
      const saved = await workspace.cases.load(id).catch(() => null);
      await workspace.cases.remove(id);
      const released = [...(saved?.files ?? []), ...(saved?.baselines ?? [])].map(({ path }) => path);
      await sweepUploads(workspace.dataFolder, workspace.cases, released);
    },

    async exportCase() {
      const { saved, tools } = workspace.openCase;
      const hashed = (files: EvidenceFile[]): Promise<EvidenceFile[]> | EvidenceFile[] =>
        files.every(({ sha256 }) => sha256) ? files : withHashes(files, tools.runner);
      const whole = { ...saved, files: await hashed(saved.files), baselines: await hashed(saved.baselines) };
      return workspace.offer(parse(saved.files[0].name).name + CASE_ENDING, encodeStored(CASE_FORMAT, whole));
    },

    async addFiles(handles) {
      const { openCase } = workspace;
      const { runner } = openCase.tools;
      // The same traffic twice would double every count.
      const files = await withHashes(openCase.basis.files, runner);
      for (const file of await withHashes(workspace.describeFiles(pathsOf(handles)), runner)) {
        if (!files.some(({ sha256 }) => sha256 === file.sha256)) files.push(file);
        else workspace.events.failed(`${file.name}: this file is in the case already.`);
      }
      openCase.analyse({ files });
    },

    locateFile: (file) => workspace.openCase.replaceLost(workspace.files.pathOf(file)),
    acceptChangedFile: () => workspace.openCase.replaceLost(),
    changeSettings,

    changeParameters(detector, change) {
      const { parameters } = workspace.openCase.basis.settings;
      changeSettings({ parameters: { ...parameters, [detector]: { ...parameters[detector], ...change } } });
    },

    setBaselines(files) {
      workspace.openCase.analyse({ baselines: workspace.describeFiles(pathsOf(files)) });
    },

    cancel: () => workspace.openCase.cancel(),
    unlock(password) {
      tryPassword(password);
      workspace.openCase.analyse();
    },
    resume: () => workspace.openCase.analyse(),

    results() {
      const {
        pipeline: { products },
        suppressing,
      } = workspace.openCase;
      const suppressed = { findings: suppressing.findings, detectors: suppressing.detectors };
      return products.findings ? { set: products.findings.set, suppressed } : null;
    },

    casework: () => workspace.openCase.work,
    changeCasework: (change, before) => workspace.openCase.changeCasework(change, before),
  };
}
