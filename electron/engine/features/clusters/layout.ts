import { forceCollide, forceSimulation, forceX, forceY, groups, max, min, packEnclose, range, sum } from 'd3';
import type { Circle, ClusterLayout } from '@shared/api/clusters';
import { bubbleRadius, type Cluster } from '@shared/methods/clusters';
import type { Points } from '../../mining/distance/collapse';
import { projectPoints } from '../../mining/distance/projection';

const FIRST = 900;
const LARGEST = 300;
const TICKS = 60;
const ISLAND_MARGIN = 0.9;

interface Spacing {
  /** The radius that a circle keeps clear. */
  roomOf: (circle: Circle) => number;
  /** The side of the square that the circles spread over, against that of a square of their area. */
  looseness: number;
}

const BUBBLES: Spacing = { roomOf: ({ r }) => r + 0.2, looseness: 0.7 };
/** Hosts that sit apart are drawn apart, and have labels. */
const HOSTS: Spacing = { roomOf: ({ r }) => r + 2.5, looseness: 0.7 };
/** Large islands are the ones with a label, which needs room too. */
const ISLANDS: Spacing = { roomOf: ({ r }) => r + Math.min(3.5, 0.3 * r), looseness: 1.25 };

/** Moves circles as near to their places as they can lie without overlapping. */
function arrange(circles: Circle[], places: number[][], { roomOf, looseness }: Spacing): void {
  if (circles.length === 1) return;
  // Places keep their order on each axis but not their spacing, or one far cluster would shrink all the others.
  const areas = circles.map((circle) => Math.PI * roomOf(circle) ** 2);
  const total = sum(areas);
  const [xs, ys] = [0, 1].map((axis) => {
    const spread = new Array<number>(circles.length);
    let passed = 0;
    for (const at of range(circles.length).sort((a, b) => places[a][axis] - places[b][axis])) {
      spread[at] = (looseness * (passed + areas[at] / 2)) / Math.sqrt(total);
      passed += areas[at];
    }
    return spread;
  });
  const nodes = circles.map(({ r }, at) => ({ x: xs[at], y: ys[at], r }));
  forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / TICKS))
    .force(
      'x',
      forceX((_, at) => xs[at]),
    )
    .force(
      'y',
      forceY((_, at) => ys[at]),
    )
    .force('apart', forceCollide(roomOf).iterations(2))
    .tick(TICKS);
  nodes.forEach(({ x, y }, at) => Object.assign(circles[at], { x, y }));
}

function shift(circles: Circle[], x: number, y: number): void {
  for (const circle of circles) Object.assign(circle, { x: circle.x + x, y: circle.y + y });
}

/**
 * Clusters of one service or peer group form an island. Islands, and the clusters within each, lie near those like
 * them. `clusters` are in the order in which they deserve a look, and `centres` by id.
 */
export function layOutClusters({
  clusters,
  centres,
}: {
  clusters: Cluster[];
  centres: Points;
}): ClusterLayout {
  const first = new Set(clusters.slice(0, FIRST));
  const shown = clusters
    .toSorted((a, b) => bubbleRadius(b) - bubbleRadius(a))
    .filter((cluster, rank) => rank < LARGEST || first.has(cluster));
  const islands = groups(shown, ({ island, label }) => island ?? label).map(([label, members]) => {
    const bubbles = members.map((cluster) => ({ id: cluster.id, x: 0, y: 0, r: bubbleRadius(cluster) }));
    arrange(
      bubbles,
      projectPoints(
        centres,
        members.map(({ id }) => id),
      ),
      members[0].hosts ? HOSTS : BUBBLES,
    );
    const { x, y, r } = packEnclose(bubbles);
    shift(bubbles, -x, -y);
    return { label, bubbles, x: 0, y: 0, r: r + ISLAND_MARGIN };
  });
  arrange(
    islands,
    projectPoints(
      centres,
      islands.map(({ bubbles }) => bubbles[0].id),
    ),
    ISLANDS,
  );

  const [[left, right], [top, bottom]] = (['x', 'y'] as const).map((axis) => [
    min(islands, (island) => island[axis] - island.r) ?? 0,
    max(islands, (island) => island[axis] + island.r) ?? 0,
  ]);
  shift(islands, -(left + right) / 2, -(top + bottom) / 2);
  for (const { bubbles, x, y } of islands) shift(bubbles, x, y);
  return {
    width: right - left,
    height: bottom - top,
    bubbles: islands.flatMap(({ bubbles }) => bubbles),
    islands: islands.map(({ label, x, y, r }) => ({ label, x, y, r })),
  };
}
