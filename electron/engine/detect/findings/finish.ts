import { sharedColumn } from '@shared/base/memory';
import type { Finding, FindingSet } from '@shared/findings/finding';
import {
  AUTOMATIC,
  combineBits,
  CONVINCING_BITS,
  NOTABLE_BITS,
  NOTHING_SUPPRESSED,
  rankFindings,
  SERIOUS_BITS,
} from '@shared/findings/ranking';
import { sum, tallyValues, topRow, type Rows } from '../../base/columns/rows';
import { NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import { addressCodes } from '../../traffic/events/readers';
import { identitiesOf } from '../../traffic/identities/identities';
import type { FlowId } from '../../traffic/ids';
import { textAt } from '../../traffic/text-dictionary';
import { address, lifetime } from '../kit/words';
import type { Draft } from './draft';
import { identify } from './identity';

const ACTIVITY_SLICES = 48;
const FEW = 5;
const LONGEST_NAME = 40;
/** Of a host: not a block, and not with a port or a remark after it. */
const WRITTEN_ADDRESS = /(?<=^| )[\da-f]*[.:][\da-f.:]*[\da-f](?=$|,| [^(])/g;

function activityOf({ traffic }: Scene, flows: Rows): number[] {
  const activity = new Array<number>(ACTIVITY_SLICES).fill(0);
  if (!traffic.span) return activity;
  const { start, end } = traffic.span;
  const perSecond = ACTIVITY_SLICES / (end - start || 1);
  for (const flow of flows) {
    activity[Math.min(ACTIVITY_SLICES - 1, Math.floor((traffic.flows.start[flow] - start) * perSecond))]++;
  }
  return activity;
}

function peersOf(scene: Scene, { flows, subject: host }: Draft): Pick<Finding, 'peers' | 'peerCount'> {
  const { src, dst } = scene.traffic.flows;
  const sources = tallyValues(flows, src, FEW).commonest;
  const subject = sources.find((code) => address(scene, code) === host);
  const { distinct, commonest } = tallyValues(
    flows,
    (flow) =>
      src[flow] === subject || (subject !== undefined && dst[flow] !== subject) ? dst[flow] : src[flow],
    FEW,
  );
  if (commonest[0] === NO_ADDRESS) return { peers: [], peerCount: 0 };
  return { peers: commonest.map((code) => address(scene, code)), peerCount: distinct };
}

/** A finding gets the severity that its behaviour deserves only if the evidence at automatic thresholds convinces. */
export function settleSeverities(set: FindingSet): void {
  const bitsOf = new Map(
    rankFindings(set, AUTOMATIC, NOTHING_SUPPRESSED).map(({ finding, bits }) => [finding, bits]),
  );
  for (const finding of set.findings) {
    const bits = bitsOf.get(finding) ?? 0;
    if (finding.severity === 'high' && bits >= SERIOUS_BITS)
      finding.severity = bits >= CONVINCING_BITS ? 'high' : 'medium';
    else if (bits < NOTABLE_BITS) finding.severity = 'low';
  }
}

/** Puts the name of each inside host beside its address. */
function withNames({ traffic, inside }: Scene, title: string): string {
  return title.replace(WRITTEN_ADDRESS, (written) => {
    const host = addressCodes(traffic)(written);
    const name = inside[host] ? identitiesOf(traffic).nameOf(host) : '';
    return name && name.length <= LONGEST_NAME && !title.includes(name) ? `${written} (${name})` : written;
  });
}

function findingOf(scene: Scene, draft: Draft): Omit<Finding, 'key' | 'behaviours'> {
  const { flows: table, texts, span } = scene.traffic;
  const {
    title,
    why,
    couldAlsoBe,
    checkNext,
    severity,
    comparison,
    subject,
    filter,
    stage,
    kind,
    evidence,
    flows,
  } = draft;
  const bytesOf = (flow: FlowId): number => table.srcBytes[flow] + table.dstBytes[flow];
  const named = flows.filter((flow) => table.name[flow] !== 0);
  const start = table.start[flows[0]];
  return {
    title: withNames(scene, title),
    ...{ why, couldAlsoBe, checkNext, severity, comparison, subject, filter, stage },
    ...(draft.inBaseline && { inBaseline: draft.inBaseline }),
    ...peersOf(scene, draft),
    kind,
    evidence,
    flows: flows.length,
    bytes: sum(flows, bytesOf),
    span:
      flows.length > 0
        ? { start, end: start + lifetime(scene, flows) }
        : (draft.span ?? span ?? { start: 0, end: 0 }),
    names: tallyValues(named, table.name, FEW).commonest.map((code) => textAt(texts, code)),
    activity: activityOf(scene, flows),
    exampleFlow: draft.exampleFlow ?? (flows.length > 0 ? topRow(flows, bytesOf) : -1),
  };
}

/** Counts what each draft holds, and orders the findings by all their evidence. */
export function finishFindings(
  scene: Scene,
  drafts: Draft[],
): { findings: Finding[]; findingOfFlow: Int32Array } {
  const findingOfFlow = sharedColumn(Int32Array, scene.traffic.flows.count).fill(-1);
  const identities = identify(scene.traffic, drafts);
  const findings = drafts
    .map((draft, at) => ({ draft, identity: identities[at], bits: combineBits(draft.evidence) }))
    .sort((a, b) => b.bits - a.bits)
    .map(({ draft, identity }, place) => {
      for (const flow of draft.flows) findingOfFlow[flow] = place;
      return { ...findingOf(scene, draft), ...identity };
    });
  return { findings, findingOfFlow };
}
