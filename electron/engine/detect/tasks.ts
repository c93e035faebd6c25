import type { Provides } from '@shared/traffic/capture';
import {
  buildScene,
  completeScene,
  outlineScene,
  type Outline,
  type Scene,
} from '../traffic/behaviours/scene';
import type { Traffic } from '../traffic/traffic';
import { DETECTORS } from './detectors/registry';
import { assembleFindings, type FindingTable } from './findings/assemble';
import type { Abstention, Assessment, Detector, DetectorInfo, Outcomes } from './kit/detector';

const LACKING: Record<keyof Provides, string> = {
  addresses: 'the input has no addresses',
  ports: 'the input has no ports',
  times: 'the input has no times',
  states: 'the input has no connection states',
  sizes: 'the input has no sizes',
  packets: 'the input has no packets',
  payload: 'the input has no payload',
  labels: 'the input has no labels',
};

export interface DetectorJob {
  id: string;
  scene: Scene;
  /** The user's changes to the detector's defaults. */
  parameters?: object;
  model?: unknown;
  previous?: unknown;
}

function detectorOf({ id, parameters }: DetectorJob): [Detector, object] {
  const detector = DETECTORS.find((candidate) => candidate.id === id);
  if (!detector) throw new Error(`There is no detector "${id}".`);
  return [detector, { ...detector.defaults, ...parameters }];
}

/** Without the functions, which cannot pass between threads. */
function infoOf(detector: Detector): DetectorInfo {
  const { id, version, title, description, unit, family, needs, late, general, quotesContent, learnsWith } =
    detector;
  return {
    id,
    version,
    title,
    description,
    unit,
    family,
    needs,
    late,
    general,
    quotesContent,
    learnsWith,
    learnsHabits: detector.learnsHabits,
    outlineOnly: detector.outlineOnly,
  };
}

function whatIsLacking({ needs, withoutFlows }: Detector, { flows, provides }: Traffic): string | undefined {
  if (flows.count === 0 && !withoutFlows) return 'there is no traffic';
  const lacking = needs.find((need): need is keyof Provides => need !== 'baseline' && !provides[need]);
  return lacking && LACKING[lacking];
}

export function assess(job: DetectorJob): Assessment | Abstention {
  const [detector, parameters] = detectorOf(job);
  const lacking = whatIsLacking(detector, job.scene.traffic);
  if (lacking) return { abstains: lacking };
  if (detector.needs.includes('baseline') && job.model === undefined)
    return { abstains: 'there is no baseline' };
  return detector.score(job.scene, { model: job.model, parameters, previous: job.previous });
}

export interface Scored {
  outcome: Assessment | Abstention;
  seconds: number;
}

function score(job: DetectorJob): Scored {
  const started = performance.now();
  return { outcome: assess(job), seconds: (performance.now() - started) / 1000 };
}

interface SceneJob {
  traffic: Traffic;
  home: string[];
}

export const tasks = {
  detectors: (): DetectorInfo[] => DETECTORS.map(infoOf),

  outline: ({ traffic, home }: SceneJob): Outline => outlineScene(traffic, home),
  completeScene,
  scene: ({ traffic, home }: SceneJob): Scene => buildScene(traffic, home),

  /** `model` is the earlier one, which stands if this scene has nothing to teach the detector. */
  learn(job: DetectorJob): unknown {
    const [detector, parameters] = detectorOf(job);
    return whatIsLacking(detector, job.scene.traffic)
      ? job.model
      : detector.learn(job.scene, parameters, job.model);
  },

  score,
  /** For detectors that are `outlineOnly`. */
  scoreOutline: ({
    outline,
    ...job
  }: Pick<DetectorJob, 'id' | 'parameters'> & { outline: Outline }): Scored =>
    score({ ...job, scene: outline as Scene }),

  findings: ({ scene, outcomes }: { scene: Scene; outcomes: Outcomes }): FindingTable =>
    assembleFindings(scene, outcomes),
};

declare module '../base/pool/runner' {
  interface TaskModules {
    analysis: typeof tasks;
  }
}
