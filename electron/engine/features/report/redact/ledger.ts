import type { Replacement } from '@shared/api/reports';

/** Hands out pseudonyms, the same one for the same thing. */
export class Ledger {
  private readonly given = new Map<string, Replacement>();
  private readonly counts = new Map<string, number>();

  get replacements(): Replacement[] {
    return [...this.given.values()];
  }

  pseudonym(kind: string, original: string): string {
    let entry = this.given.get(original);
    if (!entry) {
      const number = (this.counts.get(kind) ?? 0) + 1;
      this.counts.set(kind, number);
      this.given.set(original, (entry = { pseudonym: `${kind}-${number}`, original }));
    }
    return entry.pseudonym;
  }
}
