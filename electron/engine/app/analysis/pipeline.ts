import type { Stage } from '@shared/api/cases';
import { messageOf } from '@shared/base/errors';
import type { Settings } from '@shared/case/casework';
import { PAYLOAD_DEFAULTS } from '@shared/methods/payloads';
import type { Glimpse } from '@shared/traffic/capture';
import { Cancelled } from '../../base/pool/faults';
import { until, type Runner } from '../../base/pool/runner';
import type { FindingTable } from '../../detect/findings/assemble';
import { hasRun, type Abstention, type Assessment, type Outcomes } from '../../detect/kit/detector';
import type { Baseline } from '../../features/baselines/baseline';
import type { ReadOptions } from '../../ingest/files/source';
import { readTraffic } from '../../ingest/read-traffic';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';

/** All that the results depend on. */
export interface Inputs {
  paths: string[];
  baselinePaths: string[];
  settings: Settings;
}

/** The results so far. Each is replaced whole, never changed, so identity tells what is new. */
export interface Products {
  traffic?: Traffic;
  scene?: Scene;
  baseline?: Baseline;
  outcomes: Outcomes;
  findings?: FindingTable;
}

export interface Progress {
  stage: Stage;
  done: number;
  glimpse?: Glimpse;
  pending?: string[];
}

export interface PipelineOptions {
  runner: Runner;
  scratchFolder: string;
  /** A case lists a folder's files one by one, the useless ones too. */
  asFolder?: boolean;
  /** With a listener, findings come once before the slow detectors end, and again after. */
  onProgress?: (progress: Progress) => void;
}

/** Runs the stages, and on later runs only those whose inputs have changed. */
export class Pipeline {
  products: Products = { outcomes: {} };
  /** Seconds, by stage and by detector. */
  readonly timings: Record<string, number> = {};
  /** What each product was made from. */
  private readonly recipes = new Map<string, string>();
  private readonly failed = new Set<string>();

  /** Whether the last run came to its end. */
  isComplete = false;
  private runner: Runner;

  constructor(private readonly options: PipelineOptions) {
    this.runner = options.runner;
  }

  /** Detectors that stopped with an error, rather than by abstaining. The next run tries them again. */
  get failures(): string[] {
    return [...this.failed];
  }

  readOptions({ timeZone, range, mappings, labelColumn, netflow }: Settings): ReadOptions {
    const { scratchFolder, asFolder } = this.options;
    return { timeZone, range, mappings, labelColumn, netflow, scratchFolder, asFolder };
  }

  async run(inputs: Inputs, signal?: AbortSignal): Promise<void> {
    this.runner = signal ? until(signal, this.options.runner) : this.options.runner;
    this.isComplete = false;
    const traffic = await this.read(inputs);
    const { home } = inputs.settings;
    await this.stage('features', [this.recipes.get('read'), home], async () => {
      this.report({ stage: 'scoring', done: 0 });
      const scene = await this.runner.run('analysis', 'scene', { traffic, home });
      this.products = { traffic, scene, baseline: this.products.baseline, outcomes: {} };
    });
    await this.learnBaseline(inputs);
    await this.detect(this.products.scene as Scene, inputs.settings);
    this.isComplete = true;
  }

  private async read({ paths, settings }: Inputs): Promise<Traffic> {
    const options = this.readOptions(settings);
    // Captures count time from 1970, so there the zone is only a matter of display.
    const recipe = (): unknown => [
      paths,
      { ...options, timeZone: this.hasOnlyCaptures() || options.timeZone },
    ];
    await this.stage('read', recipe(), async () => {
      this.products = { baseline: this.products.baseline, outcomes: {} };
      for (const name of this.recipes.keys()) if (name !== 'baseline') this.recipes.delete(name);
      this.report({ stage: 'reading', done: 0 });
      const traffic = await readTraffic(paths, options, {
        runner: this.runner,
        onProgress: (progress) => this.report({ stage: 'reading', ...progress }),
      });
      this.products = { ...this.products, traffic };
    });
    this.recipes.set('read', JSON.stringify(recipe()));
    return this.products.traffic as Traffic;
  }

  private hasOnlyCaptures(): boolean {
    const { traffic } = this.products;
    return !!traffic?.files.every(({ layout }) => layout);
  }

