import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { flowLines, jsonLines, lines, readText, startsOf } from '../../support/tables';

const START = 1710065100;
const FLOW = 'tcp 10.0.0.1:40000 > 10.0.0.2:443';
const in2024 = { mappings: [{ header: [], columns: {}, year: 2024 }] };

async function expectFlows(content, flows, options = {}) {
  const traffic = await readText(content, options);
  expect(flowLines(traffic)).toEqual(flows);
  expect([traffic.flows.start[0], traffic.health.warnings]).toEqual([START, []]);
  return traffic;
}

describe('clouds', () => {
  const aws = (eni, ends, counts, late = 0, action = 'ACCEPT') =>
    `2 1 eni-${eni} ${ends} 6 ${counts} ${START + late} ${START + late + 50} ${action} OK`;
  const [out, back] = ['10.0.0.1 10.0.0.2 40000 443', '10.0.0.2 10.0.0.1 443 40000'];

  test('AWS: both interfaces count once, although they cut the traffic differently', async () => {
    const rows = [
      aws('a', out, '6 600'),
      aws('a', out, '4 400', 60),
      aws('b', out, '9 900', 20),
      aws('b', back, '5 5000', 20),
      aws('a', back, '5 5000'),
    ];
    const { health, packetCount } = await expectFlows(lines(...rows), [`${FLOW} 10/5 1000/5000`]);
    expect([health.skipped, packetCount]).toEqual([{ duplicate: 2 }, 15]);
  });

  test('AWS: what the receiver rejects is blocked', () =>
    expectFlows(lines(aws('a', out, '1 60'), aws('b', out, '1 60', 0, 'REJECT')), [
      `${FLOW} S0 blocked 1/0 60/0`,
    ]));

  const tuples = (...texts) =>
    texts.map(([late, rest]) => `${START + late},10.0.0.1,10.0.0.2,40000,443,${rest}`);
  const nsg = (mac, flowTuples) => ({ properties: { flows: [{ rule: 'r', flows: [{ mac, flowTuples }] }] } });
  const vnet = (flowTuples) => ({
    macAddress: 'A',
    flowRecords: { flows: [{ flowGroups: [{ flowTuples }] }] },
  });

  test('Azure: intervals add up, a new beginning is a new flow, and the other end is a copy', async () => {
    const side = (way) =>
      tuples([0, `T,${way},A,B,,,,`], [300, `T,${way},A,C,2,200,1,100`], [600, `T,${way},A,E,3,300,2,900`]);
    const records = [nsg('A', side('O')), nsg('B', side('I')), nsg('A', tuples([900, 'T,O,D,B,,,,']))];
    for (const text of [
      JSON.stringify({ records }),
      JSON.stringify({ records }, null, 2),
      jsonLines(...records),
    ]) {
      const { flows } = await expectFlows(text, [`${FLOW} 5/3 500/1000`, `${FLOW} S0 blocked 1/0 ?`]);
      expect(flows.duration[0]).toBe(600);
    }
  });

  test('Azure: what the groups of a subnet and of its interface both log counts once', async () => {
    const record = nsg('A', tuples([0, 'T,O,A,B,,,,'], [1, 'T,O,A,E,3,300,2,900']));
    const records = ['SUBNET', 'NIC'].map((name) => ({ ...record, resourceId: `/GROUPS/${name}` }));
    await expectFlows(JSON.stringify({ records }), [`${FLOW} 3/2 300/900`]);
  });

  test('Azure: virtual networks, and version 1 without counts', async () => {
    const own = vnet(tuples([0, '6,O,B,NX,0,0,0,0'], [1, '6,O,E,NX,3,300,2,900']));
    await expectFlows(JSON.stringify({ records: [own] }), [`${FLOW} 3/2 300/900`]);
    await expectFlows(JSON.stringify({ records: [nsg('A', tuples([0, 'T,O,A']))] }), [`${FLOW} 1/0 ?`]);
  });

  const google = (reporter, [src_ip, dest_ip, src_port, dest_port], bytes) => ({
    note: 'braces { and " and [ in a text',
    jsonPayload: {
      reporter,
      connection: { src_ip, dest_ip, src_port: +src_port, dest_port: +dest_port, protocol: 6 },
      bytes_sent: String(bytes),
      packets_sent: '2',
      start_time: '2024-03-10T10:05:00Z',
      end_time: '2024-03-10T10:05:01Z',
    },
  });
  const entries = [
    google('SRC', out.split(' '), 100),
    google('DEST', out.split(' '), 100),
    google('SRC', back.split(' '), 900),
  ];

  test.each(
    Object.entries({
      lines: jsonLines(...entries),
      'an array on one line': JSON.stringify(entries),
      'an array in a code block': `\`\`\`json\n${JSON.stringify(entries)}\n\`\`\`\n`,
      'a list beside a time and an address': JSON.stringify({ ts: 1, sensor: '10.9.9.9', entries }),
      'an indented array': JSON.stringify(entries, null, 2),
      'an indented array in UTF-16': Buffer.from(`\ufeff${JSON.stringify(entries, null, 2)}`, 'utf16le'),
      'indented records in a row': entries.map((entry) => JSON.stringify(entry, null, 2)).join('\n'),
      'an array deep in an object': JSON.stringify({
        took: 3,
        hits: { hits: entries.map((_source) => ({ _source })) },
      }),
    }),
  )('Google, as %s', (_, text) => expectFlows(text, [`${FLOW} 2/2 100/900`]));

  test('an array of megabytes on one line, cut short, keeps its whole records', async () => {
    const many = Array.from({ length: 6000 }, (_, at) =>
      google('SRC', ['10.0.0.1', '10.0.0.2', 30000 + at, 443], 1),
    );
    const { flows, health } = await readText(JSON.stringify(many).slice(0, -50));
    expect([flows.count, health.warnings]).toEqual([5999, [expect.stringContaining('cut short')]]);
  });

  test('nested JSON of no known format is guessed', () =>
    expectFlows(
      jsonLines({
        _source: {
          '@timestamp': '2024-03-10T10:05:00Z',
          source: { ip: '10.0.0.1', port: 40000, bytes: 100 },
          destination: { ip: '10.0.0.2', port: 443, bytes: 900 },
          network: { transport: 'tcp' },
        },
      }),
      [`${FLOW} 1/1 100/900`],
    ));

  test('Parquet', async () => {
    const row = {
      account_id: '1',
      interface_id: 'eni-a',
      srcaddr: '10.0.0.1',
      dstaddr: '10.0.0.2',
      srcport: 40000,
      dstport: 443,
      protocol: 6,
      packets: 3n,
      bytes: 300n,
      start: new Date(1000 * START),
      note: 'a,"b',
    };
    const file = Buffer.from(
      parquetWriteBuffer({
        columnData: Object.entries(row).map(([name, value]) => ({ name, data: [value] })),
      }),
    );
    await expectFlows(file, [`${FLOW} 3/0 300/0`]);
    await expect(readText(file.subarray(0, -20))).rejects.toThrow(/^t1: the Parquet file is damaged/);
  });
});

