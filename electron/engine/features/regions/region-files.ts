import { statSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Region, RegionKind } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import type { AddressWords } from '@shared/network/addresses';
import { bundledFile } from '../../base/bundle';
import { replaceFile } from '../../base/stored/replace-file';
import { bundledOwners } from './bundled-owners';
import { RegionReader, type RegionFinder } from './region-reader';

const CONTENTS: Record<RegionKind, string> = { country: 'countries', asn: 'AS numbers' };

/** The user's file, or without a path the bundled data. */
export interface RegionSource {
  kind: RegionKind;
  ownPath?: string;
}

export interface RegionData extends RegionSource {
  reader: RegionFinder;
}

export async function openRegions({ kind, ownPath }: RegionSource): Promise<RegionFinder> {
  if (!ownPath && kind === 'asn') return bundledOwners();
  const path = ownPath ?? bundledFile('countries.mmdb');
  const reader = await RegionReader.open({ kind, path, name: `The file of ${CONTENTS[kind]}` });
  if (ownPath) return reader;
  return {
    description: { ...reader.description, type: 'IPtoASN data' },
    find: (words) => reader.find(words),
  };
}

/** The location data in use: the user's own files in the data folder, if there is one, or else the bundled data. */
export class RegionFiles {
  private readonly opened = new Map<RegionKind, { stamp: string; data: Promise<RegionData> }>();

  constructor(private readonly dataFolder?: string) {}

  /** The same object for as long as the file is the same. */
  get(kind: RegionKind): Promise<RegionData> {
    const own = this.dataFolder ? statSync(this.ownPath(kind), { throwIfNoEntry: false }) : undefined;
    const stamp = own ? `${own.ino} ${own.mtimeMs}` : '';
    const known = this.opened.get(kind);
    if (known?.stamp === stamp) return known.data;
    const source = { kind, ownPath: own && this.ownPath(kind) };
    const data = openRegions(source).then((reader) => ({ ...source, reader }));
    this.opened.set(kind, { stamp, data });
    return data;
  }

  /** For names and tooltips, which do without a damaged file. The ranking of regions reports it. */
  async finder(): Promise<(address: AddressWords) => Partial<Record<RegionKind, Region>>> {
    const [country, asn] = await Promise.all(
      (['country', 'asn'] as const).map((kind) => this.get(kind).catch(() => null)),
    );
    return (address) => ({
      country: country?.reader.find(address).region,
      asn: asn?.reader.find(address).region,
    });
  }

  /** A file that is refused leaves the former one in use. */
  async load(kind: RegionKind, path: string): Promise<void> {
    const name = basename(path);
    const reader = await RegionReader.open({ kind, path, name });
    if (!reader.knowsRegions) throw new UserError(`${name}: this MMDB file holds no ${CONTENTS[kind]}.`);
    await mkdir(dirname(this.ownPath(kind)), { recursive: true, mode: 0o700 });
    await replaceFile(this.ownPath(kind), reader.bytes, { mode: 0o600 });
  }

  async remove(kind: RegionKind): Promise<void> {
    await rm(this.ownPath(kind), { force: true });
  }

  private ownPath(kind: RegionKind): string {
    if (!this.dataFolder) throw new Error('There is no data folder.');
    return join(this.dataFolder, 'regions', kind === 'asn' ? 'asn.mmdb' : 'country.mmdb');
  }
}
