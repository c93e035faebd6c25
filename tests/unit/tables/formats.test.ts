import { expect, test } from 'vitest';
import { textAt } from '@engine/traffic/text-dictionary';
import { flowLines, lines, readText, startsOf } from '../../support/tables';

const ZEEK =
  'ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto service duration conn_state orig_pkts orig_ip_bytes resp_pkts resp_ip_bytes tunnel_parents';
const tabs = (row) => row.replace(/(?<! ) (?! )/g, '\t');

test('Zeek: comments, rows out of order, ICMP and labels after three spaces', async () => {
  const traffic = await readText(
    lines(
      '#separator \\x09',
      tabs(`#fields ${ZEEK}   label   detailed-label`),
      tabs('1700000005.25 C1 10.0.0.1 40000 192.0.2.1 443 tcp ssl 1.5 SF 5 500 4 4000 -   Malicious   C&C'),
      tabs('1700000001.5 C2 fe80::1 135 ff02::1 136 icmp - - OTH 1 72 0 0 (empty)   Benign   -'),
      '#close\t2023',
    ),
  );
  expect(flowLines(traffic)).toEqual([
    'icmp6 fe80::1 > ff02::1 OTH 1/0 72/0 Benign',
    'tcp 10.0.0.1:40000 > 192.0.2.1:443 SF 5/4 500/4000 tls C&C',
  ]);
  expect([...traffic.flows.record]).toEqual([2, 1]);
  expect([traffic.flows.icmpType[0], traffic.flows.icmpCode[0]]).toEqual([135, -1]);
  expect(traffic).toMatchObject({ packetCount: 10, span: { start: 1700000001.5, end: 1700000006.75 } });
});

test('Suricata: flows, alerts and offsets', async () => {
  const ends = { src_ip: '10.0.0.1', src_port: 40000, dest_ip: '192.0.2.1', dest_port: 80, proto: 'TCP' };
  const flow = {
    start: '2024-01-02T08:00:00.5+0800',
    end: '2024-01-02T08:00:03+0800',
    pkts_toserver: 1,
    pkts_toclient: 1,
    bytes_toserver: 74,
    bytes_toclient: 54,
  };
  const records = [
    { timestamp: '2024-01-02T08:00:00+0800', event_type: 'stats', stats: { uptime: 8 } },
    {
      timestamp: '2024-01-02T08:00:01+0800',
      event_type: 'alert',
      ...ends,
      flow,
      alert: { signature: 'Probe' },
    },
    {
      timestamp: '2024-01-02T08:01:00+0800',
      event_type: 'flow',
      ...ends,
      flow,
      tcp: { tcp_flags_ts: '02', tcp_flags_tc: '14' },
    },
  ];
  const traffic = await readText(lines(...records.map((record) => JSON.stringify(record))));
  expect(flowLines(traffic)).toEqual(['tcp 10.0.0.1:40000 > 192.0.2.1:80 REJ 1/1 74/54']);
  expect(startsOf(traffic)).toEqual(['2024-01-02T00:00:00.500Z']);
  expect(traffic.alerts).toMatchObject([
    { signature: 'Probe', time: 1704153601, src: '10.0.0.1', dport: 80 },
  ]);
  expect(traffic.health.skipped).toEqual({ 'not a flow record': 1 });
});

test('Argus: named and hex ports, flags, totals, and times of day over midnight', async () => {
  const traffic = await readText(
    lines(
      'StartTime,Proto,SrcAddr,Sport,Dir,DstAddr,Dport,State,TotPkts,TotBytes,SrcBytes',
      '23:59:58.1,man,0,0,,0,0,STA,0,0,0',
      '23:59:58.2,arp,10.0.0.1,,  who,10.0.0.9,,INT,1,60,60',
      '23:59:59.5,tcp,10.0.0.1,0x9c40,   ->,192.0.2.1,https,FSPA_FSPA,9,900,300',
      '00:00:01.5,icmp,192.0.2.1,0x0103,   ->,10.0.0.1,0xbeef,URH,1,70,70',
    ),
  );
  expect(flowLines(traffic)).toEqual([
    'tcp 10.0.0.1:40000 > 192.0.2.1:443 SF 5/4 300/600',
    'icmp 192.0.2.1 > 10.0.0.1 OTH 1/0 70/0',
  ]);
  expect([traffic.flows.icmpType[1], traffic.flows.icmpCode[1]]).toEqual([3, 1]);
  expect([...traffic.flows.start]).toEqual([86399.5, 86401.5]);
  expect(traffic.health.skipped).toEqual({ 'management record': 1, ARP: 1 });
});

