import { parse } from 'node:path';
import type { Handlers } from '@shared/api';
import type { BaselinesApi } from '@shared/api/baselines';
import { UserError } from '@shared/base/errors';
import type { Workspace } from '../../app/workspace';
import { encodeStored } from '../../base/stored/stored-file';
import type { NoveltyDetail } from '../../detect/detectors/novelty';
import { hasRun } from '../../detect/kit/detector';
import { learnBaseline } from './baseline';
import { describeSites, previewSummary, readSummary, withSites } from './site-sharing';
import { buildSummary, SITE_NAME, SUMMARY_FORMAT, type SiteSummary } from './site-summary';

export function baselinesApi(workspace: Workspace): Handlers<BaselinesApi> {
  function changeSites(added: SiteSummary[], removed?: string): void {
    const { openCase } = workspace;
    openCase.analyse({ settings: withSites(openCase.basis.settings, added, removed) });
  }

  return {
    baselineOverview() {
      const { baseline, outcomes } = workspace.session;
      if (!baseline) return null;
      const novelties = hasRun(outcomes.novelty) ? (outcomes.novelty.detail as NoveltyDetail).lists : null;
      return { lessons: baseline.lessons, warnings: baseline.warnings, novelties };
    },

    async exportBaseline(what) {
      const { baseline: current, scene, runner, inputs } = workspace.session;
      if (what !== 'fresh' && !current) throw new UserError('This case has no baseline.');
      const baseline =
        what === 'current' && current
          ? current
          : await learnBaseline(
              scene,
              inputs.settings.parameters,
              runner,
              what === 'updated' ? current : undefined,
            );
      const { name } = parse(baseline.lessons.at(-1)?.files[0] ?? 'traffic');
      return workspace.offer(`${name}.oddflow-baseline`, await runner.run('baselines', 'encode', baseline));
    },

    previewSiteSummary: () => previewSummary(workspace.session),

    async exportSiteSummary(name, chosen) {
      const { data: site } = SITE_NAME.safeParse(name);
      if (!site) throw new UserError('Give your site a name of up to 60 characters.');
      const { fragments, sources } = await previewSummary(workspace.session);
      const [texts, addresses] = [new Set(chosen.fragments), new Set(chosen.sources)];
      const summary = buildSummary(
        site,
        fragments.map(({ text }) => text).filter((text) => texts.has(text)),
        sources.map(({ address }) => address).filter((address) => addresses.has(address)),
      );
      return workspace.offer(`${site}.oddflow-site`, encodeStored(SUMMARY_FORMAT, summary));
    },

    importedSites: () => describeSites(workspace.session, workspace.openCase.basis.settings),

    async importSiteSummaries(files) {
      changeSites(await Promise.all(files.map((file) => readSummary(workspace.files.pathOf(file)))));
    },

    removeSite: (site) => changeSites([], site),
  };
}
