import { sharedColumn } from '@shared/base/memory';
import { AUTOMATIC, combineBits, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { KEY_PREFIX } from '@shared/methods/clusters';
import { groupByCode, membersOf } from '../../base/columns/groups';
import { sum } from '../../base/columns/rows';
import { keyMaker } from '../../detect/detectors/cluster/catalogue';
import type { FindingTable } from '../../detect/findings/assemble';
import type { Scene } from '../../traffic/behaviours/scene';
import { cellsOf, MARKED_BITS } from './behaviour-cells';
import { behaviourPainter, type Portrait } from './behaviour-portrait';
import { centresFrom, type Clustering } from './clustering';

interface Part {
  identity: string;
  /** Places among the findings. */
  findings: number[];
  rank: number;
}

/**
 * Flows with evidence against them must not hide among their look-alikes, so they leave their cells. Findings of one
 * kind on one outside party and service are one part: those hosts run the same program.
 */
function partsOfFindings(
  { set, findingOfFlow }: FindingTable,
  paint: (flows: Uint32Array) => Portrait,
): Part[] {
  const members = groupByCode(findingOfFlow, set.findings.length);
  const ranks = new Map(
    listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED).map(({ index }, rank) => [index, rank]),
  );
  const [parts, shared] = [[] as Part[], new Map<string, Part>()];
  set.findings.forEach(({ kind, evidence }, place) => {
    const flows = membersOf(members, place);
    if (flows.length === 0 || combineBits(evidence) < MARKED_BITS) return;
    const { client, party, service, isOutbound } = paint(flows);
    const isShared = isOutbound && party !== '' && service !== '';
    const identity = [kind, isShared ? '' : client, party, service].join();
    const part = shared.get(identity) ?? { identity, findings: [], rank: set.findings.length };
    if (part.findings.push(place) === 1) parts.push(part);
    part.rank = Math.min(part.rank, ranks.get(place) ?? part.rank);
    if (isShared) shared.set(identity, part);
  });
  return parts;
}

/** Numbered by what deserves a look at the automatic thresholds, so that a slider changes no number. */
export function clusterBehaviours(scene: Scene, table: FindingTable): Clustering {
  const { set, findingOfFlow, flowScores } = table;
  const cells = cellsOf(scene);
  const paint = behaviourPainter(scene, cells.conduct);
  const parts = partsOfFindings(table, paint);
  const groupOfFinding = new Int32Array(set.findings.length + 1);
  parts.forEach(({ findings }, at) => findings.forEach((place) => (groupOfFinding[place + 1] = at + 1)));

  const ofFlow = sharedColumn(Int32Array, findingOfFlow.length);
  for (let flow = 0; flow < ofFlow.length; flow++)
    ofFlow[flow] =
      (groupOfFinding[findingOfFlow[flow] + 1] || 1 + parts.length + cells.of[scene.behaviours.of[flow]]) - 1;
  const groups = groupByCode(ofFlow, parts.length + cells.count);
  const keyOf = keyMaker();
  const found = Array.from({ length: groups.count }, (_, group) => group)
    .flatMap((group) => {
      const flows = membersOf(groups, group);
      if (flows.length === 0) return [];
      const { identity, rank } = parts.at(group) ?? {
        identity: cells.identityOf(group - parts.length),
        rank: set.findings.length,
      };
      const portrait = paint(flows);
      const key = KEY_PREFIX.behaviours + keyOf({ identity: [identity, portrait.client] });
      return { portrait, group, rank, key, bits: sum(flows, flowScores) / flows.length };
    })
    .sort((a, b) => a.rank - b.rank || b.bits - a.bits);

  const idOfGroup = new Int32Array(groups.count);
  found.forEach(({ group }, at) => (idOfGroup[group] = at + 1));
  for (let flow = 0; flow < ofFlow.length; flow++) ofFlow[flow] = idOfGroup[ofFlow[flow]];
  const places = found.map(({ portrait }) => portrait.place);
  return {
    clusters: found.map(({ key, bits, portrait: { flows, description, label, island } }, at) => ({
      id: at + 1,
      key,
      flows,
      description,
      label,
      island,
      bits,
    })),
    ofFlow,
    centres: () => centresFrom(places),
  };
}
