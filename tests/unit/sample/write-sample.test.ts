import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { addressText } from '@engine/traffic/address-book';
import { writeSample } from '@engine/features/sample/write-sample';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { analyseFiles } from '../../support/analysis';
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
    'remote-service': ['10.20.7.107'],
    'password-guessing': ['192.0.2.77'],
    'dns-tunnel': ['10.20.9.105'],
    upload: ['10.20.8.104'],
    'web-attacks': ['203.0.113.9'],
  });
  expect(actors(ignore)).toEqual(['10.20.7.107', '10.20.8.104']);
  expect(health).toMatchObject({ warnings: [], cutPackets: 0, duplicatePackets: 0 });
});

test('each incident gives one finding, and the proxy and the servers none', async () => {
  sample();
  const inputs = { paths: [join(folder, 'sample.pcap')], baselinePaths: [], settings: DEFAULT_SETTINGS };
  const { listed } = await analyseFiles(inputs, folder);
  expect(listed.map(({ finding }) => finding.title).sort()).toEqual(
    [
      /10.20.7.107 .* calls status.example.net/,
      /10.20.7.107 .* created a service on 10.20.8.104/,
      /10.20.7.107 .* downloaded a program disguised as a .pdf file from invoice-viewer.example/,
      /10.20.7.107 .* scanned 254 hosts/,
      /10.20.8.104 .* uploaded 10 MB/,
      /10.20.9.105 .* looked up 360 different names/,
      /10.20.9.110 .* in ARP/,
      /192.0.2.77 .* and got in/,
      /203.0.113.9 sent SQL injection/,
      /outside hosts probed 3 hosts in vain/,
    ].map((title) => expect.stringMatching(title)),
  );
});
