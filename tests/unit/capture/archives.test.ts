import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { openPackets } from '@engine/ingest/capture/packet-store';
import { readCaptures } from '@engine/ingest/capture/read-captures';
import { listFiles } from '@engine/ingest/files/files';
import { askForPasswordsWith } from '@engine/ingest/files/passwords';
import { prepareFiles } from '@engine/ingest/files/prepare-files';
import { unpack } from '@engine/ingest/files/unpack';
import { unpackBeside } from '@engine/ingest/files/unpack-beside';
import {
  bytesOf,
  captureFolder,
  hex,
  pcap,
  readCapture,
  readPaths,
  tcpSession,
  writeCapture,
} from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import { readRows, rowsOf, WEB } from './rows';

const capture = (count: number, from = 0) =>
  pcap(
    Array.from({ length: count }, (_, at) =>
      tcpSession({ ...WEB, sport: 2000 + from + at, time: from + at }, `call ${from + at}`),
    ).flat(),
  );
const FILE = capture(600);
const PICTURE = hex('89504e47 0d0a1a0a 0000000d 49484452');
const LOG = `ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto\n${EPOCH},10.9.9.9,5000,10.8.8.8,443,tcp\n`;

async function zipOf(members: Record<string, Buffer | string>, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, content] of Object.entries(members))
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(bytesOf(content))));
  return Buffer.from(await writer.close());
}

function tarOf(members: Record<string, Buffer | string>) {
  const writer = pack();
  writer.entry({ name: 'link', type: 'symlink', linkname: '..' });
  for (const [name, content] of Object.entries(members)) writer.entry({ name }, content);
  writer.finalize();
  return buffer(writer as never);
}

describe.each([
  ['zstd'],
  ['xz', '--block-size=65536'],
  ['bzip2', '-1'],
  ['lz4', '-B4', '-BD', '-BX'],
  ['gzip'],
])('%s', (tool, ...flags) => {
  const squeeze = (input: Buffer) => spawnSync(tool, ['-c', ...flags], { input }).stdout;
  const withTool = test.skipIf(!squeeze(FILE));

  withTool('reads like the plain file, also in joined parts', async () => {
    const joined = bytesOf(squeeze(FILE.subarray(0, 1000)), squeeze(FILE.subarray(1000)));
    expect(await readRows(squeeze(FILE))).toEqual(await readRows(FILE));
    expect(await readRows(joined)).toEqual(await readRows(FILE));
    expect((await readCapture(joined)).health.warnings).toEqual([]);
  });

  withTool('keeps what came before a cut', async () => {
    const { packetCount, health } = await readCapture(squeeze(FILE).subarray(0, -300));
    expect(packetCount).toBeGreaterThan(500);
    expect(health.warnings[0]).toMatch(/data is (cut short|damaged); what came before was read/);
  });

  withTool('refuses damage at the start', async () => {
    await expect(readCapture(Buffer.from(squeeze(FILE)).fill(0xff, 10, 200))).rejects.toThrow(
      /^test.pcap: the \w+ data is/,
    );
  });
});

const WITH_SHA256 = spawnSync('xz', ['--check=sha256'], { input: FILE }).stdout;

test.skipIf(!WITH_SHA256)('does not call sound xz data damaged for an option that is not read', async () => {
  await expect(readCapture(WITH_SHA256)).rejects.toThrow(/SHA-256 check.*unpack it with xz/);
});