  private async learnBaseline({ baselinePaths, settings }: Inputs): Promise<void> {
    const { home, parameters } = settings;
    const options = { ...this.readOptions(settings), range: undefined, home };
    // These shape what is learned, so without them a reopened case would differ.
    const { voting, outsideServers } = { ...PAYLOAD_DEFAULTS, ...parameters.payload };
    const recipe = baselinePaths.length > 0 && [baselinePaths, options, voting, outsideServers];
    await this.stage('baseline', recipe, async () => {
      let baseline: Baseline | undefined;
      if (baselinePaths.length > 0) {
        this.report({ stage: 'baseline', done: 0 });
        const { loadBaseline } = await import('../../features/baselines/baseline');
        baseline = await loadBaseline(
          baselinePaths,
          { ...options, parameters },
          { runner: this.runner, onProgress: ({ done }) => this.report({ stage: 'baseline', done }) },
        );
      }
      this.products = { ...this.products, baseline, outcomes: {} };
      for (const name of this.recipes.keys()) if (name.startsWith('detector:')) this.recipes.delete(name);
    });
  }

  private async detect(scene: Scene, { parameters }: Settings): Promise<void> {
    const detectors = await this.runner.run('analysis', 'detectors', null);
    const recipeOf = (id: string): unknown => [this.recipes.get('features'), parameters[id]];
    const stale = detectors.filter(
      ({ id }) => this.failed.has(id) || !this.isFresh(`detector:${id}`, recipeOf(id)),
    );
    const pending = new Set(stale.map(({ id }) => id));

    const runAll = async (group: typeof detectors, stage: Stage): Promise<void> => {
      const report = (): void =>
        this.report({
          stage,
          done: 1 - group.filter(({ id }) => pending.has(id)).length / (group.length + 1),
          pending: [...pending],
        });
      report();
      await Promise.all(
        group.map(async ({ id }) => {
          const outcome = await this.score(id, scene, parameters[id]);
          this.products = { ...this.products, outcomes: { ...this.products.outcomes, [id]: outcome } };
          this.recipes.set(`detector:${id}`, JSON.stringify(recipeOf(id)));
          this.recipes.delete('findings');
          pending.delete(id);
          report();
        }),
      );
    };

    const started = performance.now();
    const late = this.options.onProgress ? stale.filter(({ late }) => late) : [];
    const early = stale.filter((detector) => !late.includes(detector));
    if (early.length > 0) await runAll(early, 'scoring');
    await Promise.all([
      late.length > 0 && this.assemble(scene),
      late.length > 0 && runAll(late, 'clustering'),
    ]);
    this.timings.detectors = (performance.now() - started) / 1000;
    await this.assemble(scene);
  }

  /** One detector's failure must not cost the analyst the others' results. */
  private async score(id: string, scene: Scene, parameters?: object): Promise<Assessment | Abstention> {
    const { outcomes, baseline } = this.products;
    const earlier = outcomes[id];
    const previous = hasRun(earlier) ? earlier.detail : undefined;
    try {
      const job = { id, scene, parameters, model: baseline?.models[id], previous };
      const { outcome, seconds } = await this.runner.run('analysis', 'score', job);
      this.timings[`detector:${id}`] = seconds;
      this.failed.delete(id);
      return outcome;
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      this.failed.add(id);
      return { abstains: `it failed (${messageOf(error)})` };
    }
  }

  private assemble(scene: Scene): Promise<void> {
    const { outcomes } = this.products;
    const recipe = Object.keys(outcomes).map((id) => this.recipes.get(`detector:${id}`));
    return this.stage('findings', recipe, async () => {
      const findings = await this.runner.run('analysis', 'findings', { scene, outcomes });
      this.products = { ...this.products, findings };
      this.report({ stage: 'clustering', done: 0.5 });
    });
  }

  private isFresh(name: string, recipe: unknown): boolean {
    return this.recipes.get(name) === JSON.stringify(recipe);
  }

  private async stage(name: string, recipe: unknown, make: () => Promise<void>): Promise<void> {
    if (this.isFresh(name, recipe)) return;
    const started = performance.now();
    await make();
    this.recipes.set(name, JSON.stringify(recipe));
    this.timings[name] = (performance.now() - started) / 1000;
  }

  private report(progress: Progress): void {
    this.options.onProgress?.(progress);
  }
}
