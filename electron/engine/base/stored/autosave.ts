import { messageOf } from '@shared/base/errors';

const RETRY_MS = 5000;

export const DISK_IS_FULL = 'the disk is full';

function causeOf(error: unknown): string {
  return ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '')
    ? DISK_IS_FULL
    : messageOf(error);
}

/** Saves at once and one write at a time, the newest state winning. A failed write is tried again until it works. */
export class Autosave {
  error: string | null = null;
  private dirty = false;
  private writing?: Promise<void>;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly write: () => Promise<void>,
    private readonly onErrorChanged: () => void,
  ) {}

  /** Resolves when the state as it is now has been written, or has failed to be. */
  save(): Promise<void> {
    this.dirty = true;
    this.writing ??= this.drain();
    return this.writing;
  }

  /** Makes a last attempt at whatever is unsaved. */
  async stop(): Promise<void> {
    await this.writing;
    if (this.error) await this.save();
    clearTimeout(this.retry);
  }

  private async drain(): Promise<void> {
    while (this.dirty) {
      this.dirty = false;
      const error = await this.write().then(() => null, causeOf);
      clearTimeout(this.retry);
      if (error) this.retry = setTimeout(() => void this.save(), RETRY_MS).unref();
      if (error === this.error) continue;
      this.error = error;
      this.onErrorChanged();
    }
    this.writing = undefined;
  }
}
