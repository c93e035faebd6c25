import { sumOf } from '@shared/base/statistics';
import { formatCount } from '@shared/base/units';
import { zeek } from './formats/zeek';
import { sameHeader } from './planning/plan-table';
import type { Plan } from './rows/plan';

const FILES_NAMED = 3;
export const NO_USE_FOR = 'Oddflow has no use for such logs';

/** The tables that are left out of a case, and why. */
export type Aside = Map<Plan, string>;

const isUseless = ({ log, sequel = [] }: Plan): boolean => log === '' && sequel.every(isUseless);

/** Finds the tables that cannot join the others, as in a folder of Zeek's logs. */
export function setAside(all: Plan[]): Aside {
  const hasZeek = all.some(({ format }) => format === zeek.name);
  const hasAddresses = all.some((plan) => !plan.features && !isUseless(plan));
  const plain = all.filter(({ features }) => features);
  const alike = (plan: Plan): Plan[] =>
    plain.filter(({ dialect }) => sameHeader(dialect.names, plan.dialect.names));
  const weight = (plan: Plan): number =>
    sumOf(alike(plan), ({ size, file }) => (file.inFolder ? size : Infinity));
  const candidates = hasAddresses ? [] : plain.toSorted((one, other) => other.size - one.size).slice(0, 20);
  const [main] = candidates.sort((one, other) => weight(other) - weight(one) || 0);

  const reasonAgainst = (plan: Plan): string => {
    const { format, dialect, features, file, copyOf } = plan;
    // Zeek's JSON logs about itself have nothing but their time to be known by.
    const isAboutZeek =
      hasZeek && !format && dialect.separator === 'json' && (dialect.names.includes('ts') || !!features);
    if (isUseless(plan) || (isAboutZeek && (file.inFolder || features))) return NO_USE_FOR;
    if (copyOf) return 'another file has the same content';
    if (features && hasAddresses) return 'there are no addresses';
    const differs = features && file.inFolder && !sameHeader(dialect.names, main.dialect.names);
    return differs ? `the columns are not those of ${main.file.name}` : '';
  };
  return new Map(
    all.map((plan): [Plan, string] => [plan, reasonAgainst(plan)]).filter(([, reason]) => reason),
  );
}

/** One line for each reason, however many files it applies to. */
export function describeAside(aside: Aside): string[] {
  return [...new Set(aside.values())].map((reason) => {
    const names = [...aside].flatMap(([{ file }, own]) => (own === reason ? file.name : []));
    const more = names.length > FILES_NAMED ? ` and ${formatCount(names.length - FILES_NAMED)} more` : '';
    return `${names.slice(0, FILES_NAMED).join(', ')}${more}: left out, as ${reason}`;
  });
}
