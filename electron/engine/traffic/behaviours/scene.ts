import { sharedColumn } from '@shared/base/memory';
import type { Dataset } from '../../mining/dataset';
import { extractFeatures } from '../features';
import { inferHomeNetworks } from '../home-networks';
import { SIDE, sidesOf } from '../sides';
import type { Traffic } from '../traffic';
import { groupBehaviours } from './behaviours';
import { takeCensus, type Census, type Grouped } from './census';
import { groupConversations } from './conversations';
import { findParties } from './parties';
import { profileBehaviours, type Profiles } from './profiles';

/** What every detector looks at. */
export interface Scene extends Grouped {
  homeNetworks: string[];
  /** Per address code, 1 if its side is inside. */
  inside: Uint8Array;
  census: Census;
  profiles: Profiles;
  /** MINDS' features of each flow, or the columns of a table without addresses. */
  features: Dataset;
}

/** With no home networks given, they are inferred. */
export function buildScene(traffic: Traffic, home: string[] = []): Scene {
  const homeNetworks = home.length > 0 ? home : inferHomeNetworks(traffic);
  const sides = sidesOf(traffic, homeNetworks);
  const inside = sharedColumn(Uint8Array, sides.length);
  for (let code = 0; code < sides.length; code++) inside[code] = Number(sides[code] === SIDE.inside);
  const parties = findParties(traffic, sides);
  const conversations = groupConversations(traffic.flows);
  const behaviours = groupBehaviours(traffic.flows, conversations, parties);
  const grouped = { traffic, sides, parties, conversations, behaviours };
  const census = takeCensus(grouped);
  return {
    ...grouped,
    homeNetworks,
    inside,
    census,
    profiles: profileBehaviours({ ...grouped, census }),
    features: extractFeatures(traffic, inside),
  };
}
