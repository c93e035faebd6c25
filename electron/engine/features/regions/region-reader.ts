import { readFile, stat } from 'node:fs/promises';
import { Reader, type Response } from 'mmdb-lib';
import type { Region, RegionKind } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import {
  formatAddress,
  IPV4_PREFIX,
  isIpv4,
  networkOf,
  type AddressWords,
  type Network,
} from '@shared/network/addresses';

export type RegionFinder = Pick<RegionReader, 'find' | 'description'>;

interface RegionFile {
  kind: RegionKind;
  path: string;
  /** As messages call it. */
  name: string;
}

/** The fields of the layouts in use: MaxMind's and DB-IP's, ip-location-db's, and IPinfo's. */
interface Entry {
  country?: string | { iso_code?: string };
  registered_country?: { iso_code?: string };
  country_code?: string;
  autonomous_system_number?: number;
  autonomous_system_organization?: string;
  asn?: string | number;
  as_name?: string;
  name?: string;
}

export const UNKNOWN_REGION: Region = { key: '', name: 'Unknown' };
const MAX_BYTES = 2 ** 30;
const MAX_PROBES = 20_000;
/** Made on first use, because Intl takes 20 ms to start. */
let countryNames: Intl.DisplayNames | undefined;

function countryOf({ country, registered_country, country_code }: Entry): Region | undefined {
  const codes = [
    country_code,
    typeof country === 'object' ? country?.iso_code : country,
    registered_country?.iso_code,
  ];
  const key = codes.find((code) => typeof code === 'string' && /^[A-Z]{2}$/.test(code));
  return key
    ? { key, name: (countryNames ??= new Intl.DisplayNames('en', { type: 'region' })).of(key) ?? key }
    : undefined;
}

function systemOf(entry: Entry): Region | undefined {
  const [, number] = /^(?:AS)?([1-9]\d*)$/.exec(String(entry.autonomous_system_number ?? entry.asn)) ?? [];
  const owner = entry.autonomous_system_organization ?? entry.as_name ?? entry.name ?? '';
  return number ? { key: `AS${number}`, name: `AS${number} ${owner}`.trim() } : undefined;
}

/** A MaxMind DB file, read for countries or for autonomous systems. */
export class RegionReader {
  private readonly regions = new WeakMap<Entry, Region>();

  private constructor(
    private readonly file: RegionFile,
    readonly bytes: Buffer,
    private readonly reader: Reader<Response>,
  ) {}

  static async open(file: RegionFile): Promise<RegionReader> {
    try {
      if ((await stat(file.path)).size > MAX_BYTES) throw new RangeError();
      const bytes = await readFile(file.path);
      return new RegionReader(file, bytes, new Reader(bytes, { cache: new Map() }));
    } catch {
      throw new UserError(`${file.name}: this is not a whole, unpacked MMDB file of at most 1 GB.`);
    }
  }

  get description(): { type: string; builtAt: number } {
    const { databaseType, buildEpoch } = this.reader.metadata;
    return { type: String(databaseType), builtAt: buildEpoch.getTime() / 1000 || 0 };
  }

  /** The address's region, and the block around it for which the answer is the same. */
  find(words: AddressWords): { region: Region; network: Network } {
    // Asked for IPv6, a file of IPv4 alone would answer for the first 32 bits.
    if (!isIpv4(words) && this.reader.metadata.ipVersion === 4)
      return { region: UNKNOWN_REGION, network: { words, prefix: 128 } };
    try {
      const [entry, length] = this.reader.getWithPrefixLength(formatAddress(words));
      const network = networkOf(words, length + (isIpv4(words) ? IPV4_PREFIX : 0));
      return { region: this.regionOf(entry as Entry | null), network };
    } catch {
      throw new UserError(`${this.file.name}: this MMDB file is damaged.`);
    }
  }

  /** Whether the first blocks of IPv4, or of global IPv6, name any region of the kind. */
  get knowsRegions(): boolean {
    return [0xffffn << 32n, 0x2000n << 112n].some((start) => {
      for (let [probe, address] = [0, start]; probe < MAX_PROBES && address < 1n << 128n; probe++) {
        const word = (shift: bigint): number => Number((address >> shift) & 0xffffffffn);
        const { region, network } = this.find([word(96n), word(64n), word(32n), word(0n)]);
        if (region !== UNKNOWN_REGION) return true;
        const size = 1n << BigInt(128 - network.prefix);
        address += size - (address % size);
      }
      return false;
    });
  }

  private regionOf(entry: Entry | null): Region {
    if (!entry || typeof entry !== 'object') return UNKNOWN_REGION;
    const region =
      this.regions.get(entry) ??
      (this.file.kind === 'country' ? countryOf : systemOf)(entry) ??
      UNKNOWN_REGION;
    this.regions.set(entry, region);
    return region;
  }
}