test('CICFlowMeter: day first, PM, microseconds, and protocol 0', async () => {
  const traffic = await readText(
    lines(
      'Src IP, Src Port, Dst IP, Dst Port, Protocol, Timestamp, Flow Duration, Tot Fwd Pkts, Tot Bwd Pkts, TotLen Fwd Pkts, Flow Byts/s, Label',
      '10.0.0.1,5000,10.0.0.2,53,17,03/04/2024 01:02:03 PM,2500000,1,1,40.0,Infinity,BENIGN',
      '8.6.0.1,0,8.0.6.4,0,0,03/04/2024 12:02:03 AM,-1,3,0,0.0,NaN,BENIGN',
    ),
  );
  expect(flowLines(traffic)).toEqual([
    '0 8.6.0.1 > 8.0.6.4 OTH 3/0 0/0 BENIGN',
    'udp 10.0.0.1:5000 > 10.0.0.2:53 SF 1/1 40/0 BENIGN',
  ]);
  expect(startsOf(traffic)).toEqual(['2024-04-03T00:02:03.000Z', '2024-04-03T13:02:03.000Z']);
  expect([...traffic.flows.duration]).toEqual([0, 2.5]);
});

test('UNSW-NB15 without its header', async () => {
  const row = (category, label) =>
    [
      '10.0.0.1,1390,10.0.0.2,80,tcp,FIN,0.5,132,164,31,29,0,0,http,1,1,4,3',
      ...Array(10).fill(0),
      1421927414,
      1421927415,
      ...Array(17).fill(0),
      category,
      label,
    ].join();
  expect(flowLines(await readText(lines(row('', 0), row('Exploits', 1))))).toEqual([
    'tcp 10.0.0.1:1390 > 10.0.0.2:80 SF 4/3 132/164 http 0',
    'tcp 10.0.0.1:1390 > 10.0.0.2:80 SF 4/3 132/164 http Exploits',
  ]);
});

test('SiLK: padded bars, and ICMP in the port', async () => {
  const traffic = await readText(
    lines(
      '      sIP|      dIP|sPort|dPort|pro|packets|bytes|   flags|                  sTime|',
      ' 10.0.0.2| 10.0.0.1|    0|    0|  1|      2|  168|        |2024/01/02T00:00:05.000|',
      ' 10.0.0.1| 10.0.0.2|    0| 2048|  1|      2|  168|        |2024/01/02T00:00:05.000|',
    ),
  );
  expect(flowLines(traffic)).toEqual(['icmp 10.0.0.1 > 10.0.0.2 OTH 2/2 168/168']);
  expect(traffic.flows.icmpType[0]).toBe(8);
});

test('AWS, with and without its header', async () => {
  const rows = [
    '2 1 eni-1 10.0.0.2 192.0.2.9 22 50000 6 3 300 1700000040 1700000100 ACCEPT OK',
    '2 1 eni-1 192.0.2.9 10.0.0.2 50000 22 6 4 400 1700000045 1700000100 ACCEPT OK',
    '2 1 eni-1 - - - - - - - 1700000100 1700000160 - NODATA',
  ];
  const header =
    'version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status';
  for (const text of [lines(header, ...rows), lines(...rows)]) {
    const traffic = await readText(text);
    expect(flowLines(traffic)).toEqual(['tcp 192.0.2.9:50000 > 10.0.0.2:22 4/3 400/300']);
    expect(traffic.health).toMatchObject({ skipped: { 'NODATA row': 1 }, clockPrecision: 60 });
  }
});

