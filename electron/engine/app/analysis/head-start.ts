import type { Runner } from '../../base/pool/runner';
import { spareCompiler } from '../../base/pool/spare-compiler';
import type { Scored } from '../../detect/tasks';
import type { Outline } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';

export interface Entrant {
  id: string;
  parameters?: object;
}

/**
 * Does what needs only the flows, while their events are still being decoded: the scene's outline, and then the
 * detectors that look no further. It keeps to half of the threads, so that the scene is not held up.
 */
export class HeadStart {
  readonly outline: Promise<Outline>;
  /** Undefined for a detector that was asked for before its turn came. */
  private readonly taken = new Map<string, Promise<Scored> | undefined>();
  private isOver = false;

  constructor(
    private readonly runner: Runner,
    traffic: Traffic,
    home: string[],
    entrants: Promise<Entrant[]>,
  ) {
    // Not before now, since reading is a few tight loops that gain from all the compiler can do.
    spareCompiler();
    this.outline = runner.run('analysis', 'outline', { traffic, home });
    // Failures reach those who ask for the results.
    this.runLanes(entrants).catch(() => {});
  }

  /** The detector's result, if it has been started. If not, it never will be. */
  take(id: string): Promise<Scored> | undefined {
    if (!this.taken.has(id)) this.taken.set(id, undefined);
    return this.taken.get(id);
  }

  /** Starts nothing more. */
  end(): void {
    this.isOver = true;
  }

  private async runLanes(entrants: Promise<Entrant[]>): Promise<void> {
    const [outline, all] = await Promise.all([this.outline, entrants]);
    const lane = async (): Promise<void> => {
      for (const { id, parameters } of all) {
        if (this.isOver || this.taken.has(id)) continue;
        const scoring = this.runner.run('analysis', 'scoreOutline', { id, outline, parameters });
        this.taken.set(id, scoring);
        await scoring;
      }
    };
    await Promise.all(Array.from({ length: Math.floor(this.runner.threads / 2) }, lane));
  }
}
