import type { Rule } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import type { Casework } from '@shared/case/casework';
import type { Suppressed } from '@shared/findings/finding';
import { listFindings, NOTHING_SUPPRESSED, type RankedFinding } from '@shared/findings/ranking';
import { allRows } from '../../base/columns/rows';
import type { Runner } from '../../base/pool/runner';
import type { FindingTable } from '../../detect/findings/assemble';
import { hasRun, type Assessment, type Outcomes } from '../../detect/kit/detector';
import type { Baseline } from '../../features/baselines/baseline';
import type { Known } from '../../features/rules/known';
import type { ReadOptions } from '../../ingest/files/source';
import type { FlowDatabase } from '../../store/database';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';
import { Pipeline, type Inputs, type PipelineOptions, type Products } from './pipeline';

/** The effect of a case's suppressions. */
export interface Suppressing extends Suppressed {
  /** Per flow, 1 if a suppression matches it; null if none does. */
  flows: Uint8Array | null;
  /** What each suppression hides, by its id. */
  counts: Record<string, { flows: number; findings: number }>;
}

const NOT_SUPPRESSING: Suppressing = { ...NOTHING_SUPPRESSED, flows: null, counts: {} };

function ready<Product>(product: Product | undefined, what: string): Product {
  if (product === undefined) throw new UserError(`${what} not ready yet.`);
  return product;
}

/** One case under analysis: what the API's handlers, the reports and the command line all work on. */
export class Session {
  readonly pipeline: Pipeline;
  /** For heavy work, which must stay off the thread that answers the window. */
  readonly runner: Runner;
  suppressing = NOT_SUPPRESSING;
  /** Gives the rules to apply, as the same array until they change. */
  ruleSource?: () => Promise<Rule[]>;
  /** As of the last `applyRules`. */
  known?: Known;
  private startedDatabase?: Promise<FlowDatabase>;
  private readonly memos = new Map<string, { keys: unknown[]; value: unknown }>();

  constructor(
    public inputs: Inputs,
    public work: Casework,
    options: PipelineOptions,
  ) {
    this.pipeline = new Pipeline(options);
    this.runner = options.runner;
  }

  /** Whatever is there so far. The getters below refuse instead. */
  get products(): Products {
    return this.pipeline.products;
  }

  get traffic(): Traffic {
    return ready(this.products.traffic, 'The flows are');
  }

  get scene(): Scene {
    return ready(this.products.scene, 'The flows are');
  }

  get findings(): FindingTable {
    return ready(this.products.findings, 'The findings are');
  }

  get outcomes(): Outcomes {
    return this.products.outcomes;
  }

  get baseline(): Baseline | undefined {
    return this.products.baseline;
  }

  get readOptions(): ReadOptions {
    return this.pipeline.readOptions(this.inputs.settings);
  }

  assessment<Detail>(id: string): Assessment<Detail> {
    const outcome = ready(this.outcomes[id], 'This detector is');
    if (!hasRun(outcome)) throw new UserError(`Did not run: ${outcome.abstains}.`);
    return outcome as Assessment<Detail>;
  }

  /** The score at which a detector flags a flow, the user's or the automatic one. */
  threshold(id: string): number {
    return this.work.thresholds.detectors[id] ?? this.assessment(id).threshold;
  }

  /** The findings that pass thresholds and suppressions, best first; none before they are ready. */
  get listed(): RankedFinding[] {
    const { findings } = this.products;
    return this.memo('listed', [findings, this.work.thresholds, this.suppressing], () =>
      findings ? listFindings(findings.set, this.work.thresholds, this.suppressing) : [],
    );
  }

  /** Per flow, the rank from 1 of the listed finding that holds it, else 0. A flow with a rank is "flagged". */
  get ranks(): Uint16Array {
    const { findings } = this.products;
    return this.memo('ranks', [this.traffic, this.listed], () => {
      const ranks = new Uint16Array(this.traffic.flows.count);
      if (!findings) return ranks;
      const rankOf = new Uint16Array(findings.set.findings.length + 1);
      this.listed.forEach(({ index }, place) => (rankOf[index + 1] = place + 1));
      const { findingOfFlow } = findings;
      for (let flow = 0; flow < ranks.length; flow++) ranks[flow] = rankOf[findingOfFlow[flow] + 1];
      return ranks;
    });
  }

  /** Brings every result up to date with `inputs`. */
  async analyse(signal?: AbortSignal): Promise<void> {
    await this.pipeline.run(this.inputs, signal);
    await this.applySuppressions();
  }

  async applySuppressions(): Promise<void> {
    const [{ suppressions }, { findings }] = [this.work, this.products];
    let suppressing = NOT_SUPPRESSING;
    if (findings && suppressions.length > 0) {
      const { measureSuppressions } = await import('../../features/suppressions/suppressions');
      suppressing = await measureSuppressions(this, suppressions);
    }
    if (suppressions === this.work.suppressions && findings === this.products.findings)
      this.suppressing = suppressing;
  }

  /** What the rules match now. Without an enabled rule it is undefined, and costs nothing. */
  async applyRules(): Promise<Known | undefined> {
    const rules = (await this.ruleSource?.()) ?? [];
    const { scene, findings } = this.products;
    const known = rules.some(({ enabled }) => enabled)
      ? await (await import('../../features/rules/known')).findKnown(this, rules)
      : undefined;
    const isCurrent = rules.length === 0 || rules === (await this.ruleSource?.());
    if (!isCurrent || scene !== this.products.scene || findings !== this.products.findings)
      return this.applyRules();
    return (this.known = known);
  }

  /** DuckDB starts on the first call, so not at all where nothing needs it. */
  database(): Promise<FlowDatabase> {
    this.startedDatabase ??= import('../../store/database').then(
      ({ FlowDatabase }) => new FlowDatabase(this),
    );
    return this.startedDatabase;
  }

  /** The flows that a filter matches, ascending. The empty filter matches all. Do not change the result. */
  async select(filter: string): Promise<Uint32Array> {
    if (filter.trim() !== '') return (await this.database()).select(filter);
    return this.memo('all flows', [this.traffic], () => allRows(this.traffic.flows.count));
  }

  /** Keeps one value per name for as long as its keys stay the same objects. */
  memo<Value>(name: string, keys: unknown[], make: () => Value): Value {
    const kept = this.memos.get(name);
    if (kept && kept.keys.length === keys.length && kept.keys.every((key, at) => key === keys[at]))
      return kept.value as Value;
    const value = make();
    this.memos.set(name, { keys, value });
    // A failure, such as a cancelled task, is not worth keeping.
    if (value instanceof Promise)
      value.catch(() => this.memos.get(name)?.value === value && this.memos.delete(name));
    return value;
  }

  async close(): Promise<void> {
    await (await this.startedDatabase)?.close();
  }
}
