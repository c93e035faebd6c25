/** Packs the large reference tables of two libraries into what the engine reads, for the build. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { inferSchema, initParser } from 'udsv';

const inModules = (path: string): string =>
  fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
const read = (path: string): string => readFileSync(inModules(path), 'utf8');

/** Packing takes seconds, so it is done once for each version of the library and of this file. */
function packed(library: string, make: (version: string) => unknown): string {
  const { version } = JSON.parse(read(`${library}/package.json`)) as { version: string };
  const key = createHash('sha256').update(`${library} ${version} ${make}`).digest('hex').slice(0, 16);
  const path = inModules(`.cache/oddflow/${key}.json.gz`);
  if (existsSync(path)) return path;
  mkdirSync(inModules('.cache/oddflow'), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, gzipSync(JSON.stringify(make(version))));
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

/** By the start of a hardware address, its maker without the postal address. */
export const packedMakers = (): string =>
  packed('oui-data', () => {
    const registry = JSON.parse(read('oui-data/index.json')) as Record<string, string>;
    return Object.fromEntries(
      Object.entries(registry).map(([prefix, maker]) => [prefix, maker.split('\n')[0]]),
    );
  });

/** As `features/regions/bundled-owners.ts` describes it. */
export const packedOwners = (): string =>
  packed('@ip-location-db/asn', (version) => {
    const [steps, numbers, names] = [[0], [0], {} as Record<number, string>];
    let [last, next] = [0, 0];
    const begin = (key: number, number: number): void => {
      if (number === numbers.at(-1)) return;
      steps.push(key - last);
      numbers.push(number);
      last = key;
    };
    for (const family of [4, 6]) {
      const text = `first,last,number,name\n${read(`@ip-location-db/asn/asn-ipv${family}-num.csv`)}`;
      const keyOf = (cell: string): number =>
        family === 4 ? Number(cell) : 2 ** 32 + Number(BigInt(cell) >> 80n);
      for (const [low, high, number, name] of initParser(inferSchema(text, { encl: '"' })).stringArrs<
        string[]
      >(text)) {
        if (keyOf(low) < next) continue;
        if (keyOf(low) > next) begin(next, 0);
        begin(keyOf(low), Number(number));
        names[Number(number)] ||= name;
        next = keyOf(high) + 1;
      }
    }
    begin(next, 0);
    const date = version.replace(/.*\.(\d{4})(\d\d)(\d\d)\d*$/, '$1-$2-$3');
    return { builtAt: Date.parse(date) / 1000, steps, numbers, names };
  });
