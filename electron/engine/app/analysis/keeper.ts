import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { openColumnFile, writeColumnFile } from '../../base/stored/column-file';
import { takingTurns } from '../../base/turns';
import type { EvidenceFile } from '../../ingest/files/evidence';
import type { Grounds, KeptResults, Restoring } from './kept-results';
import type { Inputs, Pipeline, Products } from './pipeline';

interface Extra {
  /** The JSON of whatever else it rests on. */
  grounds: string;
  value: unknown;
}

function readExtra(path: string): Extra | undefined {
  try {
    const file = openColumnFile(path, () => {});
    file.readAll();
    return file.value as Extra;
  } catch {
    return undefined;
  }
}

/** Moves one pipeline's products to and from the kept results. */
export class Keeper {
  /** Where the products of an earlier moment lie. */
  private kept?: { entry: string; findings: Products['findings']; choices: string };
  private closeFile?: () => void;
  /** What was worked out from some findings, and has yet to be written. */
  private readonly unwritten = new Map<string, Extra & Pick<Products, 'findings'>>();
  private readonly inTurn = takingTurns();

  constructor(
    private readonly results: KeptResults,
    private readonly pipeline: Pipeline,
    private readonly restoring: Restoring,
  ) {}

  /** Gives the pipeline what an earlier run on these inputs made, if that is kept. Returns the files with their hashes. */
  async restore(inputs: Inputs, files: EvidenceFile[]): Promise<EvidenceFile[] | undefined> {
    const grounds = this.groundsOf(inputs, files);
    const restored = await this.inTurn(() => this.results.restore(grounds, this.restoring));
    if (!restored) return undefined;
    this.closeFile?.();
    this.closeFile = restored.close;
    this.pipeline.adopt(inputs, restored.products);
    this.kept = {
      entry: restored.entry,
      findings: restored.products.findings,
      choices: JSON.stringify(grounds.choices),
    };
    return restored.files;
  }

  /** Whether the products as they are now have been kept. */
  has(inputs: Inputs): boolean {
    return !!this.entry && this.kept?.choices === JSON.stringify(this.groundsOf(inputs, []).choices);
  }

  /** Keeps the products of a whole run in which nothing failed. The files must have their hashes. */
  keep(owner: string, inputs: Inputs, files: EvidenceFile[]): Promise<void> {
    const { products, isComplete, failures } = this.pipeline;
    if (!isComplete || failures.length > 0 || this.has(inputs)) return this.writeExtras();
    const grounds = this.groundsOf(inputs, files);
    void this.inTurn(async () => {
      const entry = await this.results.keep(owner, grounds, products);
      this.kept = entry
        ? { entry, findings: products.findings, choices: JSON.stringify(grounds.choices) }
        : undefined;
    });
    return this.writeExtras();
  }

  /** Something more that takes time to work out from the products and `grounds`, which is plain JSON. */
  async extra<Value>(name: string, grounds: unknown, make: () => Promise<Value>): Promise<Value> {
    const [{ entry }, { findings }, text] = [this, this.pipeline.products, JSON.stringify(grounds)];
    const kept = entry ? readExtra(join(entry, `extra-${name}`)) : undefined;
    if (kept?.grounds === text) {
      this.unwritten.delete(name);
      return kept.value as Value;
    }
    const value = await make();
    this.unwritten.set(name, { findings, grounds: text, value });
    return value;
  }

  writeExtras(): Promise<void> {
    return this.inTurn(async () => {
      for (const [name, { findings, ...extra }] of this.unwritten) {
        if (!this.kept || this.kept.findings !== findings) continue;
        this.unwritten.delete(name);
        const path = join(this.kept.entry, `extra-${name}`);
        await rm(path, { force: true })
          .then(() => writeColumnFile(path, extra))
          .catch(() => {});
      }
    });
  }

  /** Waits for what is being written. */
  close(): Promise<void> {
    return this.inTurn(async () => this.closeFile?.());
  }

  private get entry(): string | undefined {
    return this.kept?.findings === this.pipeline.products.findings ? this.kept?.entry : undefined;
  }

  private groundsOf({ baselinePaths, paths, settings }: Inputs, files: EvidenceFile[]): Grounds {
    const { asFolder } = this.pipeline.readOptions(settings);
    // Fields come in another order from a case file than from the window.
    const sorted = JSON.stringify(settings, (_, value: unknown) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    );
    return { files, choices: [sorted, asFolder, paths.length, baselinePaths.length] };
  }
}
