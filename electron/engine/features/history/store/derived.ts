/** Files of a network that only save time. Each says what it was made from, and is made again if that has changed. */
import { join } from 'node:path';
import { z } from 'zod';
import { version } from '../../../../../package.json';
import { replaceFile } from '../../../base/stored/replace-file';
import type { StoredFormat } from '../../../base/stored/stored-file';
import { pack, readPacked } from './day-file';
import type { NetworkStore } from './network-store';

const FORMAT: StoredFormat<{ release: string; value: unknown }> = {
  name: 'derived file',
  version: 1,
  schema: z.object({ release: z.literal(version), value: z.unknown() }),
};

const pathOf = ({ folder }: NetworkStore, name: string): string => join(folder, `${name}.derived`);

export async function readDerived<Value>(network: NetworkStore, name: string): Promise<Value | undefined> {
  return (await readPacked(FORMAT, pathOf(network, name)).catch(() => undefined))?.value as Value | undefined;
}

/** A full disk costs only time. */
export async function writeDerived(network: NetworkStore, name: string, value: unknown): Promise<void> {
  const bytes = pack(FORMAT, { release: version, value });
  await replaceFile(pathOf(network, name), bytes, { mode: 0o600, flush: false }).catch(() => {});
}
