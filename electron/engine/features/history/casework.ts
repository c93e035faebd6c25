/** What passes between a network and its cases: host names, suppressions and verdicts. */
import {
  annotationOf,
  saysAnything,
  type Annotation,
  type Casework,
  type Suppression,
} from '@shared/case/casework';
import type { NetworkSettings, Signature } from '@shared/case/network';
import { isSameRule } from '@shared/case/suppressions';
import { quote } from '@shared/filter/write';
import { keysIn } from '@shared/findings/identity';
import { selectRows } from '../../base/columns/rows';
import { findAddress } from '../../traffic/address-book';
import { flowsOfListed } from '../findings/flows-of-findings';
import type { Assessed } from '../kit/analysis';
import { signatureOf } from './summary/alarms';
import { verdictAmong } from './summary/signatures';
import { withVerdict } from './verdicts';

export function signatureAt(
  { scene, findings }: Assessed,
  key: string,
): (Signature & { title: string }) | undefined {
  const { set, findingOfFlow } = findings;
  const place = set.findings.findIndex((finding) => finding.key === key && !finding.isOwn);
  if (place < 0) return undefined;
  const flows = selectRows(findingOfFlow.length, (flow) => findingOfFlow[flow] === place);
  return { ...signatureOf(scene, set.findings[place], flows), title: set.findings[place].title };
}

/** One that names a finding means nothing in another case. */
const travels = ({ value }: Suppression): boolean => keysIn(value).length === 0;

const lacking = (rules: Suppression[], among: Suppression[]): Suppression[] =>
  rules.filter((rule) => !among.some((other) => isSameRule(rule, other)));

/**
 * What the network knows and the case does not. Undefined if there is nothing.
 * The case's own words stay, but for verdicts that the analyst has changed since the `earlier` ones.
 */
export function fromNetwork(
  analysis: Assessed,
  settings: NetworkSettings,
  earlier = settings.verdicts,
): Partial<Casework> | undefined {
  const { work, scene, listed } = analysis;
  const added: Annotation[] = [];
  for (const [key, name] of Object.entries(settings.hostNames)) {
    const own = annotationOf(work, 'host', key);
    if (!own?.name && findAddress(scene.traffic.addresses, key))
      added.push({
        kind: 'host',
        key,
        title: key,
        filter: `host = ${key}`,
        tags: [],
        note: '',
        ...own,
        name,
      });
  }
  const flows = settings.verdicts.length + earlier.length > 0 ? flowsOfListed(analysis) : [];
  flows.forEach((rows, place) => {
    const { finding } = listed[place];
    const { key, title } = finding;
    const signature = signatureOf(scene, finding, rows);
    const [before, judged] = [earlier, settings.verdicts].map((verdicts) =>
      verdictAmong(verdicts, signature),
    );
    const own = annotationOf(work, 'finding', key);
    if (judged?.verdict !== own?.verdict && (!own?.verdict || judged?.verdict !== before?.verdict))
      added.push({
        kind: 'finding',
        key,
        title,
        filter: `finding = ${quote(key)}`,
        tags: [],
        note: judged?.note ?? '',
        ...own,
        verdict: judged?.verdict,
      });
  });
  const suppressions = lacking(settings.suppressions, work.suppressions);
  if (added.length + suppressions.length === 0) return undefined;
  const kept = work.annotations.filter(({ kind, key }) => !annotationOf({ annotations: added }, kind, key));
  return {
    annotations: [...kept, ...added.filter(saysAnything)],
    ...(suppressions.length > 0 && { suppressions: [...work.suppressions, ...suppressions] }),
  };
}

/** How the network's settings follow what was changed in a case since `earlier`. Undefined if they need not. */
export function toNetwork(
  analysis: Assessed,
  earlier: Casework,
): ((settings: NetworkSettings) => NetworkSettings) | undefined {
  const { work } = analysis;
  const touched = [...work.annotations, ...earlier.annotations].flatMap(({ kind, key }) => {
    const [before, after] = [annotationOf(earlier, kind, key), annotationOf(work, kind, key)];
    const differs =
      kind === 'host'
        ? before?.name !== after?.name
        : kind === 'finding' && before?.verdict !== after?.verdict;
    return differs ? { kind, key, after } : [];
  });
  const [added, removed] = [
    lacking(work.suppressions, earlier.suppressions),
    lacking(earlier.suppressions, work.suppressions),
  ];
  if (touched.length + added.length + removed.length === 0) return undefined;

  return (settings) => {
    const hostNames = new Map(Object.entries(settings.hostNames));
    for (const { kind, key, after } of touched) {
      const finding = kind === 'finding' && signatureAt(analysis, key);
      if (finding) settings = withVerdict(settings, finding, after?.verdict, after?.note);
      else if (kind === 'host' && after?.name) hostNames.set(key, after.name);
      else hostNames.delete(key);
    }
    const suppressions = [
      ...lacking(settings.suppressions, [...removed, ...added]),
      ...added.filter(travels),
    ];
    return { ...settings, hostNames: Object.fromEntries(hostNames), suppressions };
  };
}