describe('archives', () => {
  const MEMBERS = {
    'day/README': 'Taken on the second floor.\n',
    'day/a.pcap': capture(2),
    'day/b.pcap.gz': gzipSync(capture(2, 2)),
    'day/empty': '',
    'day/map.png': PICTURE,
    '__MACOSX/day/._a.pcap': 'x',
  };

  test.each([
    ['tar.gz', async () => gzipSync(await tarOf(MEMBERS))],
    ['zip', () => zipOf(MEMBERS)],
    ['ZipCrypto', () => zipOf(MEMBERS, { password: 'infected', zipCrypto: true })],
    ['AES', () => zipOf(MEMBERS, { password: 'infected' })],
  ])('%s opens as a folder does', async (_, make) => {
    const traffic = await readCapture(await make());
    expect(traffic.files.map(({ name }) => name)).toEqual([
      'test.pcap/day/a.pcap',
      'test.pcap/day/b.pcap.gz',
    ]);
    expect(traffic.health.warnings).toHaveLength(3);
    const store = openPackets(traffic);
    expect(Buffer.from(store.stream(3, false, 99)).toString()).toBe('call 3');
    store.close();
  });

  test.each([true, false])(
    'another password is asked for until it fits (ZipCrypto: %s)',
    async (zipCrypto) => {
      const password = `sesame ${zipCrypto}`;
      const locked = await zipOf({ a: capture(2) }, { password, zipCrypto });
      await expect(readCapture(locked)).rejects.toMatchObject({
        question: { kind: 'password', name: 'test.pcap' },
      });
      const answers = ['wrong', password];
      askForPasswordsWith(async () => answers.shift() ?? '');
      expect((await readCapture(locked)).flows.count).toBe(2);
    },
  );

  test("no member's name decides where it is written", async () => {
    const scratchFolder = join(captureFolder, 'deep', 'scratch');
    const outside = join(captureFolder, 'outside');
    await readCapture(await tarOf({ '../../up': capture(1), [outside]: capture(1, 1), 'link/x': FILE }), {
      scratchFolder,
    });
    const written = readdirSync(join(captureFolder, 'deep'), { recursive: true }) as string[];
    expect(written.filter((path) => !/^scratch(.unpacked-\w+(.plain-\d)?)?$/.test(path))).toEqual([]);
    expect(existsSync(outside)).toBe(false);
  });

  test('a cut tar keeps what came before', async () => {
    const { packetCount, health } = await readCapture((await tarOf({ a: FILE })).subarray(0, 100_000));
    expect(packetCount).toBeGreaterThan(500);
    expect(health.warnings[0]).toMatch(/tar data is cut short or damaged/);
  });

  test.each([
    [() => zipOf({ '[Content_Types].xml': '<a/>' }), 'an Office document; save a workbook as CSV'],
    [() => zipOf({ a: PICTURE, b: '' }), 'it holds no capture or table of traffic'],
    [async () => (await zipOf({ a: FILE })).subarray(0, -30), 'the zip data is cut short or damaged'],
    [
      () => Array.from({ length: 7 }).reduce<Buffer>((inner) => gzipSync(inner), FILE),
      'it is packed over 6 deep',
    ],
  ])('is refused in one line (%#)', async (make, cause) => {
    await expect(readCapture(await make())).rejects.toThrow(`test.pcap: ${cause}`);
  });

  test('members that are harmless alone share one limit', async () => {
    const member = gzipSync(Buffer.alloc(50 << 20));
    const [file] = listFiles([writeCapture(await zipOf({ a: member, b: member, c: member }))]);
    await expect(unpack(file, { scratchFolder: captureFolder })).rejects.toThrow('over 250 times');
  });
});

test('a capture that is unpacked beside its reader reads the same', async () => {
  const job = { paths: [writeCapture(gzipSync(FILE))], scratchFolder: captureFolder, besideFromBytes: 0 };
  const [files] = (await prepareFiles(job, () => {})).bySource;
  expect(files[0].growing).toBeDefined();
  expect(await unpackBeside(files[0])).toEqual([]);
  expect(rowsOf(readCaptures({ files }, () => {}))).toEqual(await readRows(FILE));
});

describe('one unclear file never stops the rest', () => {
  const CLUTTER = {
    README: 'Logs of Monday.\nAsk first.\n',
    SHA256SUMS: `${'ab'.repeat(32)}  conn.log\n`,
    picture: PICTURE,
    empty: '',
    'cut.gz': gzipSync(FILE).subarray(0, 12),
  };

  test.each([capture(1), LOG])('in a folder, or among files chosen together (%#)', async (traffic) => {
    const folder = dirname(writeCapture(traffic, 'traffic'));
    for (const [name, content] of Object.entries(CLUTTER)) writeFileSync(join(folder, name), content);
    const paths = listFiles([folder]).map(({ path }) => path);
    for (const { flows, health } of [await readPaths([folder]), await readPaths(paths, { asFolder: true })])
      expect([flows.count, health.warnings.length]).toEqual([1, 5]);
    await expect(readPaths(paths)).rejects.toThrow();
  });

  test('a table in question is left out, unless it is all there is', async () => {
    const folder = dirname(
      writeCapture('time,src,dst\n03/04/2024 10:00:00,10.0.0.1,10.0.0.2\n', 'unclear.csv'),
    );
    writeFileSync(join(folder, 'sizes.csv'), 'size,kind\n1,a\n2,b\n3,c\n');
    await expect(readPaths([folder])).rejects.toMatchObject({ question: { kind: 'mapping' } });
    writeFileSync(join(folder, 'conn.csv'), LOG);
    const { flows, health } = await readPaths([folder]);
    expect(flows.count).toBe(1);
    expect(health.warnings.join()).toMatch(/unclear.csv/);
  });
});
