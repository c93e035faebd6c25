import type { Casework } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import { keysIn, replaceKeys, type Identity } from '@shared/findings/identity';
import { canonical, derived, sameInputs } from '../../base/derived';
import type { FindingTable } from '../../detect/findings/assemble';
import { matchFindings, type Match } from '../../detect/findings/identity';
import type { Traffic } from '../../traffic/traffic';
import { matchFirstRelease } from './first-release';

/** The keys of findings that some work names, in notes, filters or incidents, with the title where there is a note. */
const namedIn = derived(({ annotations, pins, suppressions, ownFindings, incidents }: Casework) => {
  const texts = [
    ...[...pins, ...ownFindings].map(({ filter }) => filter),
    ...suppressions.map(({ value }) => value),
    ...incidents.flatMap(({ findings }) => findings),
  ];
  const named = new Map(texts.flatMap(keysIn).map((key) => [key, '']));
  for (const { kind, key, title } of annotations) if (kind === 'finding') named.set(key, title);
  for (const { id } of ownFindings) named.delete(id);
  return named;
});

const placesOf = derived(
  ({ set }: FindingTable) => new Map(set.findings.map(({ key }, place) => [key, place])),
);

const matchAll = derived(
  (
    table: FindingTable,
    traffic: Traffic,
    known: [string, Identity][],
    titled: { key: string; title: string }[],
  ) => {
    const today = { findings: table.set.findings, findingOfFlow: table.findingOfFlow };
    const matches = [
      ...matchFindings(
        traffic,
        today,
        known.map(([, identity]) => identity),
      ),
      ...matchFirstRelease(traffic, table, titled),
    ];
    const keys = [...known.map(([key]) => key), ...titled.map(({ key }) => key)];
    return keys.flatMap((key, at): (Match & { key: string })[] =>
      matches[at] ? [{ key, ...matches[at] }] : [],
    );
  },
);

/** `keys` gives, by a finding's own key, all that it goes by, the chief one first. */
const withKeys = derived((table: FindingTable, keys: Record<string, string[]>): FindingTable => {
  if (Object.keys(keys).length === 0) return table;
  const findings = table.set.findings.map((finding): Finding => {
    const [key = finding.key, ...formerKeys] = keys[finding.key] ?? [];
    return formerKeys.length > 0 ? { ...finding, key, formerKeys } : finding;
  });
  const stories = replaceKeys(table.set.stories, (key) => keys[key]?.[0] ?? key);
  return { ...table, set: { ...table.set, findings, stories } };
});

/**
 * Lets notes and filters follow their findings. Nothing in the work is rewritten: a finding takes over the key by
 * which the case knows it, and also answers to the keys of others that it has taken in.
 */
export class FindingMemory {
  private readonly identities: Map<string, Identity>;
  private latest?: { inputs: unknown[]; followed: FindingTable };

  constructor(saved: Record<string, Identity>) {
    this.identities = new Map(Object.entries(saved));
  }

  /** The same object for as long as the table and the outcome are the same. */
  follow(table: FindingTable, traffic: Traffic, work: Casework, isComplete: boolean): FindingTable {
    const inputs = [table, work, this.identities.size, isComplete];
    if (this.latest && sameInputs(this.latest.inputs, inputs)) return this.latest.followed;
    const followed = this.rename(table, traffic, work);
    this.learn(followed, isComplete);
    this.latest = { inputs, followed };
    return followed;
  }

  private rename(table: FindingTable, traffic: Traffic, work: Casework): FindingTable {
    const [named, places] = [namedIn(work), placesOf(table)];
    const known = [...this.identities].filter(([key]) => !places.has(key));
    const titled = [...named]
      .filter(([key]) => !places.has(key) && !this.identities.has(key))
      .map(([key, title]) => ({ key, title }));

    const claims = new Map<number, { key: string; closeness: number }[]>();
    for (const match of matchAll(table, traffic, canonical(known), canonical(titled))) {
      const own = { key: table.set.findings[match.place].key, closeness: Infinity };
      claims.set(match.place, [...(claims.get(match.place) ?? [own]), match]);
    }
    // A note comes before a mere mention, and that before a key that the window has only shown.
    const weight = (key: string): number => (named.get(key) ? 2 : named.has(key) ? 1 : 0);
    const keys = [...claims.values()].map((all) => [
      all[0].key,
      all
        .toSorted((a, b) => weight(b.key) - weight(a.key) || b.closeness - a.closeness)
        .map(({ key }) => key),
    ]);
    return withKeys(table, canonical(Object.fromEntries(keys) as Record<string, string[]>));
  }

  /** Remembers findings as they were first shown. A version 1 note gets its identity here, once all detectors have ended. */
  private learn(followed: FindingTable, isComplete: boolean): void {
    for (const { key, formerKeys = [], kind, subject, behaviours } of followed.set.findings) {
      const keys = isComplete || formerKeys.length === 0 ? [key, ...formerKeys] : [];
      for (const each of keys)
        if (!this.identities.has(each)) this.identities.set(each, { kind, subject, behaviours });
    }
  }

  /** Takes in those of another copy of the case. */
  add(identities: Record<string, Identity>): void {
    for (const [key, identity] of Object.entries(identities))
      if (!this.identities.has(key)) this.identities.set(key, identity);
  }

  /** Those that must be saved with this work. */
  neededBy(work: Casework): Record<string, Identity> {
    const named = namedIn(work);
    return Object.fromEntries([...this.identities].filter(([key]) => named.has(key)));
  }
}
