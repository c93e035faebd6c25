import { afterAll } from 'vitest';
import {
  analysisOf,
  finalAnalysis,
  measureOwnFlows,
  measureSuppressing,
} from '@engine/app/analysis/analysis';
import { Pipeline } from '@engine/app/analysis/pipeline';
import { NOT_SUPPRESSING } from '@engine/features/kit/analysis';
import { RegionFiles } from '@engine/features/regions/region-files';
import { Database } from '@engine/store/database';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { DEFAULT_SETTINGS, NO_CASEWORK } from '@shared/case/casework';
import { inlineRunner } from './inline-runner';

const HOME = '10.0.0.0/8';
const NO_RULES = [];
/** One database serves all the analyses of a test file, and starts only if one needs it. */
const tools = {
  runner: inlineRunner,
  database: new Database(),
  regions: new RegionFiles(),
  rules: async () => NO_RULES,
};
afterAll(() => tools.database.close());

/** An analysis of ready-made traffic, on which no detector has run. */
export function analysisOver(traffic, parts = {}) {
  const scene = buildScene(traffic, [HOME]);
  return analysisOf({
    ...tools,
    ...{ settings: DEFAULT_SETTINGS, readOptions: {}, baselinePaths: [], evidence: [], work: NO_CASEWORK },
    ...{ scene, outcomes: {}, isComplete: true, failures: [], suppressing: NOT_SUPPRESSING },
    ...parts,
  });
}

/** The analysis after the analyst has changed the casework. */
export async function withWork(analysis, change) {
  const changed = analysisOf({ ...analysis, work: { ...analysis.work, ...change } });
  return analysisOf({
    ...changed,
    suppressing: await measureSuppressing(changed),
    ownFlows: await measureOwnFlows(changed as never),
  });
}

/** Runs the whole pipeline on this thread. */
export async function analyseFiles(inputs, scratchFolder: string) {
  const pipeline = new Pipeline({ runner: inlineRunner, scratchFolder });
  await pipeline.run(inputs);
  return finalAnalysis(pipeline, inputs, NO_CASEWORK, tools);
}

/** What a feature's handlers are given. */
export const deskOf = (analysis, more = {}) => ({ analysis: () => analysis, isRead: () => true, ...more });

/** Findings that one detector, `lof`, holds against the given flows: `{ key: { flows, bits } }`. */
export function findingsOf(count: number, groups) {
  const findingOfFlow = new Int32Array(count).fill(-1);
  const flowScores = new Float32Array(count).fill(NaN);
  const findings = Object.entries(groups).map(([key, { flows, bits, ...rest }], place) => {
    for (const flow of flows) [findingOfFlow[flow], flowScores[flow]] = [place, bits];
    const evidence = [{ detector: 'lof', family: 'lof', score: bits, bits, reasons: [] }];
    const span = { start: 0, end: 0 };
    return {
      key,
      title: key,
      severity: 'low',
      subject: '',
      peers: [],
      bytes: 0,
      flows: flows.length,
      evidence,
      span,
      ...rest,
    };
  });
  const set = {
    findings,
    stories: [],
    detectors: [{ id: 'lof', ran: true, automatic: 0 }],
    automatic: 10,
    examined: { extent: '', limits: [], doubt: null, peaks: [] },
  };
  return {
    findings: { set, findingOfFlow, flowScores: flowScores.map((bits) => bits || 0) },
    outcomes: { lof: { flowScores, threshold: 10, detail: null } },
  };
}
