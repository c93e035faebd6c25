import { countRows, selectRows, type Rows } from '../../../base/columns/rows';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound } from '../../kit/channels';
import { behaviourDetector, CONTACTS, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { backgroundNoise, distributedScans } from './crowds';
import { couldProbe, countProbes, isProbe } from './probes';
import { findScans, candidateOfScan, type Scan } from './scanners';

/** With more outside scanners than this, the network is simply on the Internet, and they are told as one crowd. */
const FEW_SCANNERS = 3;

/** The outside scans that are not lost in the crowd: a large part of all probing, or aimed where nobody else probes. */
function standingOut(scene: Scene, scans: Scan[], probes: Rows): Scan[] {
  if (scans.length <= FEW_SCANNERS && probes.length < 100 * scans.length) return scans;
  const { dst } = scene.census;
  const [all, own] = [new Uint32Array(scene.inside.length), new Uint32Array(scene.inside.length)];
  for (const row of probes) all[dst[row]]++;
  return scans.filter(({ rows }) => {
    for (const row of rows) own[dst[row]]++;
    const dominated = countRows(rows, (row) => (FEW_SCANNERS + 1) * own[dst[row]] >= all[dst[row]]);
    for (const row of rows) own[dst[row]] = 0;
    return (
      2 * dominated > rows.length && (scans.length <= 10 * FEW_SCANNERS || 10 * rows.length >= probes.length)
    );
  });
}

function find(scene: Scene): Candidate[] {
  const { src, role } = scene.census;
  const compare = comparer('Failed first contacts per host', 'hosts', 'count', () => {
    const isSource = new Uint8Array(scene.inside.length);
    for (const host of src) isSource[host] = 1;
    return countProbes(scene).filter((_, host) => isSource[host]);
  });
  const scans = findScans(scene);
  const probes = selectRows(
    src.length,
    (row) =>
      isInbound(scene, row) && couldProbe(scene, row) && role[row] !== ROLE.peer && isProbe(scene, row),
  );
  const fromOutside = scans.filter(({ inbound }) => inbound);
  const named = [...scans.filter(({ inbound }) => !inbound), ...standingOut(scene, fromOutside, probes)];
  const hosts = new Set(named.map(({ host }) => host));
  const rest = probes.filter((row) => !hosts.has(src[row]));
  return [
    ...named.map((scan) => candidateOfScan(scene, scan, compare)),
    ...distributedScans(scene, rest, compare),
    ...backgroundNoise(scene, rest, compare),
  ];
}

export const scanDetector = behaviourDetector({
  id: 'scan',
  title: 'Scans',
  description: 'Sweeps across hosts or ports, fast, slow or shared out between sources.',
  family: CONTACTS,
  needs: ['addresses'],
  find,
});
