import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { RULE_ORIGINS, type NewRule, type Rule, type RuleImport, type RuleTest } from '@shared/api/rules';
import { whileLocked } from '../../base/stored/lock';
import { readStored, writeStored, type StoredFormat } from '../../base/stored/stored-file';
import { takingTurns } from '../../base/turns';
import { withoutDialect } from './snort/language/dialect';
import { revisionOf, sidOf } from './snort/language/signature';

const RULE = z
  .object({
    id: z.string().regex(/^[\w-]{1,64}$/),
    name: z.string().trim().min(1),
    filter: z.string().trim(),
    signature: z.string().trim().min(1).optional(),
    note: z.string(),
    origin: z.enum(RULE_ORIGINS),
    enabled: z.boolean().default(true),
    source: z.string().optional(),
  })
  // The empty filter would match every flow.
  .refine(({ filter, signature }) => filter !== '' || signature !== undefined);

export const RULE_BOOK_FORMAT: StoredFormat<{ rules: Rule[] }> = {
  name: 'rule book',
  version: 1,
  schema: z.object({ rules: z.array(RULE) }),
};

type Merged = Pick<RuleImport, 'added' | 'updated' | 'present'> & { rules: Rule[] };

export const testKey = ({ filter, signature = '' }: RuleTest): string =>
  `${filter.trim()}\0${signature.trim()}`;

/** Sites number their own rules alike, so the sid alone does not say that two rules are one. */
function lineageOf({ name, signature = '' }: NewRule): string | undefined {
  const sid = sidOf(signature);
  return sid === undefined ? undefined : `${sid} ${name}`;
}

/** The same rule, now with the language that its file showed. */
const statesDialect = (rule: RuleTest, own: RuleTest): boolean =>
  withoutDialect(rule.signature ?? '') === own.signature;

/** Adds what the book lacks. Nothing of it is replaced but a Snort rule by its later revision. */
export function mergeRules(book: Rule[], incoming: (NewRule & Partial<Rule>)[]): Merged {
  const merged: Merged = { rules: [...book], added: 0, updated: 0, present: 0 };
  const { rules } = merged;
  const [tests, ids] = [new Set(book.map(testKey)), new Set(book.map(({ id }) => id))];
  const places = new Map(book.map((rule, place) => [lineageOf(rule), place]));
  const revision = ({ signature = '' }: RuleTest): number => revisionOf(signature) ?? 0;
  for (const rule of incoming) {
    const lineage = lineageOf(rule);
    const place = lineage === undefined ? undefined : places.get(lineage);
    const own = place === undefined ? undefined : rules[place];
    if (
      tests.has(testKey(rule)) ||
      (own && (own.signature === rule.signature || revision(own) > revision(rule)))
    ) {
      merged.present++;
    } else if (own && place !== undefined && (revision(rule) > revision(own) || statesDialect(rule, own))) {
      rules[place] = { ...own, signature: rule.signature };
      merged.updated++;
    } else {
      const id = rule.id === undefined || ids.has(rule.id) ? randomUUID() : rule.id;
      places.set(lineage, rules.push({ enabled: true, ...rule, id }) - 1);
      tests.add(testKey(rule));
      ids.add(id);
      merged.added++;
    }
  }
  return merged;
}

/** Known attacks and site policy, in one file of the data folder. */
export class RuleBook {
  private readonly path: string;
  /** So that no change undoes another. */
  private readonly inTurn = takingTurns();
  private kept?: { stamp: string; rules: Rule[] };

  constructor(dataFolder: string) {
    this.path = join(dataFolder, 'rules.json');
  }

  /** The same array for as long as the file stays the same. */
  rules(): Promise<Rule[]> {
    return this.inTurn(() => this.read());
  }

  /** Replaces the rules by those that `change` gives. A damaged file is never written over. */
  change<Result extends { rules: Rule[] }>(change: (rules: Rule[]) => Result): Promise<Result> {
    const rewrite = async (): Promise<Result> => {
      const result = change(await this.read());
      const { rules } = RULE_BOOK_FORMAT.schema.parse(result);
      await writeStored(RULE_BOOK_FORMAT, this.path, { rules });
      this.kept = { stamp: await this.stamp(), rules };
      return result;
    };
    return this.inTurn(() => whileLocked(this.path, rewrite));
  }

  private async read(): Promise<Rule[]> {
    const stamp = await this.stamp();
    if (this.kept?.stamp !== stamp)
      this.kept = { stamp, ...(await readStored(RULE_BOOK_FORMAT, this.path, { rules: [] })) };
    return this.kept.rules;
  }

  /** Another Oddflow may share the data folder. */
  private stamp(): Promise<string> {
    return stat(this.path).then(
      ({ mtimeMs, size, ino }) => `${mtimeMs} ${size} ${ino}`,
      () => '',
    );
  }
}
