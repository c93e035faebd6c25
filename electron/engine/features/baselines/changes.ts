import { formatBytes, plural } from '@shared/base/units';
import { NOVELTY_KINDS, type NoveltyKind } from '@shared/case/baselines';
import { annotationOf } from '@shared/case/casework';
import { CHANGE_KINDS, type Change, type Judgement } from '@shared/case/network';
import { hasRun } from '../../detect/kit/detector';
import type { Assessed } from '../kit/analysis';

const MOST_PER_KIND = 50;

const WORDS: Record<NoveltyKind, [about: Change['about'], noun: string]> = {
  hosts: ['host', 'inside host'],
  services: ['service', 'service'],
  peers: ['party', 'outside peer'],
  visitors: ['visitor', 'visitor'],
  domains: ['party', 'domain'],
  ports: ['service', 'port used outside'],
};

export interface BaselineChanges extends Pick<Judgement, 'changes' | 'changeCounts'> {
  /** The findings that would be listed if the baseline did not hold them too. */
  explained: number;
}

/** What differs from the baseline, best first. Undefined without one. */
export function baselineChanges({
  baselinePaths,
  outcomes,
  findings,
  listed,
  work,
}: Assessed): BaselineChanges | undefined {
  if (baselinePaths.length === 0) return undefined;
  const running = listed
    .filter(({ finding }) => finding.inBaseline === 'running')
    .filter(({ finding }) => annotationOf(work, 'finding', finding.key)?.verdict !== 'benign')
    .map(({ finding: { title, filter, severity }, bits }): Change => ({
      ...{ kind: 'running', about: 'finding', bits, filter, severity },
      title: `Still running since the baseline: ${title}`,
    }));
  const changeCounts = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Judgement['changeCounts'];
  changeCounts.running = running.length;
  const others: Change[] = [];
  const detail = hasRun(outcomes.novelty) ? outcomes.novelty.detail : undefined;
  for (const kind of detail ? NOVELTY_KINDS : []) {
    const { present, fresh, items } = (detail as NonNullable<typeof detail>).lists[kind];
    const [about, noun] = WORDS[kind];
    changeCounts.new += fresh;
    for (const { label, name, filter, flows, bytes } of items.slice(0, MOST_PER_KIND)) {
      const title = `${label}${name && ` (${name})`} is a new ${noun}: ${plural(flows, 'flow')}, ${formatBytes(bytes)}`;
      others.push({
        kind: 'new',
        about,
        title,
        filter,
        bits: Math.log2((present + 1) / fresh) + Math.log2(1 + bytes) / 2,
      });
    }
  }
  changeCounts.gone = detail?.gone.count ?? 0;
  for (const { kind, label } of detail?.gone.items.slice(0, MOST_PER_KIND) ?? []) {
    const title = `${label} is gone: the baseline has this ${WORDS[kind][1]}, and this traffic does not`;
    others.push({ kind: 'gone', about: WORDS[kind][0], title, filter: '', bits: 0 });
  }
  const isListed = new Set(listed.map(({ finding }) => finding));
  return {
    changes: [...running, ...others.sort((a, b) => b.bits - a.bits)],
    changeCounts,
    explained: findings.set.findings.filter(
      (finding) => finding.inBaseline === 'explained' && !isListed.has(finding),
    ).length,
  };
}
