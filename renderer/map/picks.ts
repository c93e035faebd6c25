import { useMemo } from 'react';
import type { MapSide, Region, RegionKind } from '@shared/api/map';
import { plural } from '@shared/base/units';
import { ALL_IPV4, networkOfBlock } from '@shared/charts/ip-space';
import { allOf, oneOf } from '@shared/filter/write';
import {
  formatBlock,
  isIpv4,
  networkCovers,
  networks,
  parseNetwork,
  type Network,
} from '@shared/network/addresses';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { addClause, removeClauses, useSelection, type Clause } from '../stores/selection';
import { attempt } from '../stores/toasts';
import type { Pane } from './choices';

/** The directions in which a flow's source, and its destination, are outside. */
const OUTSIDE_IN = { src: 'inbound or external', dst: 'outbound or external' };

export const homeNetworks = (): Network[] => networks(...(useCase.getState().status?.homeNetworks ?? []));

/** IPv4 is held within IPv6, so a wide IPv6 block would take it in. */
const swallowsIpv4 = (block: Network): boolean =>
  !isIpv4(block.words) && networkCovers(block, networkOfBlock(ALL_IPV4));

/** The parts of a block that are at home. A report's pseudonyms would miss a block that reaches beyond them. */
function homeParts(block: Network): Network[] {
  const homes = homeNetworks().filter(({ words }) => isIpv4(words) === isIpv4(block.words));
  return homes.some((home) => networkCovers(home, block))
    ? [block]
    : homes.filter((home) => networkCovers(block, home));
}

/** Matches just the flows that a side shows in the blocks, though an outside block may hold a home network. */
function filterOf({ realm, end }: MapSide, blocks: Network[]): string {
  const within = (field: string): string => oneOf(field, blocks.map(formatBlock));
  // With one end chosen, the direction's chip settles the realm.
  if (end !== 'host' || realm === 'home' || blocks.flatMap(homeParts).length === 0) return within(end);
  return (['src', 'dst'] as const).map((at) => allOf(within(at), OUTSIDE_IN[at])).join(' or ');
}

export function usePick({ origin }: Pane): Clause | undefined {
  return useSelection(({ clauses }) => clauses.find((clause) => clause.origin === origin));
}

export function clearPick({ origin }: Pane): void {
  removeClauses((clause) => clause.origin === origin);
}

export const pickLabel = ({ title }: Pane, what: string): string => `${title}: ${what}`;

/** Picking the same again takes it back. */
function togglePick(pane: Pane, text: string, what: string): void {
  const isPicked = useSelection.getState().clauses.some((clause) => clause.text === text);
  if (isPicked) removeClauses((clause) => clause.text === text);
  else addClause({ origin: pane.origin, text, label: pickLabel(pane, what) });
}

export async function pickRegion(pane: Pane, kind: RegionKind, { key, name }: Region): Promise<void> {
  const filter = await attempt(api.regionFilter(kind, key, pane.side.end));
  if (filter) togglePick(pane, filter, name);
}

export function pickBlocks(pane: Pane, chosen: Network[]): void {
  const blocks = pane.side.realm === 'home' ? chosen.flatMap(homeParts) : chosen;
  if (blocks.length === 0) return;
  const filter = allOf(filterOf(pane.side, blocks), blocks.some(swallowsIpv4) && 'ipv6');
  togglePick(pane, filter, blocks.length > 1 ? plural(blocks.length, 'block') : formatBlock(blocks[0]));
}

/** The chip is the only record of a selection, so back and forward move it too. */
export function usePickedBlocks(pane: Pane): Network[] {
  const text = usePick(pane)?.text;
  return useMemo(
    () => [...new Set(text?.split(/[\s{},()]+/))].flatMap((word) => parseNetwork(word) ?? []),
    [text],
  );
}
