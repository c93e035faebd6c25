import { UserError } from '@shared/base/errors';
import { formatBytes, plural } from '@shared/base/units';
import type { Casework, OwnFinding } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import { sum, tallyValues, type Rows } from '../../base/columns/rows';
import { canonical, derived } from '../../base/derived';
import { finishFindings } from '../../detect/findings/finish';
import { address, over } from '../../detect/kit/words';
import type { Scene } from '../../traffic/behaviours/scene';
import { textAt } from '../../traffic/text-dictionary';
import type { Analysis, CaseFindings, OwnFlows, Picked } from '../kit/analysis';

const NO_ROWS: Rows = new Uint32Array();

export async function pick({ store, traffic }: Analysis, filter: string): Promise<Picked> {
  const flows = await store.select(filter);
  const looksFurther = flows.length === 0 && traffic.events.link.count > 0;
  return { flows, messages: looksFurther ? await store.events('link').select(filter) : NO_ROWS };
}

/** A filter that no longer works matches nothing. */
export async function selectOwnFlows(analysis: Analysis): Promise<OwnFlows | undefined> {
  const { traffic, work } = analysis;
  if (work.ownFindings.length === 0) return undefined;
  const byFilter = new Map<string, Picked>();
  for (const { filter } of work.ownFindings) {
    try {
      byFilter.set(filter, await pick(analysis, filter));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      byFilter.set(filter, { flows: NO_ROWS, messages: NO_ROWS });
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

function ofMessages(
  { traffic: { events } }: Scene,
  messages: Rows,
): Pick<Finding, 'why' | 'subject' | 'span'> {
  const { time, address: claimed } = events.link;
  const { distinct, commonest } = tallyValues(messages, claimed, 1);
  return {
    why: `The analyst picked ${plural(messages.length, 'message')} about addresses, outside any flow.`,
    subject: distinct === 1 ? textAt(events.texts, commonest[0]) : '',
    span: { start: time[messages[0]], end: time[messages[messages.length - 1]] },
  };
}

const countedFinding = derived(({ flows, messages }: Picked, scene: Scene): Finding => {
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
      ...(messages.length > 0 && ofMessages(scene, messages)),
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
      const picked = measured?.traffic === scene.traffic ? measured.byFilter.get(given.filter) : undefined;
      if (!picked) continue;
      ownFlows.set(findings.length, picked.flows);
      findings.push({ ...countedFinding(picked, scene), ...given, key: id, isOwn: true, isHeld: true });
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
