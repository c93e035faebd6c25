import { UserError } from '@shared/base/errors';
import { formatBytes, plural } from '@shared/base/units';
import type { Casework, OwnFinding } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import { sum, tallyValues, type Rows } from '../../base/columns/rows';
import { canonical, derived } from '../../base/derived';
import { finishFindings } from '../../detect/findings/finish';
import { address, over } from '../../detect/kit/words';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Analysis, CaseFindings, OwnFlows } from '../kit/analysis';

const NO_FLOWS: Rows = new Uint32Array();

/** A filter that no longer works matches nothing. */
export async function selectOwnFlows({ store, traffic, work }: Analysis): Promise<OwnFlows | undefined> {
  if (work.ownFindings.length === 0) return undefined;
  const byFilter = new Map<string, Rows>();
  for (const { filter } of work.ownFindings) {
    try {
      byFilter.set(filter, await store.select(filter));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      byFilter.set(filter, NO_FLOWS);
    }
  }
  return { traffic, byFilter };
}

/** The one host at either end, an inside one if there are two. */
function subjectOf(scene: Scene, rows: Rows): string {
  const { src, dst } = scene.traffic.flows;
  const sole = [src, dst].flatMap((end) => {
    const { distinct, commonest } = tallyValues(rows, end, 1);
    return distinct === 1 ? commonest : [];
  });
  return address(scene, sole.find((code) => scene.inside[code]) ?? sole.at(0) ?? 0);
}

const countedFinding = derived((flows: Rows, scene: Scene): Finding => {
  const { srcBytes, dstBytes } = scene.traffic.flows;
  const bytes = sum(flows, srcBytes) + sum(flows, dstBytes);
  const why =
    flows.length === 0
      ? 'Its filter matches no flow in these files.'
      : `The analyst picked ${plural(flows.length, 'flow')}${bytes > 0 ? ` of ${formatBytes(bytes)}` : ''}${over(scene, flows)}.`;
  const words = { title: '', why, couldAlsoBe: '', checkNext: [], comparison: null, filter: '' };
  const { findings } = finishFindings(scene, [
    {
      ...words,
      identity: 'own',
      kind: 'own',
      severity: 'low',
      subject: subjectOf(scene, flows),
      evidence: [],
      flows,
    },
  ]);
  return findings[0];
});

type Change = Partial<Pick<Finding, 'title' | 'severity' | 'isHeld'>>;

/** By key. Notes and tags are left out, so that typing one changes no finding. */
const changesIn = derived(({ annotations, incidents }: Casework): [string, Change][] => {
  const changes = new Map<string, Change>();
  for (const key of incidents.flatMap(({ findings }) => findings)) changes.set(key, { isHeld: true });
  for (const { kind, key, name, severity, verdict } of annotations) {
    const change = {
      ...changes.get(key),
      ...(name && { title: name }),
      ...(severity && { severity }),
      ...(verdict === 'attack' && { isHeld: true }),
    };
    if (kind === 'finding' && Object.keys(change).length > 0) changes.set(key, change);
  }
  return canonical([...changes]);
});

const overlaid = derived(
  (
    detected: CaseFindings,
    scene: Scene,
    changed: [string, Change][],
    own: OwnFinding[],
    measured?: OwnFlows,
  ): CaseFindings => {
    const changes = new Map(changed);
    const findings = detected.set.findings.map((finding): Finding => {
      const { key, formerKeys = [], title, severity } = finding;
      const [change] = [key, ...formerKeys].flatMap((each) => changes.get(each) ?? []) as (
        Change | undefined
      )[];
      return change ? { ...finding, ...change, detected: { title, severity } } : finding;
    });
    const ownFlows = new Map<number, Rows>();
    for (const { id, ...given } of own) {
      const flows = measured?.traffic === scene.traffic ? measured.byFilter.get(given.filter) : undefined;
      if (!flows) continue;
      ownFlows.set(findings.length, flows);
      findings.push({ ...countedFinding(flows, scene), ...given, key: id, isOwn: true, isHeld: true });
    }
    return { ...detected, set: { ...detected.set, findings }, detected, ownFlows };
  },
);

/** The findings with the analyst's titles and severities, and after them the analyst's own. */
export function withLastWord(
  table: CaseFindings,
  scene: Scene,
  work: Casework,
  measured?: OwnFlows,
): CaseFindings {
  const [detected, changes] = [table.detected ?? table, changesIn(work)];
  return changes.length + work.ownFindings.length === 0
    ? detected
    : overlaid(detected, scene, changes, canonical(work.ownFindings), measured);
}
