import { ABSENT, ICMP, TCP, UDP } from '@shared/network/protocols';
import { seededRandom } from '@shared/base/random';
import type { FlowSpec } from './traffic';

/** An hour of look-ups, web traffic, pings and inbound probes, with heavy tails in hosts and sizes. */
export function campusFlows(count: number, seed = 1): FlowSpec[] {
  const random = seededRandom(seed);
  const zipf = (values: number) => Math.floor(values ** random());
  const host = (network: string, number: number) => `${network}.${number >> 8}.${number & 255}`;
  const [clients, servers] = [Math.ceil(count / 40), Math.min(60_000, Math.ceil(count / 8))];
  return Array.from({ length: count }, () => {
    const [kind, start, src] = [random(), 3600 * random(), host('10.1', zipf(clients))];
    const exchange = { start, src, duration: 0.002 + 0.05 * random(), srcPackets: 1, dstPackets: 1 };
    if (kind < 0.3) {
      const sizes = { srcBytes: 60 + zipf(30), dstBytes: 80 + zipf(200) };
      return { ...exchange, ...sizes, dst: '10.0.0.53', proto: UDP, dport: 53 };
    }
    if (kind < 0.33) {
      const ping = { proto: ICMP, sport: ABSENT, dport: ABSENT, srcBytes: 84, dstBytes: 84 };
      return { ...exchange, ...ping, dst: '10.0.0.1' };
    }
    if (kind < 0.43) {
      const ends = { src: host('198.19', zipf(clients)), dst: host('10.1', Math.floor(65_000 * random())) };
      const probe = { state: 'S0', duration: 0, dstPackets: 0, srcBytes: 40, dstBytes: 0 };
      return { ...exchange, ...ends, ...probe, dport: [445, 23, 22, 3389][zipf(5) - 1] };
    }
    const packets = Math.min(2000, Math.floor(4 / (1 - random()) ** 0.8));
    return {
      ...{ start, src, dst: host('198.18', zipf(servers)), proto: TCP, dport: kind < 0.6 ? 80 : 443 },
      ...{
        duration: packets * (0.005 + 0.05 * random()),
        srcPackets: 4 + (packets >> 1),
        dstPackets: packets,
      },
      ...{ srcBytes: 400 + 26 * packets + zipf(400), dstBytes: Math.round(packets * (500 + 900 * random())) },
    };
  });
}
