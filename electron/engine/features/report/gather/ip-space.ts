import { ALL_IPV4, blockAt, blockCovers, type WeightedBlock } from '@shared/charts/ip-space';
import type { BlockCount, IpSpace } from '@shared/charts/ip-space-chart';
import { isIpv4 } from '@shared/network/addresses';
import { addressWords } from '../../../traffic/address-book';
import { SIDE } from '../../../traffic/sides';
import type { Assessed } from '../../kit/analysis';
import { homeBlocks } from '../../map/home-blocks';
import type { Report } from '../report';

/** A square is cut into 2^14 cells at most: finer ones would only make the file larger. */
const CELL_BITS = 14;

/** Neither "this network" nor multicast, reserved or broadcast. */
const isUnicast = (address: number): boolean => address >= 2 ** 24 && address < 224 * 2 ** 24;

function countCells({ scene, ranks }: Assessed, atHome: 0 | 1, blocks: WeightedBlock[]): BlockCount[] {
  const { flows, addresses } = scene.traffic;
  const [all, flagged] = [new Uint32Array(addresses.count), new Uint32Array(addresses.count)];
  for (const ends of [flows.src, flows.dst]) {
    for (let flow = 0; flow < flows.count; flow++) {
      all[ends[flow]]++;
      if (ranks[flow] > 0) flagged[ends[flow]]++;
    }
  }
  const cells = new Map<number, BlockCount>();
  for (let code = 1; code < addresses.count; code++) {
    const words = addressWords(addresses, code);
    if (scene.sides[code] !== (atHome ? SIDE.inside : SIDE.outside) || all[code] === 0 || !isIpv4(words))
      continue;
    const square = blocks.find((block) => blockCovers(block, blockAt(words[3], 32))) ?? ALL_IPV4;
    const { base, prefix } = blockAt(words[3], Math.min(32, square.prefix + CELL_BITS));
    const cell = cells.get(base) ?? { base, prefix, flows: 0, flagged: 0 };
    cell.flows += all[code];
    cell.flagged += flagged[code];
    cells.set(base, cell);
  }
  return [...cells.values()];
}

/** Positions would give inside addresses away, so a pseudonymised report gets the outside alone. */
export function gatherIpSpace(analysis: Assessed, pseudonymise: boolean): Report['ipSpace'] {
  const side = (title: string, atHome: 0 | 1, blocks: WeightedBlock[]): IpSpace => ({
    title,
    blocks,
    cells: countCells(analysis, atHome, blocks),
  });
  const sides = [
    side('Outside addresses, in all of IPv4', 0, [ALL_IPV4]),
    ...(pseudonymise ? [] : [side('The home networks, at their own scale', 1, homeBlocks(analysis.scene))]),
  ].filter(({ cells }) => cells.some(({ base }) => isUnicast(base)));
  if (sides.length === 0) return null;
  return {
    sides,
    caption:
      'IPv4 addresses on a Hilbert curve, which keeps neighbouring blocks together. Each dot is an address or a small block, larger with more flows.',
  };
}
