import { describe, expect, test } from 'vitest';
import { flowLines, jsonLines, lines, readText } from '../../support/tables';

const START = 1710065100;
const FLOW = 'tcp 10.0.0.1:40000 > 192.0.2.2:443';
const EVE_ENDS = { src_ip: '10.0.0.1', src_port: 40000, dest_ip: '192.0.2.2', dest_port: 443, proto: 'TCP' };
const in2024 = { mappings: [{ header: [], columns: {}, year: 2024 }] };

async function expectFlows(content, flows, options = {}) {
  const traffic = await readText(content, options);
  expect([flowLines(traffic), traffic.flows.start[0], traffic.health.warnings]).toEqual([flows, START, []]);
  return traffic;
}

const PACKET =
  'IN=eth0 OUT= SRC=10.0.0.1 DST=192.0.2.2 LEN=60 TOS=0x00 PREC=0x00 TTL=64 ID=1 DF PROTO=TCP SPT=40000 DPT=443 WINDOW=1 RES=0x00 SYN URGP=0';
const DROPPED = `${FLOW} S0 blocked 1/0 60/0`;

describe('iptables', () => {
  test.each([
    '2024-03-10T11:05:00,000000+01:00',
    '[Sun Mar 10 10:05:00 2024]',
    'Sun Mar 10 10:05:00 2024 kern.warn kernel:',
    'Sun 2024-03-10 11:05:00 CET gw kernel:',
    '2024-03-10 10:05:00 UTC gw kernel:',
    '2024-03-10 10:05:00 FGT kernel:',
    '2024:03:10-10:05:00 gw ulogd[4]:',
    `${START}.000000 gw kernel:`,
    '/var/log/ufw.log.1:2024-03-10T10:05:00Z gw kernel:',
    '171 <4>1 2024-03-10T10:05:00Z gw kernel - - -',
  ])('after the header %s', (header) => expectFlows(lines(`${header} DROP ${PACKET}`), [DROPPED]));

  test('with a German month', () =>
    expectFlows(lines(`Mär 10 10:05:00 gw kernel: DROP ${PACKET}`), [DROPPED], in2024));

  test("with the kernel's own clock, which has no date", async () => {
    const { flows, health } = await readText(lines(`[   12.500000] DROP ${PACKET}`));
    expect([flows.start[0], health.warnings]).toEqual([
      12.5,
      [expect.stringContaining('count from no date')],
    ]);
  });

  const logged = (prefix) => lines(`2024-03-10T10:05:00Z block-gw kernel: [1.5] ${prefix}${PACKET}`);

  test.each([
    '[WAN_IN-default-D]',
    '[WAN_LOCAL-R-20] DESCR="x" ',
    'IPTablesDropped: ',
    'rule=5 DROP ',
    'INPUTDROP',
  ])('the prefix %s blocks', (prefix) => expectFlows(logged(prefix), [DROPPED]));

  test.each(['[LAN_IN-2000-A]', '[BLOCKLIST ALLOW] ', 'accept dropbear '])(
    'the prefix %s does not',
    (prefix) => expectFlows(logged(prefix), [`${FLOW} 1/0 ?`]),
  );

  test('a prefix that tells neither gets a warning', async () =>
    expect((await readText(logged('fw: '))).health.warnings).toEqual([
      expect.stringContaining('does not say'),
    ]));

  test("far down in a system's log", async () => {
    const others = Array(30000).fill('2024-03-10T10:00:00Z gw dhcpd[1]: 10.0.0.7 is leased via 10.0.0.254');
    await expectFlows(lines(...others) + logged('DROP '), [DROPPED]);
    await expect(readText(lines(...others))).rejects.toThrow(/no line of this log is of a firewall/);
  });
});

describe('CEF', () => {
  const ENDS = 'src=10.0.0.1 spt=40000 dst=192.0.2.2 dpt=443 proto=6';

  test.each([
    `FTNTFGTeventtime=${START + 2} FTNTFGTduration=2 FTNTFGTsentpkt=5 FTNTFGTrcvdpkt=7`,
    'cn1=2 cn1Label=Duration cn2=5 cn2Label=Packets Sent cn3=7 cn3Label=Packets Received',
  ])('FortiGate calls what the source sent "out": %s', (rest) =>
    expectFlows(
      lines(
        `2024-03-10T10:05:02Z fw CEF: 0|Fortinet|Fortigate|v6|13|close|3|FTNTFGTlogid=13 cat=traffic:forward ${ENDS} act=close out=300 in=9000 ${rest}`,
      ),
      [`${FLOW} SF 5/7 300/9000`],
    ),
  );

  test("Palo Alto's start of a session is no second flow, and no label is taken for the truth", async () => {
    const line = (stage, rest) =>
      `CEF:0|Palo Alto Networks|PAN-OS|10|${stage}|TRAFFIC|1|start=Mar 10 2024 10:05:00 GMT ${ENDS} cn1Label=SessionID cn1=7 cs1Label=Rule cs1=out all outcome=success ${rest}`;
    const end =
      'in=300 out=9000 PanOSPacketsSent=5 PanOSPacketsReceived=7 reason=tcp-fin cn3Label=Elapsed time in seconds cn3=2';
    const { flows } = await expectFlows(lines(line('start', 'in=60 out=0'), line('end', end)), [
      `${FLOW} SF 5/7 300/9000`,
    ]);
    expect(flows.duration[0]).toBe(2);
  });

  test('a URL cannot pass for the source, and IPv6 has keys of its own', () =>
    expectFlows(
      lines(
        `CEF:0|Maker|Wall|1|Log|a=b|3|rt=${START}000 request=http://a/?x=1;src=6.6.6.6 msg=see src\\=7.7.7.7 ${ENDS}`,
        `CEF:0|Maker|Wall|1|Log|x|3|rt=${START}000 c6a2=fd00::1 c6a2Label=From c6a3=fd00::2 spt=1 dpt=23 proto=6 act=Drop`,
      ),
      [`${FLOW} 1/0 ?`, 'tcp fd00::1:1 > fd00::2:23 S0 blocked 1/0 ?'],
    ));
});

