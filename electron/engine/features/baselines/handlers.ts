import { parse } from 'node:path';
import type { Handlers } from '@shared/api';
import type { BaselinesApi } from '@shared/api/baselines';
import { UserError } from '@shared/base/errors';
import { encodeStored } from '../../base/stored/stored-file';
import { hasRun } from '../../detect/kit/detector';
import { assessed } from '../kit/analysis';
import type { CaseSettings, Desk } from '../kit/desk';
import { learnBaseline, withBenign, type Baseline } from './baseline';
import { baselineChanges } from './changes';
import { describeSites, previewSummary, readSummary, withSites } from './site-sharing';
import { buildSummary, SITE_NAME, SUMMARY_FORMAT, type SiteSummary } from './site-summary';

export function baselinesApi(
  desk: Desk,
  settings: CaseSettings,
  baselineInUse: () => Baseline | undefined,
): Handlers<BaselinesApi> {
  function changeSites(added: SiteSummary[], removed?: string): void {
    settings.set(withSites(settings.get(), added, removed));
  }

  return {
    baselineOverview() {
      const baseline = baselineInUse();
      if (!baseline) return null;
      const analysis = desk.analysis();
      const { outcomes } = analysis;
      const novelties = hasRun(outcomes.novelty) ? outcomes.novelty.detail.lists : null;
      const { changeCounts, explained = 0 } =
        (analysis.findings && baselineChanges(assessed(analysis))) ?? {};
      const { lessons, warnings } = baseline;
      return { lessons, warnings, novelties, running: changeCounts?.running ?? 0, explained };
    },

    async exportBaseline(what) {
      const {
        scene,
        runner,
        settings: { parameters },
      } = desk.analysis();
      const current = baselineInUse();
      if (what !== 'fresh' && !current) throw new UserError('This case has no baseline.');
      const baseline =
        what === 'current' && current
          ? current
          : await learnBaseline(scene, parameters, runner, what === 'updated' ? current : undefined);
      const { name } = parse(baseline.lessons.at(-1)?.files[0] ?? 'traffic');
      return desk.offer(
        `${name}.oddflow-baseline`,
        await runner.run('baselines', 'encode', await withBenign(baseline, desk.analysis())),
      );
    },

    previewSiteSummary: () => previewSummary(desk.analysis()),

    async exportSiteSummary(name, chosen) {
      const { data: site } = SITE_NAME.safeParse(name);
      if (!site) throw new UserError('Give your site a name of up to 60 characters.');
      const { fragments, sources } = await previewSummary(desk.analysis());
      const [texts, addresses] = [new Set(chosen.fragments), new Set(chosen.sources)];
      const summary = buildSummary(
        site,
        fragments.map(({ text }) => text).filter((text) => texts.has(text)),
        sources.map(({ address }) => address).filter((address) => addresses.has(address)),
      );
      return desk.offer(`${site}.oddflow-site`, encodeStored(SUMMARY_FORMAT, summary));
    },

    importedSites: () => describeSites(desk.analysis(), settings.get()),

    async importSiteSummaries(files) {
      changeSites(await Promise.all(files.map((file) => readSummary(desk.files.pathOf(file)))));
    },

    removeSite: (site) => changeSites([], site),
  };
}
