import { basename } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';
import type { Lesson } from '@shared/case/baselines';
import { annotationOf } from '@shared/case/casework';
import { selectRows } from '../../base/columns/rows';
import { Cancelled } from '../../base/pool/faults';
import type { Runner } from '../../base/pool/runner';
import { isStoredFile } from '../../base/stored/is-stored-file';
import { withExcused, type Habits } from '../../detect/kit/define';
import { behaviourIdentity, behavioursOf } from '../../detect/kit/words';
import type { ReadOptions, ReadWork } from '../../ingest/files/source';
import { readTraffic } from '../../ingest/read-traffic';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Analysis } from '../kit/analysis';

/** What earlier traffic taught each detector. */
export interface Baseline {
  /** By detector id. */
  models: Record<string, unknown>;
  /** Oldest first. */
  lessons: Lesson[];
  /** From reading and learning; each is one line. They are not saved. */
  warnings: string[];
}

export interface BaselineOptions extends ReadOptions {
  home: string[];
  /** By detector id. */
  parameters: Record<string, object>;
}

/** What each detector learns from a scene, on top of `earlier`. A detector that fails keeps its former model. */
export async function learnBaseline(
  scene: Scene,
  parameters: Record<string, object>,
  runner: Runner,
  earlier?: Baseline,
): Promise<Baseline> {
  const { files, flows, span, health } = scene.traffic;
  const lesson = { files: files.map(({ name }) => name), flows: flows.count, span };
  if (flows.count === 0) throw new UserError(`${lesson.files[0]}: there is no traffic in it to learn from.`);
  const warnings = [...health.warnings];
  const detectors = await runner.run('analysis', 'detectors', null);
  const models = await Promise.all(
    detectors.map(async ({ id }): Promise<[string, unknown]> => {
      const model = earlier?.models[id];
      try {
        return [id, await runner.run('analysis', 'learn', { id, scene, parameters: parameters[id], model })];
      } catch (error) {
        if (error instanceof Cancelled) throw error;
        warnings.push(`${lesson.files[0]}: detector ${id} could not learn from it (${messageOf(error)}).`);
        return [id, model];
      }
    }),
  );
  return { models: Object.fromEntries(models), lessons: [...(earlier?.lessons ?? []), lesson], warnings };
}

/** Each path is earlier traffic or a saved baseline. Traffic brings a saved baseline up to date. */
export async function loadBaseline(
  paths: string[],
  options: BaselineOptions,
  work: ReadWork,
): Promise<Baseline> {
  const { runner } = work;
  const isSaved = await Promise.all(paths.map(isStoredFile));
  const saved = paths.filter((_, at) => isSaved[at]);
  const trafficPaths = paths.filter((_, at) => !isSaved[at]);
  const [earlier, another] = await Promise.all(saved.map((path) => runner.run('baselines', 'read', path)));
  if (another) {
    throw new UserError(
      `${basename(saved[1])}: only one saved baseline can be used at a time. Update one with the other's traffic.`,
    );
  }
  if (trafficPaths.length === 0) return earlier;
  const traffic = await readTraffic(trafficPaths, options, work);
  const scene = await runner.run('analysis', 'scene', { traffic, home: options.home });
  return learnBaseline(scene, options.parameters, runner, earlier);
}

/** The baseline, in which what this case has judged benign is no longer an alarm that is still running. */
export async function withBenign(baseline: Baseline, analysis: Analysis): Promise<Baseline> {
  const { scene, findings, work, runner } = analysis;
  if (!findings) return baseline;
  const isBenign = findings.set.findings.map(
    ({ key }) => annotationOf(work, 'finding', key)?.verdict === 'benign',
  );
  const flows = selectRows(findings.findingOfFlow.length, (flow) => isBenign[findings.findingOfFlow[flow]]);
  const identities = Array.from(behavioursOf(scene, flows), (behaviour) =>
    behaviourIdentity(scene, behaviour),
  );
  const judged = new Set(
    findings.set.findings.flatMap(({ evidence }, at) =>
      isBenign[at] ? evidence.map(({ detector }) => detector) : [],
    ),
  );
  const models = { ...baseline.models };
  for (const { id, learnsHabits } of await runner.run('analysis', 'detectors', null))
    if (learnsHabits && judged.has(id) && models[id])
      models[id] = withExcused(models[id] as Habits, identities);
  return { ...baseline, models };
}
