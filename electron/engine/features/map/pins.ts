import type { MapPin } from '@shared/api/map';
import { GRAVITY } from '@shared/findings/gravity';
import { isIpv4 } from '@shared/network/addresses';
import { addressText, addressWords } from '../../traffic/address-book';
import { hostName } from '../hosts/directory';
import type { Analysis } from '../kit/analysis';
import { GRAVITY_SHIFT, LIT } from './atlas';
import { SIDE_OF_REALM, type Survey } from './tally';

/** A finding with more hosts on a side than this is a spread, and tints its cells instead. */
const MOST_HOSTS = 4;
const MOST_PINS = 200;

/** The IPv4 hosts of the listed findings among the lit flows, the gravest first. A host has one pin. */
export function pinsOf({ scene, ranks, listed }: Analysis, { shown, side }: Survey): MapPin[] {
  const { flows, addresses } = scene.traffic;
  const { marks, from, to } = shown;
  const ends = side.end === 'host' ? [flows.src, flows.dst] : [flows[side.end]];
  const hostsOf = listed.map((): number[] => []);
  for (let flow = from; flow < to; flow++) {
    if (marks[flow] >> GRAVITY_SHIFT === 0 || (marks[flow] & LIT) !== LIT) continue;
    const hosts = hostsOf[ranks[flow] - 1];
    for (let end = 0; end < ends.length; end++) {
      const host = ends[end][flow];
      const isOnSide = scene.sides[host] === SIDE_OF_REALM[side.realm];
      if (isOnSide && hosts.length <= MOST_HOSTS && !hosts.includes(host)) hosts.push(host);
    }
  }
  const pins = new Map<number, MapPin>();
  const gravest = [...listed.entries()].sort(
    ([, a], [, b]) => GRAVITY[b.finding.severity] - GRAVITY[a.finding.severity],
  );
  for (const [
    place,
    {
      finding: { key, title, severity, subject },
    },
  ] of gravest) {
    const [all, isSubject] = [
      hostsOf[place],
      (host: number): boolean => addressText(addresses, host) === subject,
    ];
    for (const host of all.length > MOST_HOSTS ? all.filter(isSubject) : all) {
      const words = addressWords(addresses, host);
      if (!isIpv4(words) || pins.size === MOST_PINS) continue;
      const pin = pins.get(host) ?? { address: words[3], name: hostName(scene, host), findings: [] };
      pin.findings.push({ key, title, severity });
      pins.set(host, pin);
    }
  }
  return [...pins.values()];
}
