import type { Casework } from '@shared/case/casework';
import { applyEdit, editBetween } from '@shared/case/merge';
import { Autosave } from '../../base/stored/autosave';
import { pathsOf } from '../../ingest/files/evidence';
import { evidenceOf, type SavedCase } from './case-file';
import type { CaseStore } from './case-store';
import { FindingMemory } from './follow-findings';

/** The part of a case that an analysis rests on. */
export type Basis = Pick<SavedCase, 'files' | 'baselines' | 'settings'>;

/** What a case holds besides its work. */
type Facts = Omit<SavedCase, 'id' | 'savedAt' | 'work' | 'identities'>;

const LOOK_EVERY_MS = 1000;

interface Listeners {
  /** Another Oddflow on the data folder has changed the work. */
  workChanged(earlier: Casework): void;
  saveErrorChanged(): void;
  /** `replaced` are the paths that the file named before. */
  saved(replaced: string[]): void;
}

/** The open case as it is saved. Another Oddflow may have it open too, so each save merges with the file. */
export class CaseRecord {
  readonly id: string;
  readonly memory: FindingMemory;
  work: Casework;
  facts: Facts;
  /** A new case is saved only once its files have proved readable. */
  isKept: boolean;
  /** What the file held when it was last read or written, and its stamp then. */
  private stored: SavedCase;
  private stamp?: string;
  /** The facts that were changed here since. The others stay as the file has them. */
  private unsaved: Partial<Facts>;
  private isChanged = false;
  private readonly autosave: Autosave;
  private readonly watch: NodeJS.Timeout;

  constructor(
    private readonly store: CaseStore,
    saved: SavedCase,
    private readonly listeners: Listeners,
  ) {
    const { id, savedAt, work, identities, ...facts } = saved;
    [this.id, this.work, this.facts, this.unsaved, this.stored] = [id, work, facts, facts, saved];
    this.isKept = savedAt > 0;
    this.memory = new FindingMemory(identities);
    this.autosave = new Autosave(() => this.exchange(), listeners.saveErrorChanged);
    this.watch = setInterval(() => {
      if (this.stamp && this.stamp !== store.stampOf(id) && !this.saveError) void this.autosave.save();
    }, LOOK_EVERY_MS).unref();
  }

  get saveError(): string | null {
    return this.autosave.error;
  }

  get whole(): SavedCase {
    const { id, facts, work } = this;
    return { id, savedAt: Date.now() / 1000, ...facts, work, identities: this.memory.neededBy(work) };
  }

  /** Saves the case, with these facts changed. */
  change(facts: Partial<Facts> = {}): void {
    const names = (Object.keys(facts) as (keyof Facts)[]).filter((name) => facts[name] !== this.facts[name]);
    this.unsaved = { ...this.unsaved, ...Object.fromEntries(names.map((name) => [name, facts[name]])) };
    this.facts = { ...this.facts, ...facts };
    this.isChanged = true;
    void this.autosave.save();
  }

  /** Resolves when everything is saved, or has failed to be. */
  flush(): Promise<void> {
    return this.autosave.save();
  }

  close(): Promise<void> {
    clearInterval(this.watch);
    return this.autosave.stop();
  }

  private async exchange(): Promise<void> {
    if (!this.isKept || (!this.isChanged && this.stamp === this.store.stampOf(this.id))) return;
    await this.store.whileLocked(this.id, async () => {
      const theirs =
        this.stamp === this.store.stampOf(this.id) ? null : await this.store.loadToReplace(this.id);
      if (theirs) this.takeIn(theirs);
      const replaced = pathsOf(evidenceOf(this.stored));
      if (this.isChanged) await this.write();
      this.stamp = this.store.stampOf(this.id);
      this.listeners.saved(replaced);
    });
  }

  private takeIn(theirs: SavedCase): void {
    const earlier = this.work;
    const merged = applyEdit(theirs.work, editBetween(this.stored.work, earlier));
    this.work = applyEdit(earlier, { before: earlier, after: merged });
    this.stored = theirs;
    this.memory.add(theirs.identities);
    if (this.work !== earlier) this.listeners.workChanged(earlier);
  }

  private async write(): Promise<void> {
    const [{ savedAt, work, identities }, { unsaved }] = [this.whole, this];
    const saved = { ...this.stored, ...unsaved, savedAt, work, identities };
    [this.isChanged, this.unsaved] = [false, {}];
    try {
      await this.store.save(saved);
      this.stored = saved;
    } catch (error) {
      [this.isChanged, this.unsaved] = [true, { ...unsaved, ...this.unsaved }];
      throw error;
    }
  }
}
