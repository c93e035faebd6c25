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

/** The part of a scene that follows from the flows alone, without their events. */
export interface Outline extends Pick<Grouped, 'traffic' | 'sides' | 'conversations'> {
  homeNetworks: string[];
  /** Per address code, 1 if its side is inside. */
  inside: Uint8Array;
  /** MINDS' features of each flow, or the columns of a table without addresses. */
  features: Dataset;
}

/** What every detector looks at. */
export interface Scene extends Outline, Grouped {
  census: Census;
  profiles: Profiles;
}

/** With no home networks given, they are inferred. */
export function outlineScene(traffic: Traffic, home: string[]): Outline {
  const homeNetworks = home.length > 0 ? home : inferHomeNetworks(traffic);
  const sides = sidesOf(traffic, homeNetworks);
  const inside = sharedColumn(Uint8Array, sides.length);
  for (let code = 0; code < sides.length; code++) inside[code] = Number(sides[code] === SIDE.inside);
  const conversations = groupConversations(traffic.flows);
  return { traffic, sides, conversations, homeNetworks, inside, features: extractFeatures(traffic, inside) };
}

export function completeScene(outline: Outline): Scene {
  const { traffic, sides, conversations } = outline;
  const parties = findParties(traffic, sides);
  const grouped = { ...outline, parties, behaviours: groupBehaviours(traffic.flows, conversations, parties) };
  const counted = { ...grouped, census: takeCensus(grouped) };
  return { ...counted, profiles: profileBehaviours(counted) };
}

export function buildScene(traffic: Traffic, home: string[] = []): Scene {
  return completeScene(outlineScene(traffic, home));
}
