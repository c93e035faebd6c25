import { UserError } from '@shared/base/errors';
import type { Casework } from '@shared/case/casework';
import type { Vocabulary } from '@shared/filter/fields';
import type { Suppressed, Thresholds } from '@shared/findings/finding';
import { listFindings, type RankedFinding } from '@shared/findings/ranking';
import { derived } from '../../base/derived';
import type { FindingTable } from '../../detect/findings/assemble';
import { clusterFields, clusterLookup } from '../../features/clusters/levels';
import { selectOwnFlows, withLastWord } from '../../features/findings/last-word';
import {
  assessed,
  NOT_SUPPRESSING,
  type Analysis,
  type Assessed,
  type CaseFindings,
  type OwnFlows,
  type Suppressing,
} from '../../features/kit/analysis';
import { resultFields, resultLookups } from '../../features/kit/result-fields';
import { setLookup } from '../../features/kit/sets';
import { payloadLookup } from '../../features/payload-search/searches';
import { regionLookups } from '../../features/regions/lookups';
import { ruleLookups } from '../../features/rules/lookups';
import { describeFiles } from '../../ingest/files/evidence';
import type { Database } from '../../store/database';
import { Store } from '../../store/store';
import { flagFields, flowFields, tableFields } from '../../traffic/fields/flow-fields';
import { sceneFields } from '../../traffic/fields/scene-fields';
import type { Traffic } from '../../traffic/traffic';
import type { Inputs, Pipeline } from './pipeline';

/** All that an analysis is made from. The rest follows. */
export type Parts = Omit<Analysis, 'traffic' | 'listed' | 'ranks' | 'store'> & { database: Database };

/** What lasts as long as the case is open. */
export type Tools = Pick<Parts, 'runner' | 'database' | 'rules' | 'regions' | 'judgement'>;

/** The parts that the pipeline gives, as far as it has come. */
export function partsFrom(
  pipeline: Pipeline,
  { settings, baselinePaths }: Inputs,
): Omit<Parts, keyof Tools | 'work' | 'suppressing' | 'evidence'> {
  const { scene, outcomes, findings } = pipeline.products;
  if (!scene) throw new UserError('The flows are not ready yet.');
  const { isComplete, failures } = pipeline;
  return {
    settings,
    baselinePaths,
    readOptions: pipeline.readOptions(settings),
    scene,
    outcomes,
    findings,
    isComplete,
    failures,
  };
}

const NONE_LISTED: RankedFinding[] = [];

const listedOf = derived((findings: FindingTable, thresholds: Thresholds, suppressed: Suppressed) =>
  listFindings(findings.set, thresholds, suppressed),
);

const ranksOf = derived(({ flows }: Traffic, findings: CaseFindings | undefined, listed: RankedFinding[]) => {
  const ranks = new Uint16Array(flows.count);
  if (!findings) return ranks;
  const rankOf = new Uint16Array(findings.set.findings.length + 1);
  listed.forEach(({ index }, place) => (rankOf[index + 1] = place + 1));
  const { findingOfFlow } = findings;
  for (let flow = 0; flow < ranks.length; flow++) ranks[flow] = rankOf[findingOfFlow[flow] + 1];
  for (const [place, own] of [...(findings.ownFlows ?? [])].reverse())
    for (const flow of own) ranks[flow] = rankOf[place + 1];
  return ranks;
});

function vocabularyOf({ settings, scene }: Parts): Vocabulary {
  const columns = Object.entries(tableFields(scene.traffic));
  return {
    timeZone: settings.timeZone,
    columns: columns.map(([name, { type }]) => ({ name, type: type === 'text' ? type : 'number' })),
  };
}

/** Cheap, since whatever is large is derived, and so shared with the analysis before. */
export function analysisOf(parts: Parts): Analysis {
  const { database, scene, work, suppressing } = parts;
  const findings = parts.findings && withLastWord(parts.findings, scene, work, parts.ownFlows);
  const { traffic } = scene;
  const listed = findings ? listedOf(findings, work.thresholds, suppressing) : NONE_LISTED;
  const results = { ...parts, findings, traffic, listed, ranks: ranksOf(traffic, findings, listed) };
  const store = new Store(database, {
    traffic,
    vocabulary: vocabularyOf(parts),
    fields: {
      ...flowFields(traffic),
      ...flagFields(traffic),
      ...sceneFields(scene),
      ...resultFields(results),
      ...clusterFields(results),
    },
    columns: tableFields(traffic),
    lookups: {
      ...resultLookups(results),
      ...ruleLookups(() => analysis),
      ...regionLookups(parts, () => analysis.store.addressOrder()),
      cluster: clusterLookup(results),
      set: setLookup(traffic),
      payload: payloadLookup(traffic, parts.runner),
    },
    ranks: results.ranks,
  });
  const analysis: Analysis = { ...results, store };
  return analysis;
}

/** What the suppressions of the casework hide. They are filters, so this takes the database if there are any. */
export async function measureSuppressing(analysis: Analysis): Promise<Suppressing> {
  const { findings, work } = analysis;
  if (!findings || work.suppressions.length === 0) return NOT_SUPPRESSING;
  const { weighSuppressions } = await import('../../features/suppressions/suppressions');
  return (await weighSuppressions(assessed(analysis), work.suppressions)).suppressing;
}

/** What the filters of the analyst's own findings match. They are left out meanwhile, so that none rests on another. */
export function measureOwnFlows(parts: Parts): Promise<OwnFlows | undefined> {
  return selectOwnFlows(analysisOf({ ...parts, ownFlows: undefined }));
}

/** The analysis of a pipeline that has come to its end, with the suppressions applied. `own` is what a case adds. */
export async function finalAnalysis(
  pipeline: Pipeline,
  inputs: Inputs,
  work: Casework,
  tools: Tools,
  own: Pick<Parts, 'evidence' | 'findings'> = {
    evidence: describeFiles([...inputs.paths, ...inputs.baselinePaths]),
  },
): Promise<Assessed> {
  const parts = { ...partsFrom(pipeline, inputs), ...tools, ...own, work, suppressing: NOT_SUPPRESSING };
  const [suppressing, ownFlows] = [await measureSuppressing(analysisOf(parts)), await measureOwnFlows(parts)];
  return assessed(analysisOf({ ...parts, suppressing, ownFlows }));
}