test('Wireshark: ports from Info or from the neighbour, DNS by its id, and the packet index', async () => {
  const rows = [
    ['Maker_01:02:03', 'Broadcast', 'ARP', 'Who has 10.0.0.2? Tell 10.0.0.1'],
    ['10.0.0.1', '10.0.0.2', 'DNS', 'Standard query 0x0001 A One.example'],
    ['10.0.0.1', '10.0.0.2', 'DNS', 'Standard query 0x0002 A two.example'],
    ['10.0.0.2', '10.0.0.1', 'DNS', 'Standard query response 0x0001 No such name A One.example'],
    ['10.0.0.1', '192.0.2.1', 'TCP', '40000 → 80 [SYN] Seq=0'],
    ['192.0.2.1', '10.0.0.1', 'TCP', '[TCP Retransmission] http  >  40000 [SYN, ACK] Seq=0'],
    ['10.0.0.1', '192.0.2.1', 'TCP', '40000 → 80 [ACK] Seq=1'],
    ['10.0.0.1', '192.0.2.1', 'HTTP', 'GET /a,""b"" HTTP/1.1 '],
  ].map(
    ([src, dst, protocol, info], at) =>
      `"${at + 1}","0.${at}","${src}","${dst}","${protocol}","100","${info}"`,
  );
  const traffic = await readText(
    lines('"No.","Time","Source","Destination","Protocol","Length","Info"', ...rows),
  );
  expect(flowLines(traffic)).toEqual([
    'udp 10.0.0.1 > 10.0.0.2:53 SF 1/1 100/100 dns one.example',
    'udp 10.0.0.1 > 10.0.0.2:53 S0 1/0 100/0 dns two.example',
    'tcp 10.0.0.1:40000 > 192.0.2.1:80 S1 3/1 300/100 http',
  ]);
  const { packets, texts, flows } = traffic;
  expect([...packets.flow]).toEqual([-1, 0, 1, 0, 2, 2, 2, 2]);
  expect([textAt(texts, packets.protocol[0]), textAt(texts, packets.info[7])]).toEqual([
    'ARP',
    'GET /a,"b" HTTP/1.1',
  ]);
  expect([flows.reply[0], textAt(texts, flows.url[2])]).toEqual([4, '/a,"b"']);
});

test('tshark: both address families, a quoted header and a tunnel', async () => {
  const traffic = await readText(
    lines(
      ...[
        'frame.time_epoch|ip.src|ip.dst|ipv6.src|ipv6.dst|ip.proto|udp.srcport|udp.dstport|ip.len|frame.len',
        '1.5|||2001:db8::1|2001:db8::2||5000|123||110',
        '2.5|10.0.0.2,10.0.0.1|10.0.0.1,10.0.0.2|||1,17|5000|9|56,28|70',
        '3.5|192.0.2.1,10.0.0.3|192.0.2.2,10.0.0.4|||47,17|5001|123|100,76|114',
      ].map((row) => row.replaceAll('|', '\t')),
    ),
  );
  expect(flowLines(traffic)).toEqual([
    'udp 2001:db8::1:5000 > 2001:db8::2:123 S0 1/0 110/0',
    'icmp 10.0.0.2 > 10.0.0.1 OTH 1/0 56/0',
    'udp 10.0.0.3:5001 > 10.0.0.4:123 S0 1/0 76/0',
  ]);
});

test('NSL-KDD as published: neither label nor difficulty is a feature', async () => {
  const row = (start, end) => [start, ...Array(35).fill('0.00'), end].join();
  const { table, flows, texts, provides } = await readText(
    lines(row('0,tcp,http,SF,181,5450', 'normal,21'), row('2,udp,private,S0,1,0', 'satan.,3')),
  );
  expect([table!.numeric.length, table!.categorical.map(({ name }) => name)]).toEqual([
    38,
    ['protocol_type', 'service', 'flag'],
  ]);
  expect(table!.numeric[1]).toEqual({ name: 'src_bytes', values: Float32Array.of(181, 1) });
  expect(Array.from(flows.label, (code) => textAt(texts, code))).toEqual(['normal', 'satan']);
  expect(provides).toMatchObject({ addresses: false, labels: true });
});

test('a table of features: missing values, bad rows, and a label of another name', async () => {
  const text = lines(
    'id,size,colour,truth',
    '1,1.5,red,a',
    '2,Infinity,blue,b',
    ',,,',
    '3,big,red,a',
    '4,2,red,b',
  );
  const { table, flows, health } = await readText(text, { labelColumn: 'Truth' });
  expect(table).toEqual({
    rows: 3,
    numeric: [{ name: 'size', values: Float32Array.of(1.5, NaN, 2) }],
    categorical: [{ name: 'colour', codes: Uint32Array.of(0, 1, 0), levels: 2, labels: ['red', 'blue'] }],
  });
  expect([...flows.record]).toEqual([1, 2, 4]);
  expect(health.warnings).toEqual([
    't1: skipped 1 unreadable row; line 5: "big" in column "size" is not a number',
  ]);
});
