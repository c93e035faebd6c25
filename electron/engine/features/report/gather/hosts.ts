import { annotationOf } from '@shared/case/casework';
import { SEVERITIES } from '@shared/findings/finding';
import { tallyValues, type Rows } from '../../../base/columns/rows';
import { address } from '../../../detect/kit/words';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { WAY } from '../../../traffic/behaviours/parties';
import type { Scene } from '../../../traffic/behaviours/scene';
import { identitiesOf } from '../../../traffic/identities/identities';
import { SIDE } from '../../../traffic/sides';
import type { Assessed } from '../../kit/analysis';
import { insideNetworkReader } from '../redact/inside-networks';
import type { ReportHost } from '../report';
import { isAttack, type Matter } from './matters';

/** More targets than this are those of a scan, and say little one by one. */
const FEW_TARGETS = 5;
const MOST_USERS = 3;

/** Whoever began its flows, and a few that they were meant for. A proxy or resolver only passes them on. */
function hostsIn({ traffic: { flows }, parties, sides }: Scene, rows: Rows): number[] {
  const isMeant = (flow: number): boolean =>
    parties.way[flow] !== WAY.proxy && parties.way[flow] !== WAY.resolver;
  const targets = tallyValues(rows.filter(isMeant), flows.dst, FEW_TARGETS);
  return [
    ...new Set(rows.map((flow) => flows.src[flow]).filter((code) => sides[code] === SIDE.inside)),
    ...(targets.distinct <= FEW_TARGETS
      ? targets.commonest.filter((code) => sides[code] === SIDE.inside)
      : []),
  ];
}

/** The inside hosts that serious matters are about, and then the others in them. */
export function gatherHosts({ scene, work }: Assessed, matters: Matter[]): ReportHost[] {
  const involved = new Map<string, { code: number; own: Set<Matter> }>();
  const involve = (code: number, matter: Matter, text = address(scene, code)): void => {
    involved.set(text, { code, own: (involved.get(text)?.own ?? new Set<Matter>()).add(matter) });
  };
  const serious = matters.filter(({ isSerious }) => isSerious).sort((a, b) => +isAttack(b) - +isAttack(a));
  const isInside = insideNetworkReader(scene.homeNetworks);
  for (const matter of serious) {
    const { subject, finding } = matter;
    if (scene.sides[subject] === SIDE.inside) involve(subject, matter);
    // A host that only speaks ARP is in no flow, and so has no code.
    else if (subject === NO_ADDRESS && finding && isInside(finding.subject))
      involve(subject, matter, finding.subject);
  }
  for (const matter of serious.filter(({ isBroad }) => !isBroad))
    for (const code of hostsIn(scene, matter.flows)) involve(code, matter);

  return [...involved].map(([text, { code, own: all }]) => {
    const own = [...all];
    const identities = identitiesOf(scene.traffic);
    const [hardware, accounts] = [identities.known(code, 'hardware'), identities.known(code, 'accounts')];
    const given = annotationOf(work, 'host', text)?.name;
    return {
      address: text,
      names: [...new Set([given ?? '', identities.nameOf(code)])].filter(Boolean),
      mac: hardware.at(0)?.value ?? '',
      users: [...new Set(accounts.map(({ value }) => value))].slice(0, MOST_USERS),
      severity: SEVERITIES.find((level) => own.some(({ severity }) => severity === level)) ?? 'low',
      verdict: own.some(isAttack) ? 'attack' : null,
      findings: own.flatMap(({ rank }) => rank ?? []).sort((a, b) => a - b),
    };
  });
}
