import { expect, test } from 'vitest';
import { cutIntoShards } from '@engine/ingest/events/plan';
import { ethernet, readCapture, udp, udpExchange } from '../../support/captures';
import { flowsMatching } from '../../support/rules';

const ends = { src: '10.0.0.1', dst: '192.0.2.9' };

test('any number of threads finds the same, and a rate counts across them', async () => {
  const noise = (sport: number, time: number) => {
    const bytes = ethernet(udp({ ...ends, sport, dport: 9 }, 'x'));
    return Array.from({ length: 60_000 }, (_, at) => ({ time: time + at / 100, bytes }));
  };
  const knock = (time: number) => udpExchange({ ...ends, sport: 2000 + time, dport: 7, time }, 'knock');
  const traffic = await readCapture([...knock(0), ...noise(1, 2), ...noise(2, 700), ...knock(1400)]);
  const { shardOfFlow } = cutIntoShards(traffic, () => true);
  expect(shardOfFlow[0]).not.toBe(shardOfFlow[3]);

  const knocks = (options: string) => `alert udp any any -> any any (content:"knock"; ${options})`;
  const signatures = [
    'alert udp any any -> any 7',
    knocks(''),
    knocks('threshold:type both, track by_src, count 2, seconds 1500;'),
    knocks('threshold:type both, track by_src, count 2, seconds 1000;'),
  ];
  for (const lanes of [1, 2, 3])
    expect(await flowsMatching(traffic, signatures, { lanes })).toEqual([[0, 3], [0, 3], [0, 3], []]);
});
