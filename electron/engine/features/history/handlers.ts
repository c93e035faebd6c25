import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Handlers } from '@shared/api';
import type { NetworkEntry, NetworksApi } from '@shared/api/networks';
import { messageOf, UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { NO_CASEWORK, type Settings } from '@shared/case/casework';
import type { NetworkFinding, NetworkVerdict, Sighting } from '@shared/case/network';
import type { Database } from '../../store/database';
import { findAddress } from '../../traffic/address-book';
import { textAt } from '../../traffic/text-dictionary';
import { assessed } from '../kit/analysis';
import type { CaseSettings, Desk } from '../kit/desk';
import { addAnalysis } from './add-analysis';
import { signatureAt, toNetwork } from './casework';
import type { Judged } from './judge/judge';
import { partyName } from './judge/things';
import { newestDay, type Tallies } from './judge-network';
import type { Networks } from './networks';
import { readDerived } from './store/derived';
import { NETWORK_SETTINGS } from './store/network-file';
import { NetworkStore, partsOn } from './store/network-store';
import { rangeOfDay } from './summary/rows';
import { isSameFinding, overlapOf } from './summary/signatures';
import { recordVerdict } from './verdicts';

export interface CaseOpener {
  /** Opens the files as a case, with these settings laid over its own. */
  open(paths: string[], settings: Partial<Settings>): Promise<void>;
  database(): Database;
  /** Passes a network's verdicts on to the open case, if it is one of its cases. */
  verdictsChanged(network: NetworkStore, earlier: NetworkVerdict[]): Promise<void>;
}

const MOST_ROWS = 5000;

const everyFinding = ({ judgement }: Judged): NetworkFinding[] => [
  ...judgement.findings,
  ...judgement.explained,
  ...judgement.benign,
];

export function networksApi(
  desk: Desk,
  networks: Networks,
  caseSettings: CaseSettings,
  cases: CaseOpener,
): Handlers<NetworksApi> {
  function existing(name: string): NetworkStore {
    const network = networks.named(name);
    if (!network.exists) throw new UserError(`${name}: there is no such network.`);
    return network;
  }

  async function entryOf(network: NetworkStore): Promise<NetworkEntry> {
    try {
      const { days } = await network.read();
      return { name: network.name, days: days.length, newest: days.at(-1)?.day ?? null };
    } catch (error) {
      return { name: network.name, days: 0, newest: null, damage: messageOf(error) };
    }
  }

  /** An outside address goes by the name under which it was reached, if it has one. */
  function sightingOf({ sightings }: Judged, address: string): Sighting | undefined {
    const { traffic, census, parties } = desk.analysis().scene;
    const code = findAddress(traffic.addresses, address);
    const party = census.party[census.dst.indexOf(code)];
    const named = party ? partyName(textAt(parties.names, party)) : address;
    return sightings.find(({ name }) => name === address) ?? sightings.find(({ name }) => name === named);
  }

  return {
    networks: async () => Promise.all((await NetworkStore.all(networks.dataFolder)).map(entryOf)),

    async networkOverview(name) {
      const network = existing(name);
      const [record, tallies] = await Promise.all([network.read(), readDerived<Tallies>(network, 'tallies')]);
      const calendar = record.days.map(({ day, parts }) => ({
        day,
        flows: sumOf(parts, ({ flows }) => flows),
        bytes: sumOf(parts, ({ bytes }) => bytes),
        isFetched: parts.some(({ source }) => source.kind === 'warehouse'),
        severities: tallies?.[day] ?? parts.flatMap(({ severities }) => severities ?? []),
      }));
      return {
        settings: record.settings,
        warehouse: record.warehouse,
        calendar,
        newest: newestDay(record) ?? null,
      };
    },

    networkDay: async (name, day) => (await networks.judged(name, day)).judgement,

    async networkSightings(name, day, { thing, search, count }) {
      const wanted = search.trim().toLowerCase();
      const [{ sightings }, { settings }] = await Promise.all([
        networks.judged(name, day),
        existing(name).read(),
      ]);
      const names = new Map(Object.entries(settings.hostNames));
      const rows = sightings.filter(
        (row) =>
          row.thing === thing && `${row.name} ${names.get(row.name) ?? ''}`.toLowerCase().includes(wanted),
      );
      return { total: rows.length, rows: rows.slice(0, Math.min(count, MOST_ROWS)) };
    },

    async changeNetwork(name, change) {
      await existing(name).change((record) => ({
        ...record,
        settings: NETWORK_SETTINGS.parse({ ...record.settings, ...change }),
      }));
    },

    async judgeNetworkFinding(name, day, key, verdict) {
      const finding = everyFinding(await networks.judged(name, day)).find((other) => other.key === key);
      if (!finding) throw new UserError('The history has changed, and no longer has this finding.');
      const network = existing(name);
      const { settings } = await network.read();
      await recordVerdict(network, finding, verdict ?? undefined);
      await cases.verdictsChanged(network, settings.verdicts);
    },

    removeNetworkDay: (name, day) => existing(name).removeDay(day),
    deleteNetwork: (name) => existing(name).remove(),

    async openNetworkDay(name, day) {
      const record = await existing(name).read();
      const sources = partsOn(record, day).map(({ source }) => source);
      const paths = [...new Set(sources.flatMap((source) => (source.kind === 'files' ? source.paths : [])))];
      if (paths.length === 0) throw new UserError(`${name}: ${day} did not come from files.`);
      const lost = paths.find((path) => !existsSync(path));
      if (lost)
        throw new UserError(`${basename(lost)}: the file is no longer where the history last saw it.`);
      const { timeZone, home } = record.settings;
      const hasOtherDays = record.days.some(
        (other) =>
          other.day !== day &&
          other.parts.some(
            ({ source }) => source.kind === 'files' && source.paths.some((path) => paths.includes(path)),
          ),
      );
      await cases.open(paths, {
        network: name,
        timeZone,
        home,
        range: hasOtherDays ? rangeOfDay(day, timeZone) : undefined,
      });
    },

    async joinNetwork(name) {
      const own = caseSettings.get();
      if (name === null) return caseSettings.set({ ...own, network: undefined });
      const network = networks.named(name);
      const isNew = !network.exists;
      const bring = toNetwork(assessed(desk.analysis()), NO_CASEWORK);
      const { settings } = await network.change((record) => {
        const begun = isNew
          ? { ...record.settings, timeZone: own.timeZone, home: own.home }
          : record.settings;
        return { ...record, settings: bring?.(begun) ?? begun };
      });
      caseSettings.set({
        ...own,
        network: name,
        timeZone: settings.timeZone,
        home: settings.home.length > 0 ? settings.home : own.home,
      });
    },

    addCaseToNetwork() {
      const analysis = assessed(desk.analysis());
      if (!analysis.isComplete) throw new UserError('Wait until the analysis has ended.');
      return addAnalysis(existing(analysis.settings.network ?? ''), analysis, cases.database());
    },

    caseHistory: () => networks.placeOf({ traffic: desk.analysis().traffic, settings: caseSettings.get() }),

    async seenInNetwork(what) {
      const analysis = desk.analysis();
      const place = await networks.placeOf(analysis);
      if (!place?.day) return null;
      const judged = await networks.judged(place.network, place.day);
      const own = 'finding' in what && signatureAt(assessed(analysis), what.finding);
      const seen =
        'address' in what
          ? sightingOf(judged, what.address)
          : everyFinding(judged).find(
              (other) => own && (isSameFinding(other, own) || overlapOf(other, own) >= 0.5),
            );
      return seen ? { first: seen.first, last: seen.last, trend: seen.trend } : null;
    },
  };
}
