import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { extractFile } from '@engine/features/files/extract-file';
import { harmlessName } from '@engine/features/files/harmless-name';
import { writeEventLines } from '@engine/features/flows/events-jsonl';
import { planDecoding } from '@engine/ingest/events/plan';
import type { Traffic } from '@engine/traffic/traffic';
import { ACK, PSH } from '@shared/network/protocols';
import {
  ethernet,
  framesOf,
  pcap,
  readCapture,
  readPaths,
  tcp,
  tcpSession,
  udp,
  udpExchange,
  dnsMessages,
  writeCapture,
  type Frame,
} from '../../support/captures';
import { ARP } from '../../support/protocol-samples/link';
import { FTP, MESSAGE } from '../../support/protocol-samples/remote';
import { PROGRAM, sized } from '../../support/protocol-samples/web';

const WEB = { src: '10.0.0.1', dst: '192.0.2.1', dport: 8000 };
const DIALOGUE = [
  'GET /a?user=ada&password=hunter2 HTTP/1.1\r\n\r\n',
  sized('HTTP/1.1 200 OK', 'words'),
  'GET /tool HTTP/1.1\r\n\r\n',
  sized('HTTP/1.1 201 OK', PROGRAM),
];
const download = () => tcpSession({ ...WEB, segmentBytes: 100 }, ...DIALOGUE);
const retimed = (frames: Frame[]) => frames.map((frame, at) => ({ ...frame, time: at / 100 }));
const ftpControl = () => tcpSession({ ...WEB, dport: 2121 }, '', ...FTP.map(({ bytes }) => bytes));
const ftpData = (time: number) => tcpSession({ ...WEB, sport: 40001, dport: 5000, time }, '', PROGRAM);

async function linesOf(traffic: Traffic) {
  const out = new PassThrough();
  const [all] = await Promise.all([text(out), writeEventLines(out, traffic, false).then(() => out.end())]);
  return all
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter(({ protocol }) => protocol !== 'frame');
}

const brief = async (traffic: Traffic) =>
  (await linesOf(traffic)).map(({ kind, status, size, complete }) =>
    kind === 'http' ? status : [size, complete],
  );
const WHOLE = [200, [5, true], 201, [700, true]];

test('events are written in order of time, with their frames and ends, and without passwords', async () => {
  const lines = await linesOf(
    await readCapture([...download(), { time: 5, bytes: ethernet(ARP[0], 0x0806) }]),
  );
  expect(lines.map(({ kind }) => kind)).toEqual(['http', 'file', 'http', 'file', 'link']);
  expect(lines[0]).toMatchObject({ record: 4, ...WEB, sport: 40000, uri: '/a?user=ada&password=[masked]' });
  expect(lines[4]).toMatchObject({
    src: null,
    address: '10.0.0.5',
    frame_mac: expect.stringMatching(/^(..:){5}..$/),
  });
});

test('nothing is decoded when events are not wanted', async () => {
  expect((await readCapture(download(), { withoutEvents: true })).events.http.count).toBe(0);
});

test('segments may be reordered, repeated or lost, and the start may be missing', async () => {
  const frames = download();
  const mixed = [...frames.slice(0, 7), frames[9], frames[8], frames[9], frames[7], ...frames.slice(8)];
  expect(await brief(await readCapture(retimed(mixed)))).toEqual(WHOLE);
  expect(await brief(await readCapture(frames.toSpliced(9, 1)))).toEqual([200, [5, true], 201, [600, false]]);
  expect(await brief(await readCapture(frames.slice(5)))).toEqual(WHOLE.slice(2));
});

test('the two directions of a tap are read together', async () => {
  const frames = tcpSession(
    WEB,
    'HEAD / HTTP/1.1\r\n\r\n',
    'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n',
    ...DIALOGUE.slice(2),
  );
  const sides = [10, 192].map((first) => frames.filter(({ bytes }) => bytes[26] === first));
  const traffic = await readPaths(sides.map((side, at) => writeCapture(pcap(side), `side-${at}.pcap`)));
  expect(await brief(traffic)).toEqual([200, 201, [700, true]]);
});

test('sequence numbers may wrap', async () => {
  const pieces = ['GET /wrap', ' HTTP/1.1\r\n', 'Host: a\r\n\r\n'];
  const segments = [0, 2, 1].map((at) =>
    tcp(WEB, PSH | ACK, (2 ** 32 - 12 + [0, 9, 20][at]) % 2 ** 32, pieces[at]),
  );
  expect(await linesOf(await readCapture(framesOf(segments)))).toMatchObject([{ uri: '/wrap', host: 'a' }]);
});

test('a large capture is decoded in shards, which keep FTP with its data', async () => {
  const noise = (sport: number, time: number) => {
    const bytes = ethernet(udp({ ...WEB, dst: '192.0.2.9', sport }, 'x'));
    return Array.from({ length: 60_000 }, (_, at) => ({ time: time + at / 100, bytes }));
  };
  const lookup = (time: number) =>
    udpExchange({ ...WEB, dport: 53, time }, ...dnsMessages(`at${time}.example`));
  const traffic = await readCapture([
    ...ftpControl(),
    ...lookup(1),
    ...noise(1, 2),
    ...noise(2, 700),
    ...lookup(1400),
    ...ftpData(1401),
  ]);
  expect(planDecoding(traffic).shards).toHaveLength(2);
  expect((await linesOf(traffic)).map(({ account, query, name }) => account ?? query ?? name)).toEqual([
    ...['ada', 'anonymous', 'at1.example', 'at1400.example', 'tool.exe'],
  ]);
});

test('what a cap cuts is a warning', async () => {
  const { health } = await readCapture(tcpSession(WEB, `GET /${'a'.repeat(20_000)} HTTP/1.1\r\n\r\n`));
  expect(health.warnings).toEqual([
    expect.stringMatching(/not decoded in full: texts that were shortened \(1\)/),
  ]);
});

test.each([
  ['HTTP', download()],
  ['FTP', [...ftpControl(), ...ftpData(1)]],
  ['mail', tcpSession(WEB, 'MAIL FROM:<a>\r\nDATA\r\n', '', `${MESSAGE}.\r\n`)],
])('a file of %s is found again', async (_, frames) => {
  const traffic = await readCapture(frames);
  const path = writeCapture('', 'saved');
  await extractFile({ traffic, event: traffic.events.file.count - 1, path });
  expect(readFileSync(path).equals(PROGRAM)).toBe(true);
});

test('a saved file’s name cannot be run, hide or leave its folder', () => {
  const names = ['../../.bashrc', 'C:\\a\\b.exe', 'gpj.\u202eexe', 'CON', ''];
  expect(names.map((name) => harmlessName(name, 'abcdef0123'))).toEqual(
    ['-_bashrc', '-C_a_b_exe', '-gpj_exe', '-CON', ''].map((middle) => `abcdef01${middle}.sample`),
  );
});
