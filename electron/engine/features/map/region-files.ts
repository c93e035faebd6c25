import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { RegionKind } from '@shared/api/map';
import { UserError } from '@shared/base/errors';
import { bundledFile } from '../../base/bundle';
import { replaceFile } from '../../base/stored/replace-file';
import { RegionReader, type RegionFile } from './region-reader';

const CONTENTS: Record<RegionKind, string> = { country: 'countries', asn: 'AS numbers' };

export interface RegionData {
  file: RegionFile;
  reader: RegionReader;
  isOwn: boolean;
}

/** The location data in use: the user's own files in the data folder, or else the bundled countries. */
export class RegionFiles {
  private readonly opened = new Map<RegionKind, Promise<RegionData | null>>();

  constructor(private readonly dataFolder: string) {}

  /** The same object for as long as the file is the same. */
  get(kind: RegionKind): Promise<RegionData | null> {
    const data = this.opened.get(kind) ?? this.open(kind);
    this.opened.set(kind, data);
    return data;
  }

  /** A file that is refused leaves the former one in use. */
  async load(kind: RegionKind, path: string): Promise<void> {
    const name = basename(path);
    const reader = await RegionReader.open({ kind, path, name });
    if (!reader.knowsRegions) throw new UserError(`${name}: this MMDB file holds no ${CONTENTS[kind]}.`);
    await mkdir(dirname(this.ownPath(kind)), { recursive: true, mode: 0o700 });
    await replaceFile(this.ownPath(kind), reader.bytes, { mode: 0o600 });
    this.opened.delete(kind);
  }

  async remove(kind: RegionKind): Promise<void> {
    await rm(this.ownPath(kind), { force: true });
    this.opened.delete(kind);
  }

  private ownPath(kind: RegionKind): string {
    return join(this.dataFolder, 'regions', kind === 'asn' ? 'asn.mmdb' : 'country.mmdb');
  }

  private async open(kind: RegionKind): Promise<RegionData | null> {
    const isOwn = existsSync(this.ownPath(kind));
    if (!isOwn && kind === 'asn') return null;
    const path = isOwn ? this.ownPath(kind) : bundledFile('countries.mmdb');
    const file = { kind, path, name: `The file of ${CONTENTS[kind]}` };
    return { file, reader: await RegionReader.open(file), isOwn };
  }
}
