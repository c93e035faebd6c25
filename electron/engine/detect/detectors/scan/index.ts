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
  for (const behaviour of probes) all[dst[behaviour]]++;
  return scans.filter(({ chosen }) => {
    for (const behaviour of chosen) own[dst[behaviour]]++;
    const dominated = countRows(
      chosen,
      (behaviour) => (FEW_SCANNERS + 1) * own[dst[behaviour]] >= all[dst[behaviour]],
    );
    for (const behaviour of chosen) own[dst[behaviour]] = 0;
    return (
      2 * dominated > chosen.length &&
      (scans.length <= 10 * FEW_SCANNERS || 10 * chosen.length >= probes.length)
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
    (behaviour) =>
      isInbound(scene, behaviour) &&
      couldProbe(scene, behaviour) &&
      role[behaviour] !== ROLE.peer &&
      isProbe(scene, behaviour),
  );
  const fromOutside = scans.filter(({ inbound }) => inbound);
  const named = [...scans.filter(({ inbound }) => !inbound), ...standingOut(scene, fromOutside, probes)];
  const hosts = new Set(named.map(({ host }) => host));
  const rest = probes.filter((behaviour) => !hosts.has(src[behaviour]));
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