test.each(
  Object.entries({
    Sophos:
      'date=2024-03-10 time=11:05:00 timezone="CET" log_id=1 status="Deny" src_ip=10.0.0.1 dst_ip=192.0.2.2 protocol="TCP" src_port=40000 dst_port=443 sent_bytes=60 recv_bytes=0',
    'Check Point': `<134>1 2024-03-10T10:05:00Z gw CheckPoint 1 - [action:"Drop"; flags:"411908"; origin:"10.9.9.9"; dst:"192.0.2.2"; proto:"6"; s_port:"40000"; service:"443"; src:"10.0.0.1"; bytes:"60"]`,
    Meraki: `<134>1 ${START}.000000000 mx flows src=10.0.0.1 dst=192.0.2.2 protocol=tcp len=60 sport=40000 dport=443 pattern: deny all`,
    LEEF: `LEEF:2.0|Maker|Wall|1|x|^|devTime=${START}000^src=10.0.0.1^dst=192.0.2.2^srcPort=40000^dstPort=443^proto=tcp^srcBytes=60^action=deny`,
    Cisco:
      '2024-03-10T10:05:00Z fw %FTD-6-430002: AccessControlRuleAction: Block, SrcIP: 10.0.0.1, DstIP: 192.0.2.2, SrcPort: 40000, DstPort: 443, Protocol: tcp, InitiatorBytes: 60',
    "FortiGate's security profile": `eventtime=${START} srcip=10.0.0.1 srcport=40000 dstip=192.0.2.2 dstport=443 proto=6 action="accept" utmaction="block" sentbyte=60`,
    OPNsense:
      '2024-03-10T10:05:00Z filterlog:8,,,02f4bab0-31b5-7d1e-3055-3ce08e0ec131,em0,match,block,in,4,0x0,,64,0,0,DF,6,tcp,60,10.0.0.1,192.0.2.2,40000,443,0,S',
  }),
)('a blocked connection as %s logs it', (_, line) => expectFlows(lines(line), [DROPPED]));

test("Juniper: a session's creation and end are one flow, and a denial is blocked", () => {
  const line = (second, event, session, rest = '') =>
    `<14>1 2024-03-10T10:05:0${second}Z srx RT_FLOW - RT_FLOW_SESSION_${event} [junos@2636.1 source-address="10.0.0.1" source-port="40000" destination-address="192.0.2.2" destination-port="443" protocol-id="6" source-zone-name="a" session-id="${session}" ${rest}]`;
  const totals =
    'packets-from-client="5" bytes-from-client="300" packets-from-server="7" bytes-from-server="9000"';
  return expectFlows(
    lines(line(0, 'CREATE', 1), line(2, 'CLOSE', 1, `${totals} elapsed-time="2"`), line(3, 'DENY', 2)),
    [`${FLOW} 5/7 300/9000`, `${FLOW} S0 blocked 1/0 ?`],
  );
});

