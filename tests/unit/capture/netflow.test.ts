import { expect, test } from 'vitest';
import { addressBytes, bytesOf, counted, ethernet, readCapture, u16, udp } from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import { rowsOf } from './rows';

const uint = (bytes: number, value: number) =>
  Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
const set = (id: number, ...parts) => bytesOf(u16(id), u16(4 + bytesOf(...parts).length), ...parts);
const captureOf = (...messages: Buffer[]) =>
  messages.map((message, at) => ({
    time: 100 + at,
    bytes: ethernet(udp({ src: '10.0.0.254', dst: '10.0.0.9', dport: 7777 }, message)),
  }));

const [CLIENT, SERVER] = ['10.0.0.1', '192.0.2.1'];
/** Both directions of one connection, which lasted from 10 s to 12.5 s. */
const WAYS = [
  { src: CLIENT, dst: SERVER, sport: 40000, dport: 443, packets: 5, bytes: 700 },
  { src: SERVER, dst: CLIENT, sport: 443, dport: 40000, packets: 4, bytes: 9000 },
];
const FLOW = {
  src: CLIENT,
  dst: SERVER,
  dport: 443,
  proto: 6,
  start: 10,
  packets: [5, 4],
  bytes: [700, 9000],
};
/** The exporter's uptime wrapped between the flow and the export at 100 s. */
const uptime = (seconds: number) => uint(4, (1000 * (seconds - 50)) >>> 0);
const SENT = uint(4, EPOCH + 100);

const FIELDS = [8, 4, 12, 4, 7, 2, 11, 2, 4, 1, 2, 4, 1, 3].flatMap(u16);
const common = ({ src, dst, sport, dport, packets, bytes }) =>
  bytesOf(
    addressBytes(src),
    addressBytes(dst),
    u16(sport),
    u16(dport),
    [6],
    uint(4, packets),
    uint(3, bytes),
  );

const v5 = bytesOf(
  u16(5),
  u16(2),
  uptime(100),
  SENT,
  Buffer.alloc(12),
  ...WAYS.map(({ src, dst, sport, dport, packets, bytes }) =>
    bytesOf(
      addressBytes(src),
      addressBytes(dst),
      Buffer.alloc(8),
      uint(4, packets),
      uint(4, bytes),
      uptime(10),
      uptime(12.5),
      u16(sport),
      u16(dport),
      [0, 0x1b, 6],
      Buffer.alloc(9),
    ),
  ),
);
const v9 = (sets: Buffer) => bytesOf(u16(9), u16(2), uptime(100), SENT, Buffer.alloc(8), sets);
const V9_TEMPLATE = v9(set(0, u16(300), u16(9), FIELDS, [22, 4, 21, 4].flatMap(u16)));
const V9_DATA = v9(set(300, ...WAYS.map((way) => bytesOf(common(way), uptime(10), uptime(12.5))), [0, 0]));

const reverse = (element: number) => bytesOf(u16(0x8000 + element), u16(4), uint(4, 29305));
const ipfixSets = bytesOf(
  set(2, u16(256), u16(12), FIELDS, [152, 8, 153, 8, 96, 65535].flatMap(u16), reverse(2), reverse(1)),
  set(
    256,
    common(WAYS[0]),
    uint(8, 1000 * (EPOCH + 10)),
    uint(8, 1000 * (EPOCH + 12.5)),
    [255],
    counted('web'),
    uint(4, 4),
    uint(4, 9000),
  ),
);
const ipfix = bytesOf(u16(10), u16(16 + ipfixSets.length), SENT, Buffer.alloc(8), ipfixSets);

test.each([
  ['NetFlow 5', [v5]],
  ['NetFlow 9, with its template after the records', [V9_DATA, V9_TEMPLATE]],
  ['IPFIX, with both directions in one record', [ipfix]],
])('%s is offered, and read as the flows that it reports', async (_, messages) => {
  expect(await readCapture(captureOf(...messages))).toMatchObject({
    packetCount: messages.length,
    health: { holdsNetflow: true },
  });
  const traffic = await readCapture(captureOf(...messages), { netflow: true });
  expect(rowsOf(traffic)).toMatchObject([FLOW]);
  expect([traffic.flows.duration[0], traffic.health.warnings]).toEqual([2.5, []]);
});

test('what cannot be read is named', async () => {
  await expect(readCapture(captureOf(V9_DATA), { netflow: true })).rejects.toThrow(
    'no template was captured',
  );
  const other = captureOf(bytesOf(u16(5), 'just a datagram that starts alike'));
  expect((await readCapture(other)).health.holdsNetflow).toBeUndefined();
  await expect(readCapture(other, { netflow: true })).rejects.toThrow('no NetFlow or IPFIX records');
});

test('any changed byte gives flows or a clear refusal', async () => {
  for (const message of [bytesOf(V9_TEMPLATE, V9_DATA.subarray(20)), ipfix]) {
    for (let at = 0; at < message.length; at += 2) {
      const changed = Buffer.from(message).fill(255, at, at + 1);
      const outcome = await readCapture(captureOf(changed), { netflow: true }).then(
        () => 'read',
        (error) => error.name,
      );
      expect(['read', 'UserError']).toContain(outcome);
    }
  }
});
