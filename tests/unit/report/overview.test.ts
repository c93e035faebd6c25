import { expect, test } from 'vitest';
import { trafficOf } from '../../support/traffic';
import { analysisWith, reportOf } from './fixtures';

test('a report gives no figure for what the input did not count', async () => {
  const figuresOf = async (packetCount: number, bytes: number) => {
    const flow = { start: 0, src: '10.0.0.1', dst: '192.0.2.1', srcBytes: bytes, dstBytes: 0 };
    const { report } = await reportOf(analysisWith({ ...trafficOf([flow]), packetCount }));
    return report.figures.map(({ label }) => label).filter((label) => /Packets|Volume/.test(label));
  };
  expect(await figuresOf(3, 900)).toEqual(['Packets', 'Volume']);
  expect(await figuresOf(0, 900)).toEqual(['Volume']);
  expect(await figuresOf(0, 0)).toEqual([]);
});
