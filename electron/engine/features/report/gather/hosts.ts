import { annotationOf } from '@shared/case/casework';
import { SEVERITIES } from '@shared/findings/finding';
import { address } from '../../../detect/kit/words';
import { identitiesOf } from '../../../traffic/identities/identities';
import { SIDE } from '../../../traffic/sides';
import type { Assessed } from '../../kit/analysis';
import type { ReportHost } from '../report';
import { endsOf, isAttack, type Matter } from './matters';

const FEW_HOSTS = 5;
const MOST_USERS = 3;

/** The inside hosts that serious matters are about, and then those that they reached. */
export function gatherHosts(analysis: Assessed, matters: Matter[]): ReportHost[] {
  const { scene, work } = analysis;
  const involved = new Map<number, Matter[]>();
  const serious = matters.filter(({ isSerious }) => isSerious).sort((a, b) => +isAttack(b) - +isAttack(a));
  const involve = (code: number, matter: Matter): void => {
    const own = involved.get(code) ?? [];
    if (scene.sides[code] === SIDE.inside && !own.includes(matter)) involved.set(code, [...own, matter]);
  };
  for (const matter of serious) involve(matter.subject, matter);
  for (const matter of serious.filter(({ isBroad }) => !isBroad)) {
    const { src, dport } = scene.traffic.flows;
    // A resolver only passes on what it is asked.
    const isLookUp = matter.flows.every((flow) => dport[flow] === 53);
    for (const code of endsOf(analysis, matter, FEW_HOSTS))
      if (!isLookUp || matter.flows.some((flow) => src[flow] === code)) involve(code, matter);
  }

  return [...involved].map(([code, own]) => {
    const identities = identitiesOf(scene.traffic);
    const [hardware, accounts] = [identities.known(code, 'hardware'), identities.known(code, 'accounts')];
    const given = annotationOf(work, 'host', address(scene, code))?.name;
    return {
      address: address(scene, code),
      names: [...new Set([given ?? '', identities.nameOf(code)])].filter(Boolean),
      mac: hardware.at(0)?.value ?? '',
      users: [...new Set(accounts.map(({ value }) => value))].slice(0, MOST_USERS),
      severity: SEVERITIES.find((level) => own.some(({ severity }) => severity === level)) ?? 'low',
      verdict: own.some(isAttack) ? 'attack' : null,
      findings: own.flatMap(({ rank }) => rank ?? []).sort((a, b) => a - b),
    };
  });
}