describe('logs that went through another service', () => {
  const aws = ['a', 'b'].map(
    (eni) => `2 1 eni-${eni} 10.0.0.1 192.0.2.2 40000 443 6 5 300 ${START} ${START} ACCEPT OK`,
  );
  const twice = (header, row) => lines(header, row('a'), row('b'));

  test.each(
    Object.entries({
      "CloudWatch's export": lines(...aws.map((line) => `2024-03-10T10:09:00.000Z ${line}`)),
      "CloudWatch's CSV": lines('timestamp,message', ...aws.map((line) => `1,${line}`)),
      "CloudWatch's JSON": JSON.stringify(
        { events: aws.map((message) => ({ timestamp: 1, message })) },
        null,
        1,
      ),
      "Firehose's batches": aws
        .map((message) => JSON.stringify({ logEvents: [{ id: '1', message }] }))
        .join(''),
      'directions in place of interfaces': twice(
        'srcaddr dstaddr srcport dstport protocol packets bytes start action flow-direction',
        (id) => `10.0.0.1 192.0.2.2 40000 443 6 5 300 ${START} ACCEPT ${id === 'a' ? 'egress' : 'ingress'}`,
      ),
      "a shipper's JSON with its own addresses": jsonLines(
        ...aws.map((message) => ({ host: { ip: '10.9.9.9' }, agent: { ip: '10.9.9.8' }, message })),
      ),
      'a longer custom format': lines(...aws.map((line) => `${line} vpc-1 subnet-1`)),
      Athena: twice(
        'interfaceid,sourceaddress,destinationaddress,sourceport,destinationport,protocol,numpackets,numbytes,starttime',
        (eni) => `${eni},10.0.0.1,192.0.2.2,40000,443,6,5,300,${START}`,
      ),
      'a query that renamed columns': twice(
        '@timestamp,interfaceId,srcAddr,dstAddr,srcPort,dstPort,proto,packets,Total (KB)',
        (eni) => `2024-03-10 10:05:00,${eni},10.0.0.1,192.0.2.2,40000,443,6,5,0.3`,
      ),
      'instances in place of interfaces': twice(
        'instance-id srcaddr dstaddr srcport dstport protocol packets bytes start',
        (id) => `i-${id} 10.0.0.1 192.0.2.2 40000 443 6 5 300 ${START}`,
      ),
      BigQuery: twice(
        'reporter,src_ip,dest_ip,src_port,dest_port,protocol,packets_sent,bytes_sent,start_time',
        (side) => `${side},10.0.0.1,192.0.2.2,40000,443,6,5,300,2024-03-10 10:05:00 UTC`,
      ),
    }),
  )('both ends of a cloud count once in %s', (_, text) => expectFlows(text, [`${FLOW} 5/0 300/0`]));

  test("a known format's column that is still not understood is named", async () => {
    const text = lines(
      'interface-id,srcaddr,dstaddr,dstport,start,my bytes',
      `a,10.0.0.1,192.0.2.2,443,${START},300`,
    );
    expect((await readText(text)).health.warnings).toEqual([
      expect.stringContaining('"my bytes" was not used'),
    ]);
  });

  test("so is a known format's protocol that cannot be read", async () => {
    const { health } = await readText(
      lines('interface-id,srcaddr,dstaddr,protocol,start', `a,10.0.0.1,192.0.2.2,stream,${START}`),
    );
    expect(health.warnings).toEqual([expect.stringContaining('are no protocols')]);
  });

  test("journald's JSON gives its time to the line", () =>
    expectFlows(jsonLines({ __REALTIME_TIMESTAMP: `${START}000000`, MESSAGE: `DROP ${PACKET}` }), [DROPPED]));

  test("Splunk's CSV doubles the quotes of a line", () => {
    const line = `eventtime=${START} srcip=10.0.0.1 srcport=40000 dstip=192.0.2.2 dstport=443 proto=6 action=""deny"" sentbyte=60`;
    return expectFlows(lines('_time,_raw', `2024-03-10T10:09:00Z,"${line}"`), [DROPPED]);
  });

  test("Palo Alto's logging service has names of its own, and a duration under any name is kept", async () => {
    const session = {
      SourceAddress: '10.0.0.1',
      SourcePort: 40000,
      DestinationAddress: '192.0.2.2',
      DestinationPort: 443,
      Protocol: 'tcp',
      BytesSent: 300,
      BytesReceived: 9000,
      SessionEndReason: 'tcp-fin',
      TimeGenerated: '2024-03-10T10:05:03Z',
      SessionStartTime: '2024-03-10T10:05:00Z',
    };
    for (const name of ['SessionDuration', 'flow_duration']) {
      const { flows } = await expectFlows(jsonLines({ ...session, [name]: 2 }), [`${FLOW} SF 1/1 300/9000`]);
      expect(flows.duration[0]).toBe(2);
    }
  });

  test("CloudWatch's export of Network Firewall has a time and an envelope, and the verdict counts", async () => {
    const event = {
      timestamp: '2024-03-10T10:05:00+0000',
      event_type: 'alert',
      ...EVE_ENDS,
      alert: { action: 'allowed' },
      verdict: { action: 'drop' },
    };
    const traffic = await readText(
      lines(`2024-03-10T10:09:00.000Z ${JSON.stringify({ firewall_name: 'a', event })}`),
    );
    expect([flowLines(traffic), traffic.flows.start[0]]).toEqual([[`${FLOW} S0 blocked 1/0 ?`], START]);
  });

  test("Suricata's record of a drop, by syslog", async () => {
    const record = JSON.stringify({ timestamp: '2024-03-10T10:05:00+0000', event_type: 'drop', ...EVE_ENDS });
    const traffic = await readText(lines(`Mar 10 10:05:02 ids suricata[1]: ${record}`));
    expect([flowLines(traffic), traffic.flows.start[0], traffic.alerts]).toEqual([
      [`${FLOW} S0 blocked 1/0 ?`],
      START,
      [],
    ]);
  });
});
