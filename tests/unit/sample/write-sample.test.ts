import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { addressText } from '@engine/traffic/address-book';
import { writeSample } from '@engine/features/sample/write-sample';
import { readPaths } from '../../support/captures';

const folder = mkdtempSync(join(tmpdir(), 'oddflow-sample-'));
afterAll(() => rmSync(folder, { recursive: true }));

function sample(seed?: number) {
  const path = join(folder, 'sample.pcap');
  return { truth: writeSample(path, seed), bytes: readFileSync(path) };
}

test('the seed alone decides the bytes', () => {
  const { bytes } = sample();
  expect(bytes.length).toBeLessThan(20e6);
  expect(sample().bytes.equals(bytes)).toBe(true);
  expect(sample(2).bytes.equals(bytes)).toBe(false);
});

test('its truth names flows by their first frame, and each incident has one actor', async () => {
  const { incidents, ignore } = sample().truth;
  const { flows, addresses, health } = await readPaths([join(folder, 'sample.pcap')]);
  const actors = (records) => [
    ...new Set(records.map((record) => addressText(addresses, flows.src[flows.record.indexOf(record)]))),
  ];
  expect(
    Object.fromEntries(Object.entries(incidents).map(([name, records]) => [name, actors(records)])),
  ).toEqual({
    download: ['10.20.7.107'],
    beacon: ['10.20.7.107'],
    'smb-scan': ['10.20.7.107'],
    'password-guessing': ['192.0.2.77'],
    'dns-tunnel': ['10.20.9.105'],
    upload: ['10.20.8.104'],
    'web-attacks': ['203.0.113.9'],
  });
  expect(actors(ignore)).toEqual(['10.20.7.107', '10.20.8.104']);
  expect(health).toMatchObject({ warnings: [], cutPackets: 0, duplicatePackets: 0 });
});
