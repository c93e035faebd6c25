import type { Handlers } from '@shared/api';
import type { BlockDetail, MapApi, MapQuery, MapSide } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import { quote } from '@shared/filter/write';
import { isIpv4, networks } from '@shared/network/addresses';
import type { Workspace } from '../../app/workspace';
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

export function mapApi(workspace: Workspace): Handlers<MapApi> {
  const regionFiles = new RegionFiles(workspace.dataFolder);

  async function surveyOf(query: MapQuery, side: MapSide): Promise<Survey> {
    const { session } = workspace;
    const [atlas, shown] = await Promise.all([atlasOf(session), shownBy(session, query)]);
    return { atlas, shown, side };
  }

  function located({ addresses, order }: Atlas, { file }: RegionData): Promise<Located> {
    const { session } = workspace;
    return session.memo(`map ${file.kind}`, [order, file], () =>
      session.runner.run('map', 'locate', { file, addresses, codes: order.codes }),
    );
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
      const { session } = workspace;
      const { scene } = session.products;
      if (!scene) return null;
      const [atlas, shown] = await Promise.all([atlasOf(session), shownBy(session, query)]);
      return {
        ...countLit(atlas, shown),
        homeBlocks: session.memo('home blocks', [scene], () => homeBlocks(scene)),
      };
    },

    mapCells: async (query, side, measure, areas) => sumCells(await surveyOf(query, side), measure, areas),

    mapTree: async (query, side, root) => prefixTree(ofIpv6(await surveyOf(query, side)), networks(root)[0]),

    async mapBlock(query, side, block) {
      const [[network], survey] = [networks(block), await surveyOf(query, side)];
      const detail = describeBlock(
        workspace.session,
        isIpv4(network.words) ? survey : ofIpv6(survey),
        network,
      );
      const address = side.realm === 'outside' && detail.busiest.at(0)?.address;
      return { ...detail, regions: address ? await regionsOf(address) : {} };
    },

    async mapPorts(filter) {
      const { session } = workspace;
      const selected = await session.select(filter);
      return busiestPorts(session.traffic.flows, selected);
    },

    mapSearch: async (text) => search(workspace.session, await atlasOf(workspace.session), text),

    async mapRegions(query, side, kind) {
      const [survey, data] = await Promise.all([surveyOf(query, side), regionFiles.get(kind)]);
      if (!data) return { source: null, rows: [], total: 0 };
      const source = { ...data.reader.description, isOwn: data.isOwn };
      return { source, ...sumRegions(survey, await located(survey.atlas, data)) };
    },

    async regionFilter(kind, key, end) {
      const { session } = workspace;
      const [atlas, data] = await Promise.all([atlasOf(session), regionFiles.get(kind)]);
      if (!data) throw new UserError('Load a file of AS numbers first.');
      const name = `${END_NAMES[end]} ${key || `unknown ${kind}`}`;
      const flows = flowsOfRegion(atlas, await located(atlas, data), key, end);
      (await session.database()).defineSet(name, flows);
      return `set = ${quote(name)}`;
    },

    loadRegions: (kind, file) => regionFiles.load(kind, workspace.files.pathOf(file)),
    removeRegions: (kind) => regionFiles.remove(kind),
  };
}
