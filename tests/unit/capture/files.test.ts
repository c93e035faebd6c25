import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { NeedsAnswer } from '@engine/base/needs-answer';
import { openPackets } from '@engine/ingest/capture/packet-store';
import { readCaptures } from '@engine/ingest/capture/read-captures';
import { fileFault, listFiles } from '@engine/ingest/files/files';
import { firstPacketOf, frameNumber } from '@engine/traffic/packet-index';
import {
  bytesOf,
  captureFolder,
  hex,
  pcap,
  pcapng,
  readCapture,
  readPaths,
  tcpSession,
  writeCapture,
} from '../../support/captures';
import { inlineRunner } from '../../support/inline-runner';
import { EPOCH } from '../../support/traffic';
import { readRows, rowsOf, WEB } from './rows';

const sessions = (count: number) =>
  Array.from({ length: count }, (_, time) =>
    tcpSession({ ...WEB, sport: 2000 + time, time }, `call ${time}`),
  ).flat();
const FILE = pcap(sessions(50));

describe('bad input gets one clear line', () => {
  test.each([
    [Buffer.alloc(0), 'the file is empty'],
    [hex('7f454c46 02010100 00000000 00000000'), 'not a packet capture (pcap, pcapng) or a table of traffic'],
    [hex('377abcaf 271c'), 'a 7-Zip archive; unpack it first'],
    [FILE.subarray(0, 10), 'the capture is cut short within its header'],
    [gzipSync(FILE).subarray(0, 12), 'the gzip data is cut short'],
  ])('case %#', async (content, cause) => {
    await expect(readCapture(content)).rejects.toMatchObject({
      name: 'UserError',
      message: `test.pcap: ${cause}`,
    });
  });

  test('a missing file', async () => {
    await expect(readPaths([join(captureFolder, 'gone.pcap')])).rejects.toThrow(/^gone.pcap: no such file/);
  });

  test('a gzip bomb is stopped, and leaves nothing behind', async () => {
    const member = gzipSync(Buffer.alloc(1 << 24));
    const scratchFolder = join(captureFolder, 'bomb');
    await expect(readCapture(Buffer.concat(Array(600).fill(member)), { scratchFolder })).rejects.toThrow(
      /^test.pcap: it unpacks to over 250 times/,
    );
    expect(readdirSync(scratchFolder, { recursive: true }).filter((path) => path.includes('plain'))).toEqual(
      [],
    );
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk', () => {
    expect(() => {
      try {
        writeFileSync('/dev/full', 'x');
      } catch (error) {
        throw fileFault('big.gz', error);
      }
    }).toThrow('big.gz: no room on the disk for its unpacked copy');
  });
});

describe('what can be read is kept, with a warning', () => {
  test.each([
    [FILE.subarray(0, -5), 349, 'cut short'],
    [pcapng(sessions(50)).subarray(0, -5), 349, 'cut short'],
    [bytesOf(FILE, 'stray text after the last record'), 350, 'damaged (a record of impossible length)'],
    [bytesOf(FILE, Buffer.alloc(4096)), 350, 'damaged (zeros in place of a record)'],
  ])('case %#', async (content, packets, fault) => {
    const { packetCount, health } = await readCapture(content);
    expect(packetCount).toBe(packets);
    expect(health.warnings).toEqual([
      `test.pcap: the capture is ${fault} after packet ${packets}; the packets up to there were read`,
    ]);
  });

  test('cut gzip', async () => {
    const packed = gzipSync(FILE);
    const { packetCount, health } = await readCapture(packed.subarray(0, packed.length / 2));
    expect(packetCount).toBeGreaterThan(100);
    expect(health.warnings[0]).toBe('test.pcap: the gzip data is cut short; what came before was read');
  });

  test('a header alone is a valid capture without traffic', async () => {
    expect(await readCapture(pcap([]))).toMatchObject({
      packetCount: 0,
      span: null,
      health: { warnings: [] },
    });
  });
});

