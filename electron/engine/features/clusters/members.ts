import type { ClusterMembers, Member } from '@shared/api/clusters';
import { heaviest, mapTop } from '../../base/columns/heaviest';
import type { Rows } from '../../base/columns/rows';
import { address, endsOf, partyOf, serviceWords } from '../../detect/kit/words';
import { identitiesOf } from '../../traffic/identities/identities';
import { findingAt, type Analysis } from '../kit/analysis';

const MOST_ROWS = 500;

/** Counts flows by a code, and lists the codes: those with the gravest findings first, then the busiest. */
class Tally {
  readonly flows: Uint32Array;
  /** Per code, one more than its flow in the gravest finding. */
  private readonly gravest: Uint32Array;

  constructor(
    codes: number,
    private readonly analysis: Analysis,
  ) {
    [this.flows, this.gravest] = [new Uint32Array(codes), new Uint32Array(codes)];
  }

  add(code: number, flow: number): void {
    this.flows[code]++;
    const rank = this.analysis.ranks[flow];
    if (rank > 0 && rank < this.rankOf(code)) this.gravest[code] = flow + 1;
  }

  private rankOf(code: number): number {
    return this.gravest[code] === 0 ? Infinity : this.analysis.ranks[this.gravest[code] - 1];
  }

  list<Row>(describe: (code: number) => Row): { total: number; rows: (Row & Member)[] } {
    const weightOf = (code: number): number => 2 ** 48 / this.rankOf(code) + this.flows[code];
    return mapTop(heaviest(this.flows.length, weightOf, MOST_ROWS), (code) => ({
      ...describe(code),
      flows: this.flows[code],
      finding: findingAt(this.analysis, this.gravest[code] - 1),
    }));
  }
}

/** The hosts and behaviours behind some flows. The hosts are the clients, unless `isMember` picks them at either end. */
export function membersBehind(
  analysis: Analysis,
  flows: Rows,
  isMember?: (host: number) => boolean,
): ClusterMembers {
  const { scene, traffic } = analysis;
  const { src, dst } = traffic.flows;
  const [hosts, behaviours] = [scene.sides.length, scene.behaviours.count].map(
    (codes) => new Tally(codes, analysis),
  );
  for (const flow of flows) {
    behaviours.add(scene.behaviours.of[flow], flow);
    if (!isMember || isMember(src[flow])) hosts.add(src[flow], flow);
    if (dst[flow] !== src[flow] && isMember?.(dst[flow])) hosts.add(dst[flow], flow);
  }
  const identities = identitiesOf(traffic);
  return {
    hosts: hosts.list((host) => ({ address: address(scene, host), name: identities.nameOf(host) })),
    behaviours: behaviours.list((behaviour) => ({
      client: address(scene, scene.census.src[behaviour]),
      party: partyOf(scene, behaviour),
      service: serviceWords(scene.census.service[behaviour]),
      filter: endsOf(scene, Uint32Array.of(behaviour)).filter,
    })),
  };
}
