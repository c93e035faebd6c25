import { networks } from '@shared/network/addresses';
import type { Groups } from '../../base/columns/groups';
import type { Dataset } from '../../mining/dataset';
import { markNetworks } from '../address-book';
import { extractFeatures } from '../features';
import { inferHomeNetworks } from '../home-networks';
import { sidesOf, type Sides } from '../sides';
import type { Traffic } from '../traffic';
import { takeCensus, type Census } from './census';
import { groupConversations } from './conversations';

/** What every detector looks at. */
export interface Scene {
  traffic: Traffic;
  homeNetworks: string[];
  sides: Sides;
  /** Per address code, 1 if it lies in a home network. */
  inside: Uint8Array;
  conversations: Groups;
  /** Attempts, failures, volumes and roles of the conversations. */
  census: Census;
  /** MINDS' features of each flow, or the columns of a table without addresses. */
  features: Dataset;
}

/** With no home networks given, they are inferred. */
export function buildScene(traffic: Traffic, home: string[] = []): Scene {
  const homeNetworks = home.length > 0 ? home : inferHomeNetworks(traffic);
  const inside = markNetworks(traffic.addresses, networks(...homeNetworks));
  const conversations = groupConversations(traffic.flows);
  return {
    traffic,
    homeNetworks,
    sides: sidesOf(traffic, homeNetworks),
    inside,
    conversations,
    census: takeCensus(traffic, inside, conversations),
    features: extractFeatures(traffic, inside),
  };
}