describe('several files', () => {
  test('gzip reads the same, from a private copy', async () => {
    const traffic = await readCapture(gzipSync(FILE));
    expect(rowsOf(traffic)).toEqual(await readRows(FILE));
    if (process.platform !== 'win32') expect(statSync(traffic.files[0].plainPath).mode & 0o077).toBe(0);
  });

  test('a folder of many small files is one case, and what is no traffic is named', async () => {
    const folder = dirname(writeCapture(Buffer.alloc(0), 'empty'));
    sessions(50).forEach((frame, at) => writeFileSync(join(folder, `part-${at}`), pcap([frame])));
    writeFileSync(join(folder, '.hidden'), 'x');
    symlinkSync(folder, join(folder, 'loop'), 'junction');
    const traffic = await readPaths([folder, join(folder, 'part-7')]);
    expect(rowsOf(traffic)).toEqual((await readRows(FILE)).map((row) => ({ ...row, record: 1 })));
    expect(traffic.health.warnings).toEqual(['empty: the file is empty; skipped']);
    const store = openPackets(traffic);
    expect(Buffer.from(store.stream(49, false, 99)).toString()).toBe('call 49');
    store.close();
  });

  test.each(['Taken on the second floor.\nAsk before sharing.\n', 'size,kind\n1,a\n2,b\n3,c\n'])(
    'a text beside captures is skipped (%#)',
    async (text) => {
      const folder = dirname(writeCapture(FILE));
      writeFileSync(join(folder, 'notes.txt'), text);
      const { packetCount, health } = await readPaths([folder]);
      expect([packetCount, health.warnings]).toEqual([350, [expect.stringMatching(/^notes.txt: .*skipped/)]]);
    },
  );

  test('namesakes are told apart by their folders', () => {
    const folder = dirname(writeCapture(FILE, 'other'));
    for (const day of ['monday', 'tuesday']) {
      mkdirSync(join(folder, day));
      writeFileSync(join(folder, day, 'dump'), FILE);
    }
    expect(listFiles([folder]).map(({ name }) => name)).toEqual(['monday/dump', 'other', 'tuesday/dump']);
  });

  test('a capture and a log make one case', async () => {
    const log = `ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto\n${EPOCH + 0.5},10.9.9.9,5000,${WEB.dst},443,tcp\n`;
    const traffic = await readPaths([writeCapture(log, 'conn.csv'), writeCapture(pcap(sessions(2)))]);
    expect(rowsOf(traffic).map(({ sport }) => sport)).toEqual([2000, 5000, 2001]);
    const store = openPackets(traffic);
    expect([0, 1, 2].map((flow) => Buffer.from(store.stream(flow, false, 99)).toString())).toEqual([
      'call 0',
      '',
      'call 1',
    ]);
    store.close();
  });
});

describe('limits', () => {
  test('a time range keeps the original frame numbers', async () => {
    const traffic = await readCapture(FILE, { range: { start: EPOCH + 10, end: EPOCH + 11.5 } });
    expect(rowsOf(traffic).map(({ record }) => record)).toEqual([71, 78]);
    expect(frameNumber(traffic, firstPacketOf(traffic, 1))).toBe(78);
    expect(traffic.health.skipped).toEqual({ 'outside the time range': 336 });
  });

  test('packets beyond 4 GiB are found again', async () => {
    const [first, second] = [sessions(1), sessions(2).slice(sessions(1).length)].map((frames) =>
      pcapng(frames),
    );
    const path = writeCapture(first, 'sparse.pcapng');
    const file = openSync(path, 'r+');
    // Blocks of an unknown type, of which only the ends are written.
    const BLOCK_BYTES = 1 << 23;
    const [type, size] = [0x7777, BLOCK_BYTES].map((word) => Buffer.from(Uint32Array.of(word).buffer));
    let at = first.length;
    for (; at < 2 ** 32; at += BLOCK_BYTES) {
      writeSync(file, bytesOf(type, size), 0, 8, at);
      writeSync(file, size, 0, 4, at + BLOCK_BYTES - 4);
    }
    writeSync(file, second, 0, second.length, at);
    closeSync(file);
    const store = openPackets(await readPaths([path]));
    expect([0, 1].map((flow) => Buffer.from(store.stream(flow, false, 99)).toString())).toEqual([
      'call 0',
      'call 1',
    ]);
    store.close();
    rmSync(path);
  });

  test('too much traffic is refused early, with a range that then opens', async () => {
    const job = {
      files: listFiles([writeCapture(pcap(sessions(1000)))]),
      chunkBytes: 4096,
      limits: { flows: 200, packets: 1e6 },
    };
    const refusal = await inlineRunner.run('capture', 'read', job).catch((error) => error);
    expect(refusal).toBeInstanceOf(NeedsAnswer);
    expect(refusal.message).toMatch(/^test.pcap: .* --from 2023-11-14T22:13:20Z --to /);
    const { flows } = readCaptures({ ...job, range: refusal.question.fits }, () => {});
    expect(flows.count).toBeGreaterThan(100);
  });
});

describe('a file after reading', () => {
  const fetchLast = async (change: (path: string) => void) => {
    const traffic = await readCapture(FILE);
    change(traffic.files[0].path);
    const store = openPackets(traffic);
    try {
      return store.frame(349).length;
    } finally {
      store.close();
    }
  };

  test('may grow', async () => expect(await fetchLast((path) => appendFileSync(path, 'more'))).toBe(54));
  test('is missed', () => expect(fetchLast(rmSync)).rejects.toThrow(/^test.pcap: no such file/));
  test.each([(path) => truncateSync(path, 1000), (path) => writeFileSync(path, pcap(sessions(99).slice(1)))])(
    'is noticed to have changed (%#)',
    (change) =>
      expect(fetchLast(change)).rejects.toThrow(
        'test.pcap: the file has changed since it was read; open it again',
      ),
  );
});
