import type { Stage } from '@shared/api/cases';
import { messageOf } from '@shared/base/errors';
import type { Settings } from '@shared/case/casework';
import type { Glimpse } from '@shared/traffic/capture';
import { canonical, sameInputs } from '../../base/derived';
import { Cancelled } from '../../base/pool/faults';
import { until, type Runner } from '../../base/pool/runner';
import type { FindingTable } from '../../detect/findings/assemble';
import { hasRun, type DetectorInfo, type Outcome, type Outcomes } from '../../detect/kit/detector';
import type { Baseline } from '../../features/baselines/baseline';
import type { ReadOptions } from '../../ingest/files/source';
import { readTraffic } from '../../ingest/read-traffic';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';
import { HeadStart, type Entrant } from './head-start';

/** All that the results depend on. */
export interface Inputs {
  paths: string[];
  baselinePaths: string[];
  settings: Settings;
}

/** The results so far. Each is replaced whole, never changed, so identity tells what is new. */
export interface Products {
  detectors?: DetectorInfo[];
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
  /** For work that can go on beside the detectors. */
  onScene?: (scene: Scene) => void;
  /** With a listener, findings come once before the slow detectors end, and again after. */
  onProgress?: (progress: Progress) => void;
}

/** Runs the stages, and on later runs only those whose inputs have changed. */
export class Pipeline {
  products: Products = { outcomes: {} };
  /** Seconds, by stage and by detector. */
  readonly timings: Record<string, number> = {};
  private readonly madeFrom = new WeakMap<object, unknown[]>();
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
    let headStart: HeadStart | undefined;
    const begin = (traffic: Traffic): HeadStart =>
      (headStart ??= new HeadStart(
        this.runner,
        traffic,
        inputs.settings.home,
        this.entrants(listing, inputs),
      ));
    const reading = this.read(inputs, begin);
    // This also has an idle thread load the detectors meanwhile.
    const listing = Promise.resolve(
      this.products.detectors ?? this.runner.run('analysis', 'detectors', null),
    );
    listing.catch(() => {});
    try {
      const scene = await this.measure(await reading, inputs, begin);
      this.options.onScene?.(scene);
      const detectors = await listing;
      this.products = { ...this.products, detectors };
      await this.learnBaseline(inputs);
      await this.detect(scene, detectors, inputs, headStart);
    } finally {
      headStart?.end();
    }
    this.isComplete = true;
  }

  /** Takes the products of a whole earlier run on the same inputs. */
  adopt(inputs: Inputs, products: Products): void {
    this.products = products;
    this.failed.clear();
    const { traffic, scene, baseline, outcomes, findings } = products;
    this.note(traffic, this.trafficInputs(inputs));
    this.note(scene, this.sceneInputs(inputs));
    this.note(baseline, this.baselineInputs(inputs));
    for (const [id, outcome] of Object.entries(outcomes)) this.note(outcome, this.outcomeInputs(id, inputs));
    this.note(findings, [scene, outcomes]);
  }

  /** For when a file is no longer what was read. */
  forget(): void {
    this.products = { outcomes: {} };
    this.isComplete = false;
  }

  /** Whether a run on these inputs would read any file. */
  wouldRead(inputs: Inputs): boolean {
    const { traffic, baseline } = this.products;
    const lacksBaseline =
      inputs.baselinePaths.length > 0 && !this.holds(baseline, this.baselineInputs(inputs));
    return lacksBaseline || !this.holds(traffic, this.trafficInputs(inputs));
  }

  private trafficInputs({ paths, settings }: Inputs): unknown[] {
    const { timeZone, ...options } = this.readOptions(settings);
    // Captures count time from 1970, so there the zone is only a matter of display.
    const hasOnlyCaptures = this.products.traffic?.files.every(({ layout }) => layout);
    return [canonical(paths), canonical(options), hasOnlyCaptures || timeZone];
  }

  private sceneInputs({ settings }: Inputs): unknown[] {
    return [this.products.traffic, canonical(settings.home)];
  }

  private baselineInputs({ baselinePaths, settings }: Inputs): unknown[] {
    const shaping = this.products.detectors?.map(({ id, learnsWith }) =>
      learnsWith?.map((name) => (settings.parameters[id] as Record<string, unknown> | undefined)?.[name]),
    );
    const options = this.readOptions({ ...settings, range: undefined });
    return [baselinePaths, options, settings.home, shaping].map(canonical);
  }

  private outcomeInputs(id: string, { settings }: Inputs): unknown[] {
    const { scene, baseline } = this.products;
    return [scene, baseline, canonical(settings.parameters[id]), this.isLeftOut(id, settings)];
  }

  private isLeftOut(id: string, { anomalyOnly = false }: Settings): boolean {
    return anomalyOnly && !this.products.detectors?.find((detector) => detector.id === id)?.general;
  }

  /** The detectors that can have a head start. Those that the first findings wait for come first. */
  private async entrants(
    listing: Promise<DetectorInfo[]>,
    { baselinePaths, settings }: Inputs,
  ): Promise<Entrant[]> {
    if (baselinePaths.length > 0) return [];
    return (await listing)
      .filter(({ outlineOnly, general }) => outlineOnly && (general || !settings.anomalyOnly))
      .sort((a, b) => Number(!!a.late) - Number(!!b.late))
      .map(({ id }) => ({ id, parameters: settings.parameters[id] }));
  }

  private async read(inputs: Inputs, onFlows: (traffic: Traffic) => void): Promise<Traffic> {
    const { traffic: earlier, detectors, baseline } = this.products;
    if (earlier && this.holds(earlier, this.trafficInputs(inputs))) return earlier;
    this.products = { detectors, baseline, outcomes: {} };
    this.report({ stage: 'reading', done: 0 });
    const traffic = await this.timed('read', () =>
      readTraffic(inputs.paths, this.readOptions(inputs.settings), {
        runner: this.runner,
        onFlows,
        onProgress: (progress) => this.report({ stage: 'reading', ...progress }),
      }),
    );
    this.products = { ...this.products, traffic };
    this.note(traffic, this.trafficInputs(inputs));
    return traffic;
  }

  private async measure(
    traffic: Traffic,
    inputs: Inputs,
    begin: (traffic: Traffic) => HeadStart,
  ): Promise<Scene> {
    const { scene: earlier, detectors, baseline } = this.products;
    if (earlier && this.holds(earlier, this.sceneInputs(inputs))) return earlier;
    this.report({ stage: 'scoring', done: 0 });
    const made = await this.timed('features', async () =>
      this.runner.run('analysis', 'completeScene', { ...(await begin(traffic).outline), traffic }),
    );
    // What comes back from a thread is a copy, and whatever was derived from the traffic should still hold.
    const scene = { ...made, traffic };
    this.products = { detectors, traffic, scene, baseline, outcomes: {} };
    this.note(scene, this.sceneInputs(inputs));
    return scene;
  }

  private async learnBaseline(inputs: Inputs): Promise<void> {
    const { baselinePaths, settings } = inputs;
    const isWanted = baselinePaths.length > 0;
    if (isWanted ? this.holds(this.products.baseline, this.baselineInputs(inputs)) : !this.products.baseline)
      return;
    let baseline: Baseline | undefined;
    if (isWanted) {
      this.report({ stage: 'baseline', done: 0 });
      const { loadBaseline } = await import('../../features/baselines/baseline');
      const { home, parameters } = settings;
      baseline = await this.timed('baseline', () =>
        loadBaseline(
          baselinePaths,
          { ...this.readOptions(settings), range: undefined, home, parameters },
          { runner: this.runner, onProgress: ({ done }) => this.report({ stage: 'baseline', done }) },
        ),
      );
    }
    this.products = { ...this.products, baseline, outcomes: {} };
    this.note(baseline, this.baselineInputs(inputs));
  }

  private async detect(
    scene: Scene,
    detectors: DetectorInfo[],
    inputs: Inputs,
    headStart?: HeadStart,
  ): Promise<void> {
    const stale = detectors.filter(
      ({ id }) =>
        this.failed.has(id) || !this.holds(this.products.outcomes[id], this.outcomeInputs(id, inputs)),
    );
    const pending = new Set(stale.map(({ id }) => id));

    const runAll = async (group: DetectorInfo[], stage: Stage): Promise<void> => {
      const report = (): void =>
        this.report({
          stage,
          done: 1 - group.filter(({ id }) => pending.has(id)).length / (group.length + 1),
          pending: [...pending],
        });
      report();
      await Promise.all(
        group.map(async ({ id }) => {
          const outcome = await this.score(id, scene, inputs.settings, headStart);
          this.products = { ...this.products, outcomes: { ...this.products.outcomes, [id]: outcome } };
          this.note(outcome, this.outcomeInputs(id, inputs));
          pending.delete(id);
          report();
        }),
      );
    };

    const late = this.options.onProgress ? stale.filter(({ late }) => late) : [];
    const early = stale.filter((detector) => !late.includes(detector));
    if (stale.length > 0)
      await this.timed('detectors', async () => {
        if (early.length > 0) await runAll(early, 'scoring');
        if (late.length > 0) await Promise.all([this.assemble(scene), runAll(late, 'clustering')]);
      });
    await this.assemble(scene);
  }

  /** One detector's failure must not cost the analyst the others' results. */
  private async score(id: string, scene: Scene, settings: Settings, headStart?: HeadStart): Promise<Outcome> {
    this.failed.delete(id);
    if (this.isLeftOut(id, settings)) return { abstains: 'only the general methods were asked for' };
    const parameters = settings.parameters[id];
    const { outcomes, baseline } = this.products;
    const earlier = outcomes[id];
    const previous = hasRun(earlier) ? earlier.detail : undefined;
    try {
      const job = { id, scene, parameters, model: baseline?.models[id], previous };
      const { outcome, seconds } = await (headStart?.take(id) ?? this.runner.run('analysis', 'score', job));
      this.timings[`detector:${id}`] = seconds;
      return outcome;
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      this.failed.add(id);
      return { abstains: `it failed (${messageOf(error)})`, hasFailed: true };
    }
  }

  private async assemble(scene: Scene): Promise<void> {
    const { outcomes } = this.products;
    if (this.holds(this.products.findings, [scene, outcomes])) return;
    const findings = await this.timed('findings', () =>
      this.runner.run('analysis', 'findings', { scene, outcomes }),
    );
    this.products = { ...this.products, findings };
    this.note(findings, [scene, outcomes]);
    this.report({ stage: 'clustering', done: 0.5 });
  }

  private note(product: object | undefined, inputs: unknown[]): void {
    if (product) this.madeFrom.set(product, inputs);
  }

  private holds(product: object | undefined, inputs: unknown[]): boolean {
    return !!product && sameInputs(this.madeFrom.get(product), inputs);
  }

  private async timed<Product>(name: string, make: () => Promise<Product>): Promise<Product> {
    const started = performance.now();
    const product = await make();
    this.timings[name] = (performance.now() - started) / 1000;
    return product;
  }

  private report(progress: Progress): void {
    this.options.onProgress?.(progress);
  }
}