describe('firewalls', () => {
  test('Palo Alto by syslog: the start of a session is no second flow', async () => {
    const line = (type, stage, session, action, counts, ending) =>
      `<14>Mar 10 10:05:02 fw 1,2024/03/10 10:05:02,0071,${type},${stage},1,2024/03/10 10:05:02,10.0.0.1,10.0.0.2,,,"out, all",,,ssl,vsys1,a,b,e1,e2,fwd,,${session},1,40000,443,0,0,0x0,tcp,${action},${counts[0] + counts[1]},${counts[0]},${counts[1]},${counts[2] + counts[3]},2024/03/10 10:05:00,2,any,0,1,0x0,x,y,0,${counts[2]},${counts[3]},${ending},0`;
    const text = lines(
      line('TRAFFIC', 'start', 5, 'allow', [60, 0, 1, 0], 'n/a'),
      line('THREAT', 'url', 5, 'alert', [0, 0, 0, 0], ''),
      line('TRAFFIC', 'end', 5, 'allow', [300, 9000, 3, 7], 'tcp-fin'),
      line('TRAFFIC', 'deny', 0, 'reset-both', [60, 0, 1, 0], 'policy-deny'),
    );
    await expectFlows(text, [`${FLOW} SF 3/7 300/9000 tls`, `${FLOW} S0 blocked 1/0 60/0 tls`]);
  });

  test('FortiGate: its time is the end, in its own zone, and interim totals do not add up', async () => {
    const line = (time, rest) =>
      `<189>date=2024-03-10 time=${time} tz="+0100" logid="13" type="traffic" msg="x dstip=1.1.1.1" sessionid=9 srcip=10.0.0.1 srcport=40000 dstip=10.0.0.2 dstport=443 proto=6 ${rest}`;
    const text = lines(
      line('11:07:00', 'action="accept" duration=120 sentbyte=100 rcvdbyte=500 sentpkt=2 rcvdpkt=2'),
      'date=2024-03-10 time=11:08:00 logid="1" type="event" msg="Admin login"',
      line('11:09:00', 'action="close" duration=240 sentbyte=300 rcvdbyte=900 sentpkt=5 rcvdpkt=4'),
    );
    await expectFlows(text, [`${FLOW} SF 5/4 300/900`]);
  });

  const kernel = (time, prefix, sport) =>
    `${time} gw kernel: [12.5] ${prefix}IN=eth0 OUT= MAC=00:11 SRC=10.0.0.1 DST=10.0.0.2 LEN=60 TOS=0x00 PREC=0x00 TTL=64 ID=1 DF PROTO=TCP SPT=${sport} DPT=443 WINDOW=64240 RES=0x00 SYN URGP=0`;

  test('iptables among other messages: retries join, and what passed has an unknown size', async () => {
    const text = lines(
      'Mar 10 10:04:00 gw cron[1]: started',
      kernel('Mar 10 10:05:00', '[UFW BLOCK] ', 40000),
      kernel('Mar 10 10:05:01', '[UFW BLOCK] ', 40000),
      kernel('Mar 10 10:05:02', '[UFW ALLOW] ', 40001),
    );
    await expect(readText(text)).rejects.toThrow(/"Mar 10" have no year; give it with --year/);
    await expectFlows(
      text,
      [`${FLOW} S0 blocked 2/0 120/0`, 'tcp 10.0.0.1:40001 > 10.0.0.2:443 1/0 ?'],
      in2024,
    );
  });

  test('a log without years runs on into the next', async () => {
    const traffic = await readText(
      lines(kernel('Dec 31 23:59:00', 'DROP', 1), kernel('Jan  1 00:01:00', 'DROP', 2)),
      in2024,
    );
    expect(startsOf(traffic)).toEqual(['2024-12-31T23:59:00.000Z', '2025-01-01T00:01:00.000Z']);
  });

  test('pfSense, with both families', () =>
    expectFlows(
      lines(
        '<134>1 2024-03-10T11:05:00.000000+01:00 fw filterlog 1 - - 4,,,1000,em0,match,block,in,4,0x0,,64,1,0,DF,6,tcp,60,10.0.0.1,10.0.0.2,40000,443,0,S,1,,64240,,mss',
        '<134>1 2024-03-10T11:05:01.000000+01:00 fw filterlog 1 - - 4,,,1000,em0,match,block,in,6,0x00,0x00000,1,UDP,17,20,fe80::1,ff02::1,546,547,20',
        '<134>1 2024-03-10T11:05:02.000000+01:00 fw filterlog 1 - - 4,,,1000,em0,match,pass,in,4,0x0,,64,1,0,DF,1,icmp,84,10.0.0.1,10.0.0.2,request,1,1',
      ),
      [
        `${FLOW} S0 blocked 1/0 60/0`,
        'udp fe80::1:546 > ff02::1:547 S0 blocked 1/0 60/0',
        'icmp 10.0.0.1 > 10.0.0.2 1/0 ?',
      ],
    ));

  test('Windows Firewall', () =>
    expectFlows(
      lines(
        '#Version: 1.5',
        '#Fields: date time action protocol src-ip dst-ip src-port dst-port size tcpflags tcpsyn tcpack tcpwin icmptype icmpcode info path',
        '2024-03-10 10:05:00 DROP TCP 10.0.0.1 10.0.0.2 40000 443 52 S 1 0 8192 - - - RECEIVE',
        '2024-03-10 10:05:01 ALLOW UDP 10.0.0.2 10.0.0.53 50000 53 0 - - - - - - - SEND',
      ),
      [`${FLOW} S0 blocked 1/0 52/0`, 'udp 10.0.0.2:50000 > 10.0.0.53:53 1/0 ?'],
    ));

  test.each([
    'CEF:0|Maker|Wall|1|5|Closed|3|rt=Mar 10 2024 10:05:00 src=10.0.0.1 spt=40000 dst=10.0.0.2 dpt=443 proto=TCP in=100 out=900 act=allow',
    'id=firewall time="2024-03-10 10:05:00 UTC" src=10.0.0.1:40000:X0 dst=10.0.0.2:443:X1 proto=tcp/https sent=100 rcvd=900',
    '2024-03-10T10:05:00Z fw [session source-address="10.0.0.1" source-port="40000" destination-address="10.0.0.2" destination-port="443" protocol-id="6" bytes-from-client="100" bytes-from-server="900"]',
  ])('other pairs: %s', (line) => expectFlows(lines(line), [`${FLOW} 1/1 100/900`]));
});
