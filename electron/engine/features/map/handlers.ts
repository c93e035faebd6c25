import type { Handlers } from '@shared/api';
import type { BlockDetail, MapApi, MapQuery, MapSide } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import { isIpv4, networks } from '@shared/network/addresses';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import type { Desk } from '../kit/desk';
import { defineSet } from '../kit/sets';
import { atlasOf, shownBy, type Atlas } from './atlas';
import { sumCells } from './cells';
import { busiestPorts, countLit } from './counts';
import { homeBlocks } from './home-blocks';
import { describeBlock, search } from './look-up';
import { prefixTree } from './prefix-tree';
import { RegionFiles, type RegionData } from './region-files';
import { flowsOfRegion, sumRegions, type Located } from './regions';
import { ofIpv6, type Survey } from './tally';

const END_NAMES = { src: 'from', dst: 'to', host: 'with' };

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

  async function regionsOf(address: string): Promise<BlockDetail['regions']> {
    // The World tab reports a damaged file; a tooltip does without it.
    const find = (kind: 'country' | 'asn'): Promise<BlockDetail['regions']['asn']> =>
      regionFiles
        .get(kind)
        .then((data) => data?.reader.find(networks(address)[0].words).region)
        .catch(() => undefined);
    return { country: await find('country'), asn: await find('asn') };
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

    mapTree: async (query, side, root) => prefixTree(ofIpv6(await surveyOf(query, side)), networks(root)[0]),

    async mapBlock(query, side, block) {
      const [[network], survey] = [networks(block), await surveyOf(query, side)];
      const detail = describeBlock(desk.analysis(), isIpv4(network.words) ? survey : ofIpv6(survey), network);
      const address = side.realm === 'outside' && detail.busiest.at(0)?.address;
      return { ...detail, regions: address ? await regionsOf(address) : {} };
    },

    async mapPorts(filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      return busiestPorts(analysis.traffic.flows, selected);
    },

    mapSearch: async (text) => search(desk.analysis(), await atlasOf(desk.analysis()), text),

    async mapRegions(query, side, kind) {
      const [survey, data] = await Promise.all([surveyOf(query, side), regionFiles.get(kind)]);
      if (!data) return { source: null, rows: [], total: 0 };
      const source = { ...data.reader.description, isOwn: data.isOwn };
      return { source, ...sumRegions(survey, await located(data, survey.atlas, desk.analysis().runner)) };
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
