import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '@shared/base/errors';
import { eventsIn, flowLines, lines, readText } from '../support/tables';

const event = fc.record({
  second: fc.nat(59),
  host: fc.integer({ min: 1, max: 3 }),
  port: fc.integer({ min: 40000, max: 40002 }),
  reply: fc.boolean(),
  packets: fc.integer({ min: 1, max: 9 }),
  note: fc.constantFrom('plain', '"a, b"', '"two\nlines"', '"\n\n"""', '"never closed', 'é'),
});

const ends = ({ host, port, reply }) => {
  const sides = [
    [`10.0.0.${host}`, port],
    ['2001:db8::1', 443],
  ];
  return reply ? sides.reverse() : sides;
};

const FORMATS = [
  {
    header: ['ts,sa,sp,da,dp,pr,flg,ipkt,note'],
    row: (e) =>
      `3/13/2024 10:00:${10 + (e.second % 50)},${ends(e).flat()},TCP,...A..S.,${e.packets},${e.note}`,
  },
  {
    header: ['A title', 'Time,Source,Destination,Protocol,Length,Note,Info'],
    row: (e) =>
      `${e.second}.5,${ends(e).map(([host]) => host)},TCP,60,${e.note},${ends(e)
        .map(([, port]) => port)
        .join(' > ')} [ACK]`,
  },
  {
    header: [],
    row: (e) =>
      JSON.stringify({
        ts: e.second,
        'id.orig_h': ends(e)[0][0],
        'id.resp_h': ends(e)[1][0],
        orig_pkts: e.packets,
      }),
  },
  {
    header: [],
    row: (e) =>
      JSON.stringify({
        ts: e.second,
        uid: `C${e.host}${e.port}`,
        ...{
          'id.orig_h': `10.0.0.${e.host}`,
          'id.orig_p': e.port,
          'id.resp_h': '10.0.0.53',
          'id.resp_p': 53,
        },
        ...(e.reply
          ? { orig_pkts: e.packets, orig_ip_bytes: 90 }
          : { query: e.note, rcode: 0, answers: ['10.0.0.1'] }),
      }),
  },
  {
    header: [],
    row(e) {
      const [[src_ip, src_port], [dest_ip, dest_port]] = ends(e);
      const dns = { type: e.reply ? 'answer' : 'query', id: e.host, rrname: e.note };
      const record =
        e.packets > 6
          ? { event_type: 'netflow', netflow: { pkts: e.packets, bytes: 99 } }
          : { event_type: 'dns', dns };
      return JSON.stringify(
        { timestamp: e.second, flow_id: e.port, src_ip, src_port, dest_ip, dest_port, ...record },
        null,
        1,
      );
    },
  },
  {
    header: ['{"records": [{"flowTuples": []}'],
    row: (e) =>
      `,{"mac": "${e.host}", "flowTuples": ["${e.second},10.0.0.1,10.0.0.2,${e.port},443,T,O,A,${e.reply ? 'C' : 'B'},${e.packets},9,1,9"]}`,
  },
  {
    header: [],
    row: (e) =>
      `date=2024-03-10 time=10:00:${10 + (e.second % 50)} logid=1 sessionid=${e.host} srcip=10.0.0.1 dstip=10.0.0.2 srcport=${e.port} duration=${e.packets} sentpkt=${e.packets} msg=${e.note}`,
  },
  { header: ['size,count,note,label'], row: (e) => `${e.second},${e.packets},${e.note},${e.reply}` },
];

const table = fc
  .tuple(fc.constantFrom(...FORMATS), fc.array(event, { minLength: 1, maxLength: 25, size: 'max' }))
  .map(([{ header, row }, events]) => lines(...header, ...events.map(row)));

async function outcome(content, stretchBytes?) {
  try {
    const traffic = await readText(content, {}, stretchBytes);
    const { flows, packets, health, files } = traffic;
    expect(
      flows.start.every((time, at) => Number.isFinite(time) && (at === 0 || time >= flows.start[at - 1])),
    ).toBe(true);
    for (const { flow = -1 } of eventsIn(traffic)) expect(flow).toBeLessThan(flows.count);
    return [
      flowLines(traffic),
      eventsIn(traffic),
      [...flows.record],
      [...flows.start],
      [...packets.flow],
      health,
      files[0].records,
    ];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    expect(error.message).toMatch(/^t1: [^\n]+$/);
    return error.message;
  }
}

test('the size of the stretches changes nothing', () =>
  fc.assert(
    fc.asyncProperty(table, fc.integer({ min: 7, max: 400 }), async (text, stretchBytes) => {
      expect(await outcome(text, stretchBytes)).toEqual(await outcome(text));
    }),
    { seed: 1, numRuns: 80 },
  ));

test('pairing loses no packet, and does not depend on the order of the rows', () =>
  fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(event, { minLength: 1, selector: ({ second }) => second % 50 }),
      async (events) => {
        const [{ header, row }] = FORMATS;
        const rows = events.map((one) => row({ ...one, note: '' }));
        const traffic = await readText(lines(...header, ...rows));
        const sum = (values) => [...values].reduce((total, value) => total + value, 0);
        expect(sum(traffic.flows.srcPackets) + sum(traffic.flows.dstPackets)).toBe(
          sum(events.map(({ packets }) => packets)),
        );
        expect(flowLines(await readText(lines(...header, ...rows.reverse())))).toEqual(flowLines(traffic));
      },
    ),
    { seed: 2, numRuns: 50 },
  ));

test('any cut or changed byte gives flows or a one-line error', () =>
  fc.assert(
    fc.asyncProperty(
      table,
      fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",\n\r:.-#9 ')))), {
        maxLength: 6,
      }),
      fc.nat(),
      async (text, changes, cut) => {
        const bytes = Buffer.from(text);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        await outcome(bytes.subarray(0, bytes.length - (cut % 2 ? cut % bytes.length : 0)));
      },
    ),
    { seed: 3, numRuns: 400 },
  ));
