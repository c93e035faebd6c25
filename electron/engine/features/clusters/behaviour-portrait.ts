import { formatCount, plural } from '@shared/base/units';
import type { Rows } from '../../base/columns/rows';
import { address, partyOf, serviceWords } from '../../detect/kit/words';
import { SERVICE_COUNT } from '../../network/ports';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { DIRECTION } from '../../traffic/behaviours/totals';
import { SIDE } from '../../traffic/sides';
import { conductWords, targetOf, targetText } from './behaviour-cells';

const ROLE_WORDS: Partial<Record<number, string>> = {
  [ROLE.housekeeping]: 'housekeeping',
  [ROLE.chatter]: 'neighbours’ chatter',
  [ROLE.reply]: 'stray answers',
  [ROLE.peer]: 'file sharing',
  [ROLE.relay]: 'relayed for clients',
};

/** What all of a cluster's flows have in common. A text is empty where they differ. */
export interface Portrait {
  flows: number;
  client: string;
  party: string;
  service: string;
  isOutbound: boolean;
  label: string;
  description: string;
  island: string;
  place: number[];
}

/** Makes a function that names some flows by party and service. It takes one pass over them. */
export function behaviourPainter(scene: Scene, conducts: Uint8Array): (flows: Rows) => Portrait {
  const { census, behaviours, sides, parties } = scene;
  const [seen, seenClient, seenTarget, seenService] = [
    behaviours.count,
    sides.length,
    sides.length + parties.names.count,
    SERVICE_COUNT,
  ].map((size) => new Int32Array(size));
  let turn = 0;
  const isNew = (marks: Int32Array, code: number): number =>
    marks[code] === turn ? 0 : ((marks[code] = turn), 1);

  return (flows) => {
    turn++;
    const first = behaviours.of[flows[0]];
    let [count, clients, outsiders, targets, services, served, calls, sent, received] = [
      0, 0, 0, 0, 0, 0, 0, 0, 0,
    ];
    let [oneName, oneRole, oneConduct] = [true, true, true];
    for (let at = 0; at < flows.length; at++) {
      const behaviour = behaviours.of[flows[at]];
      if (!isNew(seen, behaviour)) continue;
      count++;
      const client = isNew(seenClient, census.src[behaviour]);
      clients += client;
      if (sides[census.src[behaviour]] === SIDE.outside) outsiders += client;
      targets += isNew(seenTarget, targetOf(scene, behaviour));
      services += isNew(seenService, census.service[behaviour]);
      served += Math.sign(census.served[behaviour]);
      calls += census.attempts[behaviour];
      sent += census.srcBytes[behaviour] || 0;
      received += census.dstBytes[behaviour] || 0;
      oneName &&= census.party[behaviour] === census.party[first];
      oneRole &&= census.role[behaviour] === census.role[first];
      oneConduct &&= conducts[behaviour] === conducts[first];
    }
    const client = clients === 1 ? address(scene, census.src[first]) : '';
    const party = targets > 1 ? '' : oneName ? partyOf(scene, first) : targetText(scene, first);
    const service = services === 1 ? serviceWords(census.service[first]).replace(' port', '') : '';
    const from = client || plural(clients, outsiders === clients ? 'outside host' : 'host');
    const to = party || `${formatCount(targets)} parties`;
    const on = service || plural(services, 'port');
    const parts = [
      plural(flows.length, 'flow'),
      `${from} to ${to}`,
      on,
      served === 0 && census.direction[first] !== DIRECTION.group && 'never served',
      oneConduct && conductWords(conducts[first]),
      oneRole && ROLE_WORDS[census.role[first]],
    ];
    const sizes = [calls / count, sent / calls, received / calls].map((value) => Math.log10(1 + value));
    return {
      flows: flows.length,
      client,
      party,
      service,
      isOutbound: census.direction[first] === DIRECTION.outbound,
      label: `${client && !party ? `${client} to ${to}` : to}, ${on}`,
      description: parts.filter(Boolean).join(', '),
      island: service || 'Several ports',
      place: [census.direction[first], (2 * served) / count, Math.log10(clients), ...sizes],
    };
  };
}
