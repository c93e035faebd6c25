import type { BlockDetail, MapApi } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import { formatBlock, networkCovers, networks, parseNetwork, type Network } from '@shared/network/addresses';
import { heaviest } from '../../base/columns/heaviest';
import { addressText, addressWords } from '../../traffic/address-book';
import { findText } from '../../traffic/text-dictionary';
import { directoryOf, hostName } from '../hosts/directory';
import type { Analysis } from '../kit/analysis';
import type { Atlas } from './atlas';
import { addPlaces, emptySums, tallyNetwork, totalsOf, type Survey } from './tally';

const LISTED_HOSTS = 4;

export function describeBlock(
  analysis: Analysis,
  survey: Survey,
  block: Network,
): Omit<BlockDetail, 'regions'> {
  const { addresses, order } = survey.atlas;
  const whole = tallyNetwork(survey, block);
  const flowsAt = (offset: number): number =>
    addPlaces(emptySums(), survey, whole.first + offset, whole.first + offset + 1).flows;
  const { rows } = heaviest(whole.hosts > 0 ? whole.last - whole.first + 1 : 0, flowsAt, LISTED_HOSTS);
  const busiest = rows.map((offset) => {
    const code = order.codes[whole.first + offset];
    const name = hostName(analysis.scene, code);
    return { address: addressText(addresses, code), name, flows: flowsAt(offset) };
  });
  return { ...totalsOf(whole), busiest };
}

function hostNamed(analysis: Analysis, name: string): Network {
  const { texts, addresses, hostNames } = analysis.traffic;
  const text = findText(texts, name.toLowerCase());
  const code =
    text > 0
      ? (hostNames.address[hostNames.name.indexOf(text)] ?? directoryOf(analysis.scene).nameOf.indexOf(text))
      : -1;
  if (code < 0) throw new UserError(`“${name}” is no address or block, and no host here has that name.`);
  return { words: addressWords(addresses, code), prefix: 128 };
}

export function search(analysis: Analysis, { order }: Atlas, text: string): ReturnType<MapApi['mapSearch']> {
  const network = parseNetwork(text) ?? hostNamed(analysis, text.trim());
  const { low, high } = order.placesIn(network);
  const isHome = networks(...analysis.scene.homeNetworks).some((home) => networkCovers(home, network));
  return { block: formatBlock(network), realm: isHome ? 'home' : 'outside', hosts: high - low + 1 };
}
