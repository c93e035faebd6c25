import { geoNaturalEarth1, geoPath, pathRound, type GeoContext } from 'd3';
import { feature } from 'topojson-client';

/** The world is projected once, into a frame of this size. */
export const WORLD = { width: 1000, height: 470 };
/** Puts the map's edge through the Bering Strait. */
const CENTRAL_MERIDIAN = 11;
/** Points closer together than this are left out of the outline for far views. */
const COARSE_DISTANCE = 1.6;
/** The atlas gives these no ISO 3166 number. */
const UNNUMBERED: Record<string, string> = { Kosovo: 'XK', Somaliland: 'SO', 'N. Cyprus': 'CY' };
const ANTARCTICA = 'AQ';

export interface Country {
  /** ISO 3166, or empty. */
  key: string;
  name: string;
  /** SVG paths. */
  fine: string;
  coarse: string;
  bounds: [[number, number], [number, number]];
  centre: [number, number];
  area: number;
}

function outline(draw: (context: GeoContext) => void, leastDistance: number): string {
  const path = pathRound(2);
  let [lastX, lastY] = [0, 0];
  draw({
    moveTo: (x, y) => path.moveTo((lastX = x), (lastY = y)),
    lineTo(x, y) {
      if (Math.hypot(x - lastX, y - lastY) >= leastDistance) path.lineTo((lastX = x), (lastY = y));
    },
    closePath: () => path.closePath(),
    beginPath() {},
    arc() {},
  });
  return String(path);
}

async function load(): Promise<Country[]> {
  const { default: text } = await import('world-atlas/countries-50m.json?raw');
  const atlas = JSON.parse(text) as Parameters<typeof feature>[0];
  const collection = feature(atlas, atlas.objects.countries);
  const shapes = ('features' in collection ? collection.features : [])
    .map((shape) => {
      const name = String(shape.properties?.name);
      // A locale spells a region's number in letters.
      const key = shape.id ? new Intl.Locale(`und-${shape.id}`).region : UNNUMBERED[name];
      return { shape, name, key: key ?? '' };
    })
    .filter(({ key }) => key !== ANTARCTICA);
  const projection = geoNaturalEarth1()
    .rotate([-CENTRAL_MERIDIAN, 0])
    .fitSize([WORLD.width, WORLD.height], {
      type: 'FeatureCollection',
      features: shapes.map(({ shape }) => shape),
    });
  const measure = geoPath(projection);
  return shapes.map(({ shape, name, key }) => {
    const draw = (context: GeoContext): void => void geoPath(projection, context)(shape);
    return {
      key,
      name,
      fine: outline(draw, COARSE_DISTANCE / 8),
      coarse: outline(draw, COARSE_DISTANCE),
      bounds: measure.bounds(shape),
      centre: measure.centroid(shape),
      area: measure.area(shape),
    };
  });
}

let loading: Promise<Country[]> | undefined;

/** The atlas is large, so it is fetched when the world is first shown. */
export const loadCountries = (): Promise<Country[]> => (loading ??= load());
