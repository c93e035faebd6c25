import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { ImportedSite } from '@shared/api/baselines';
import { UserError } from '@shared/base/errors';
import { formatBytes } from '@shared/base/units';
import type { SummaryPreview } from '@shared/case/baselines';
import { annotationOf, type Settings } from '@shared/case/casework';
import { selectRows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import { readStored } from '../../base/stored/stored-file';
import { payloadDetector, type PayloadDetail } from '../../detect/detectors/payload';
import { isForeign } from '../../detect/detectors/payload/shareable';
import { sightingDetector } from '../../detect/detectors/sighting';
import { hasRun, type Outcomes } from '../../detect/kit/detector';
import { addressText } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import { parametersOf, type Analysis } from '../kit/analysis';
import {
  LARGEST_SUMMARY_BYTES,
  MOST_FRAGMENTS,
  MOST_SOURCES,
  SUMMARY_FORMAT,
  type SiteSummary,
} from './site-summary';

const MOST_SITES = 50;

const servicesOf = ({ payload }: Outcomes): PayloadDetail['services'] | undefined =>
  hasRun(payload) ? payload.detail.services : undefined;

/** Outside hosts that began flows of a listed finding, best finding first. Those of a faint one are not suggested. */
function suspiciousSources(analysis: Analysis): SummaryPreview['sources'] {
  const { scene, ranks, listed, work } = analysis;
  const { flows, addresses } = scene.traffic;
  const bestRank = new Uint16Array(addresses.count);
  const isCleared = listed.map(
    ({ finding }) => annotationOf(work, 'finding', finding.key)?.verdict === 'benign',
  );
  for (let flow = 0; flow < flows.count; flow++) {
    const [rank, src] = [ranks[flow], flows.src[flow]];
    if (
      rank > 0 &&
      !isCleared[rank - 1] &&
      !scene.inside[src] &&
      !(bestRank[src] > 0 && bestRank[src] < rank)
    )
      bestRank[src] = rank;
  }
  const codes = selectRows(addresses.count, (code) => bestRank[code] > 0);
  return Array.from(codes.sort((a, b) => bestRank[a] - bestRank[b] || a - b).subarray(0, MOST_SOURCES))
    .filter((code) => isForeign(scene, code))
    .map((code) => {
      const { finding } = listed[bestRank[code] - 1];
      return {
        address: addressText(addresses, code),
        why: finding.title,
        suggested: finding.severity !== 'low',
      };
    });
}

const shareableFragments = derived((services: PayloadDetail['services'], scene: Scene, runner: Runner) =>
  runner.run('payloads', 'fragments', { scene, services }),
);

export async function previewSummary(analysis: Analysis): Promise<SummaryPreview> {
  const services = servicesOf(analysis.outcomes);
  const fragments = services ? await shareableFragments(services, analysis.scene, analysis.runner) : [];
  return { fragments: fragments.slice(0, MOST_FRAGMENTS), sources: suspiciousSources(analysis) };
}

export async function readSummary(path: string): Promise<SiteSummary> {
  if ((await stat(path)).size > LARGEST_SUMMARY_BYTES)
    throw new UserError(
      `${basename(path)}: this is no site summary, for those are under ${formatBytes(LARGEST_SUMMARY_BYTES)}.`,
    );
  return readStored(SUMMARY_FORMAT, path);
}

/** Summaries are kept in the parameters of the two detectors that use them, and so are saved with the case. */
export function withSites(settings: Settings, added: SiteSummary[], removed?: string): Settings {
  const latest = [...new Map(added.map((summary) => [summary.site, summary])).values()];
  const stays = ({ site }: { site: string }): boolean =>
    site !== removed && !latest.some((summary) => summary.site === site);
  const filters = [
    ...parametersOf(payloadDetector, settings).sites.filter(stays),
    ...latest.map(({ site, filter }) => ({ site, filter })),
  ];
  const sources = [
    ...parametersOf(sightingDetector, settings).sites.filter(stays),
    ...latest.map(({ site, sources }) => ({ site, sources })),
  ];
  if (filters.length > MOST_SITES)
    throw new UserError(`A case holds the summaries of at most ${MOST_SITES} sites.`);
  const { parameters } = settings;
  return {
    ...settings,
    parameters: {
      ...parameters,
      payload: { ...parameters.payload, sites: filters },
      sighting: { sites: sources },
    },
  };
}

export function describeSites({ outcomes }: Analysis, settings: Settings): ImportedSite[] {
  const alerts = (servicesOf(outcomes) ?? []).flatMap(({ notes }) =>
    notes.filter(({ state }) => state === 'alert'),
  );
  return parametersOf(sightingDetector, settings).sites.map(({ site, sources }) => ({
    site,
    sources: sources.length,
    sighted: hasRun(outcomes.sighting) ? (outcomes.sighting.detail.sighted.get(site) ?? 0) : 0,
    matches: alerts.filter(({ sites }) => sites.includes(site)).length,
  }));
}
