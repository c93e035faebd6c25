import { expect, test } from 'vitest';
import { eventsIn, flowLines, jsonLines, readText, startsOf } from '../../support/tables';

const at = (second) => `2024-03-10T10:05:${String(second).padStart(2, '0')}.000000+0000`;
const out = {
  flow_id: 7,
  proto: 'TCP',
  src_ip: '10.0.0.1',
  src_port: 40000,
  dest_ip: '192.0.2.1',
  dest_port: 80,
};
const back = { ...out, src_ip: out.dest_ip, src_port: 80, dest_ip: out.src_ip, dest_port: 40000 };
const record = (second, ends, type, facts, more = {}) => ({
  timestamp: at(second),
  ...ends,
  event_type: type,
  [type]: facts,
  ...more,
});
const counts = { pkts_toserver: 5, pkts_toclient: 4, bytes_toserver: 500, bytes_toclient: 900, start: at(0) };
const flow = record(9, out, 'flow', { ...counts, end: at(8) });
const netflow = [
  record(9, back, 'netflow', { pkts: 4, bytes: 900, start: at(0), end: at(8) }),
  record(9, out, 'netflow', { pkts: 5, bytes: 500, start: at(0), end: at(8) }),
];
const FLOW = 'tcp 10.0.0.1:40000 > 192.0.2.1:80 5/4 500/900';

test.each(
  Object.entries({
    'netflow records alone': netflow,
    'netflow and flow records': [...netflow, flow],
    'the envelope of AWS Network Firewall': netflow.map((event) => ({ firewall_name: 'edge', event })),
    'alerts alone': [
      record(1, out, 'alert', { signature: 'One' }, { flow: { ...counts, pkts_toclient: 1 } }),
      record(8, back, 'alert', { signature: 'Two' }, { flow: counts }),
    ],
  }),
)('%s give the connection once', async (_, records) => {
  const traffic = await readText(jsonLines(...records));
  expect([flowLines(traffic), startsOf(traffic), traffic.flows.duration[0]]).toEqual([
    [FLOW],
    ['2024-03-10T10:05:00.000Z'],
    8,
  ]);
});

test('an alert without counts is a blocked flow of unknown size', async () => {
  const traffic = await readText(jsonLines(record(1, out, 'alert', { signature: 'One', action: 'blocked' })));
  expect(flowLines(traffic)).toEqual(['tcp 10.0.0.1:40000 > 192.0.2.1:80 S0 blocked 1/0 ?']);
});

test('protocol records become whole events, wherever the file is cut into stretches', async () => {
  const question = { rrname: 'A.example', rrtype: 'A' };
  const smb = (second, facts) =>
    record(second, out, 'smb', { session_id: 1, tree_id: 2, status: 'STATUS_SUCCESS', ...facts });
  const text = jsonLines(
    record(1, out, 'dns', { type: 'query', id: 1, ...question }),
    record(1, out, 'dns', { type: 'request', id: 2, queries: [{ rrname: 'b.example', rrtype: 'TXT' }] }),
    record(2, back, 'dns', {
      type: 'answer',
      id: 1,
      ...question,
      rcode: 'NOERROR',
      grouped: { A: ['192.0.2.1'] },
    }),
    record(3, out, 'http', {
      hostname: 'a.example',
      url: '/x/a.exe',
      http_method: 'GET',
      status: 200,
      length: 9,
    }),
    record(
      4,
      back,
      'fileinfo',
      { filename: '/x/a.exe', magic: 'PE32 executable', size: 9, state: 'CLOSED' },
      { app_proto: 'http' },
    ),
    smb(5, { command: 'SMB2_COMMAND_TREE_CONNECT', share: '\\\\fs\\IPC$' }),
    smb(6, { command: 'SMB2_COMMAND_CREATE', filename: 'svcctl' }),
    smb(7, {
      dcerpc: {
        request: 'BIND',
        interfaces: [{ uuid: '367ABB81-9844-35f1-ad32-98f038001003', ack_result: 0 }],
      },
    }),
    smb(8, { dcerpc: { request: 'REQUEST', opnum: 12 } }),
    flow,
  );
  const share = '\\\\fs\\IPC$';
  for (const stretchBytes of [undefined, 100]) {
    expect(eventsIn(await readText(text, {}, stretchBytes))).toEqual(
      [
        {
          kind: 'dns',
          protocol: 'dns',
          query: 'a.example',
          type: 'A',
          rcode: 'NOERROR',
          answers: '192.0.2.1',
          wait: 1,
        },
        { kind: 'dns', protocol: 'dns', query: 'b.example', type: 'TXT' },
        { kind: 'http', method: 'GET', host: 'a.example', uri: '/x/a.exe', status: 200, response_bytes: 9 },
        { kind: 'smb', action: 'connect', share, status: 'SUCCESS' },
        { kind: 'smb', action: 'open', share, path: 'svcctl', status: 'SUCCESS' },
        {
          kind: 'rpc',
          interface: '367abb81-9844-35f1-ad32-98f038001003',
          interface_name: 'svcctl',
          opnum: 12,
          operation: 'CreateServiceW',
        },
        { kind: 'file', protocol: 'http', name: 'a.exe', type: 'program', size: 9, complete: true },
      ].map((event) => ({ ...event, flow: 0 })),
    );
  }
});
