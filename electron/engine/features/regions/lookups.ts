import { REGION_FIELDS } from '@shared/filter/fields';
import { shown } from '@shared/filter/values';
import { selectRows } from '../../base/columns/rows';
import type { Runner } from '../../base/pool/runner';
import type { AddressOrder } from '../../store/address-order';
import { keysOf, type Lookup } from '../../store/catalogue';
import type { Scene } from '../../traffic/behaviours/scene';
import { SIDE } from '../../traffic/sides';
import { located } from './locate';
import type { RegionFiles } from './region-files';

/** `country = NL`, `dst_asn = 64500`. They are no fields of the flows, so no detector can score by them. */
export function regionLookups(
  { scene, regions: files, runner }: { scene: Scene; regions: RegionFiles; runner: Runner },
  addressOrder: () => Promise<AddressOrder>,
): Record<string, Lookup> {
  const { flows, addresses } = scene.traffic;
  const lookups = REGION_FIELDS.map(({ name, kind, end }): [string, Lookup] => [
    name,
    async (condition) => {
      const { codes, places } = await addressOrder();
      const { regions, regionOf } = await located(await files.get(kind), addresses, codes, runner);
      const keys = keysOf(condition).map((key) => key.toLowerCase());
      const names = regions.map((region) =>
        [region.key, region.key.replace(/^AS(?=\d)/, ''), region.name].map((each) => each.toLowerCase()),
      );
      const isWanted = names.map((own) => keys.some((key) => own.includes(key)));
      const isThere = (host: number): boolean =>
        host !== 0 && scene.sides[host] === SIDE.outside && isWanted[regionOf[places[host]]];
      const absent = keys.filter((key) => !names.some((own) => own.includes(key)));
      return [
        {
          flows: selectRows(
            flows.count,
            (flow) =>
              (end !== 'dst' && isThere(flows.src[flow])) || (end !== 'src' && isThere(flows.dst[flow])),
          ),
        },
        ...absent.map((key) => ({
          doubt: `No address here has the ${kind === 'asn' ? 'AS number' : kind} ${shown(key)}.`,
        })),
      ];
    },
  ]);
  return Object.fromEntries(lookups);
}
