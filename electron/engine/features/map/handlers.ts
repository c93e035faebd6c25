import type { Handlers } from '@shared/api';
import { FIRST_ROWS } from '@shared/api/hosts';
import type {
  MapApi,
  MapQuery,
  MapSide,
  RankedRow,
  RankingKind,
  Region,
  RegionSource,
} from '@shared/api/map';
import { severityOf } from '@shared/findings/gravity';
import { registrationOf } from '@shared/network/address-registry';
import { formatBlock, isIpv4, networks } from '@shared/network/addresses';
import { writeCsv, type Cell } from '../../base/csv';
import { derived } from '../../base/derived';
import { hostName } from '../hosts/directory';
import type { Desk } from '../kit/desk';
import { allRows, firstRows, type Listing } from '../kit/listing';
import { located } from '../regions/locate';
import { RegionFiles } from '../regions/region-files';
import { atlasOf, shownBy } from './atlas';
import { sumCells } from './cells';
import { busiestPorts, countLit } from './counts';
import { homeBlocks } from './home-blocks';
import { describeBlock, search } from './look-up';
import { pinsOf } from './pins';
import { prefixTree } from './prefix-tree';
import { rankingOf, sumBlocks } from './ranking';
import { sumRegions } from './regions';
import { ofIpv6, type Survey } from './tally';

const EXPORTED = ['key', 'name', 'hosts', 'flows', 'failures', 'bytes'] as const;

const homeBlocksOf = derived(homeBlocks);

export function mapApi(desk: Desk): Handlers<MapApi> {
  const regionFiles = new RegionFiles(desk.dataFolder);

  async function surveyOf(query: MapQuery, side: MapSide): Promise<Survey> {
    const analysis = desk.analysis();
    const [atlas, shown] = await Promise.all([atlasOf(analysis), shownBy(analysis, query)]);
    return { atlas, shown, side };
  }

  async function rank(
    query: MapQuery,
    side: MapSide,
    kind: RankingKind,
  ): Promise<{ source: RegionSource | null; listing: Listing<RankedRow> }> {
    const { scene, runner } = desk.analysis();
    const survey = await surveyOf(query, side);
    if (kind === 'ipv4' || kind === 'ipv6') {
      const [{ sums, blockOf }, regionsOf] = [sumBlocks(survey, kind), await regionFiles.finder()];
      const nameOf = (at: number): Region => {
        const block = blockOf(at);
        const { asn, country } = side.realm === 'outside' ? regionsOf(block.words) : {};
        const owner = [asn, country].find((region) => region?.key)?.name ?? registrationOf(block)?.name;
        const host = block.prefix === 128 && hostName(scene, survey.atlas.order.codes[sums[at].first]);
        return {
          key: formatBlock(block),
          name: [host, side.realm === 'outside' && owner].filter(Boolean).join(' · '),
        };
      };
      return { source: null, listing: rankingOf(sums, nameOf) };
    }
    const data = await regionFiles.get(kind);
    const places = await located(data, survey.atlas.addresses, survey.atlas.order.codes, runner);
    return {
      source: { ...data.reader.description, isOwn: data.ownPath !== undefined },
      listing: rankingOf(sumRegions(survey, places), (at) => places.regions[at]),
    };
  }

  return {
    async mapOverview(query) {
      if (!desk.isRead()) return null;
      const analysis = desk.analysis();
      const [atlas, shown] = await Promise.all([atlasOf(analysis), shownBy(analysis, query)]);
      return {
        ...countLit(atlas, shown),
        homeBlocks: homeBlocksOf(analysis.scene),
      };
    },

    mapCells: async (query, side, measure, areas) => sumCells(await surveyOf(query, side), measure, areas),

    mapPins: async (query, side) => pinsOf(desk.analysis(), await surveyOf(query, side)),

    mapTree: async (query, side, root) => prefixTree(ofIpv6(await surveyOf(query, side)), networks(root)[0]),

    async mapBlock(query, side, block) {
      const [[network], survey] = [networks(block), await surveyOf(query, side)];
      const detail = describeBlock(desk.analysis(), isIpv4(network.words) ? survey : ofIpv6(survey), network);
      const address = side.realm === 'outside' && detail.busiest.at(0)?.address;
      return { ...detail, regions: address ? (await regionFiles.finder())(networks(address)[0].words) : {} };
    },

    async mapPorts(filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      return busiestPorts(analysis.traffic.flows, selected);
    },

    mapSearch: async (text) => search(desk.analysis(), await atlasOf(desk.analysis()), text),

    async mapRanking(query, side, kind, wanted = FIRST_ROWS) {
      const { source, listing } = await rank(query, side, kind);
      return { source, ...firstRows(listing, wanted) };
    },

    async exportRanking(query, side, kind, order) {
      const { listing } = await rank(query, side, kind);
      function* cells(): Generator<Cell[]> {
        for (const row of allRows(listing, order))
          yield [...EXPORTED.map((field) => row[field]), severityOf(row.gravity)];
      }
      return desk.offer(`${kind}-ranking.csv`, (out) => writeCsv(out, [...EXPORTED, 'severity'], cells()));
    },

    regionFilter: (kind, key, end) => `${end === 'host' ? '' : `${end}_`}${kind} = ${key || 'unknown'}`,

    loadRegions: (kind, file) => regionFiles.load(kind, desk.files.pathOf(file)),
    removeRegions: (kind) => regionFiles.remove(kind),
  };
}
