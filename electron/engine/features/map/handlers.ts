import type { Handlers } from '@shared/api';
import { FIRST_ROWS } from '@shared/api/hosts';
import type {
  BlockDetail,
  MapApi,
  MapQuery,
  MapSide,
  RankedRow,
  RankingKind,
  Region,
  RegionSource,
} from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import { severityOf } from '@shared/findings/gravity';
import { registrationOf } from '@shared/network/address-registry';
import { formatBlock, isIpv4, networks, type AddressWords } from '@shared/network/addresses';
import { writeCsv, type Cell } from '../../base/csv';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import { hostName } from '../hosts/directory';
import type { Desk } from '../kit/desk';
import { allRows, firstRows, type Listing } from '../kit/listing';
import { defineSet } from '../kit/sets';
import { atlasOf, shownBy, type Atlas } from './atlas';
import { sumCells } from './cells';
import { busiestPorts, countLit } from './counts';
import { homeBlocks } from './home-blocks';
import { describeBlock, search } from './look-up';
import { pinsOf } from './pins';
import { prefixTree } from './prefix-tree';
import { rankingOf, sumBlocks } from './ranking';
import { RegionFiles, type RegionData } from './region-files';
import { UNKNOWN_REGION } from './region-reader';
import { flowsOfRegion, sumRegions, type Located } from './regions';
import { ofIpv6, type Survey } from './tally';

const END_NAMES = { src: 'from', dst: 'to', host: 'with' };

const EXPORTED = ['key', 'name', 'hosts', 'flows', 'failures', 'bytes'] as const;

const homeBlocksOf = derived(homeBlocks);

const located = derived(
  ({ file }: RegionData, { addresses, order }: Atlas, runner: Runner): Promise<Located> =>
    runner.run('map', 'locate', { file, addresses, codes: order.codes }),
);

export function mapApi(desk: Desk): Handlers<MapApi> {
  const regionFiles = new RegionFiles(desk.dataFolder);

  async function surveyOf(query: MapQuery, side: MapSide): Promise<Survey> {
    const analysis = desk.analysis();
    const [atlas, shown] = await Promise.all([atlasOf(analysis), shownBy(analysis, query)]);
    return { atlas, shown, side };
  }

  /** The ranking of regions reports a damaged file; a tooltip or a block's name does without it. */
  async function regionFinder(): Promise<(address: AddressWords) => BlockDetail['regions']> {
    const [country, asn] = await Promise.all(
      (['country', 'asn'] as const).map((kind) => regionFiles.get(kind).catch(() => null)),
    );
    return (address) => ({
      country: country?.reader.find(address).region,
      asn: asn?.reader.find(address).region,
    });
  }

  async function rank(
    query: MapQuery,
    side: MapSide,
    kind: RankingKind,
  ): Promise<{ source: RegionSource | null; listing: Listing<RankedRow> }> {
    const { scene, runner } = desk.analysis();
    const survey = await surveyOf(query, side);
    if (kind === 'ipv4' || kind === 'ipv6') {
      const [{ sums, blockOf }, regionsOf] = [sumBlocks(survey, kind), await regionFinder()];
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
    if (!data) return { source: null, listing: rankingOf([], () => UNKNOWN_REGION) };
    const places = await located(data, survey.atlas, runner);
    return {
      source: { ...data.reader.description, isOwn: data.isOwn },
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
      return { ...detail, regions: address ? (await regionFinder())(networks(address)[0].words) : {} };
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

    async regionFilter(kind, key, end) {
      const analysis = desk.analysis();
      const [atlas, data] = await Promise.all([atlasOf(analysis), regionFiles.get(kind)]);
      if (!data) throw new UserError('Load a file of AS numbers first.');
      const name = `${END_NAMES[end]} ${key || `unknown ${kind}`}`;
      const flows = flowsOfRegion(atlas, await located(data, atlas, analysis.runner), key, end);
      return defineSet(analysis.traffic, name, flows);
    },

    loadRegions: (kind, file) => regionFiles.load(kind, desk.files.pathOf(file)),
    removeRegions: (kind) => regionFiles.remove(kind),
  };
}
