import { stepsOf } from '@shared/findings/stories';
import { techniquesOf } from '@shared/findings/techniques';
import type { Assessed } from '../../kit/analysis';
import type { ReportIncident, ReportStep } from '../report';
import { leadUpFinder } from './lead-up';
import { isAttack, type Matter } from './matters';
import type { Teller } from './teller';

/** Of the findings that nobody has judged or put into an incident. */
const MOST_UNJUDGED_STEPS = 20;

const earliestFirst = (a: Matter, b: Matter): number => (a.span?.start ?? 0) - (b.span?.start ?? 0);

/** The analyst's incidents in their order, then Oddflow's stories, then whatever else is serious. Each matter is told once. */
export function gatherIncidents(
  { work, findings, listed, scene }: Assessed,
  matters: Matter[],
  teller: Teller,
): ReportIncident[] {
  const untold = new Set(matters.filter(({ isSerious }) => isSerious));
  const byKey = new Map(
    matters.flatMap((matter) =>
      [matter.finding?.key, ...(matter.finding?.formerKeys ?? [])].map((key) => [key, matter]),
    ),
  );
  const take = (keys: string[]): Matter[] =>
    keys.flatMap((key) => byKey.get(key) ?? []).filter((matter) => untold.delete(matter));
  const leadUpTo = leadUpFinder(scene, matters);
  const stepOf = (matter: Matter): ReportStep => ({
    title: teller.title(matter),
    particulars: matter.isBroad ? [] : teller.particulars(matter.flows),
    before: teller.particulars(leadUpTo(matter)),
    rank: matter.rank ?? null,
    span: matter.span,
    severity: matter.severity,
    verdict: matter.annotation?.verdict ?? null,
    note: matter.annotation?.note ?? '',
    techniques: matter.finding ? techniquesOf(matter.finding) : [],
  });

  const own = work.incidents.map(({ title, findings: keys }) => ({ title, told: take(keys), left: 0 }));
  const stories = findings.set.stories.map((story) => {
    const standing = listed.filter((_, place) => matters[place].isSerious);
    const keys = stepsOf(story, standing).map(({ finding }) => finding.key);
    // Its title speaks of all its steps, so it goes if the analyst has put one elsewhere.
    const isWhole = keys.every((key) => untold.has(byKey.get(key) as Matter));
    return { title: story.title, told: isWhole ? take(keys) : [], left: 0 };
  });
  const unjudged = [...untold].filter((matter) => !isAttack(matter));
  const rest = [...[...untold].filter(isAttack), ...unjudged.slice(0, MOST_UNJUDGED_STEPS)].sort(
    earliestFirst,
  );
  const named = [...own, ...stories].filter(({ told }) => told.length > 0);
  const others = {
    title: named.length > 0 ? 'Apart from that' : '',
    told: rest,
    left: untold.size - rest.length,
  };
  return [...named, ...(rest.length > 0 ? [others] : [])].map(({ title, told, left }) => ({
    title,
    steps: told.map(stepOf),
    left,
  }));
}
