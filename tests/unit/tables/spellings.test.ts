import { expect, test } from 'vitest';
import { flowLines, lines, readText, startsOf } from '../../support/tables';

const PLAIN = {
  Time: ['2024-03-10 10:05:00', '2024-03-11 10:05:00'],
  'Source IP': ['10.0.0.1', '10.0.0.1'],
  'Destination IP': ['192.0.2.1', '192.0.2.1'],
  'Destination Port': [443, 443],
  Protocol: ['TCP', 'TCP'],
  Duration: [90, 90],
  'Bytes Sent': [1200, 1200],
  'Bytes Received': [34600, 34600],
};

/** The plain table with one column spelled otherwise, or with one more. */
function spelled(column, cells, header = column) {
  const columns = Object.entries({ ...PLAIN, [column]: cells.length > 1 ? cells : [cells[0], cells[0]] });
  const row = (values) => values.map((value) => `"${value}"`).join();
  return lines(
    row(columns.map(([name]) => (name === column ? header : name))),
    ...[0, 1].map((at) => row(columns.map(([, values]) => values[at]))),
  );
}
const days = (pattern) => ['10', '11'].map((day) => pattern.replace('DD', day));

test.each<[string, unknown[], string?]>([
  ...[
    'Mar DD, 2024 @ 10:05:00.000',
    'March DDth 2024, 10:05:00.000',
    'Sun Mar DD 10:05:00 2024',
    'Sun Mar DD 11:05:00 CET 2024',
    'DD March 2024 at 10:05 AM',
    'DDMar2024 10:05:00',
    'DD-Mar-24 10:05',
    '2024-03-DD 11:05:00 +0100 CET',
    '2024-03-DDT11:05:00+01:00[Europe/Paris]',
    '2024-03-DD 19:05:00 Asia/Tokyo',
    'Sun Mar DD 2024 11:05:00 GMT+0100 (Central European Standard Time)',
    '202403DD100500',
    '202403DD1005',
    '202403DD100500000',
    '202403DDT100500Z',
    '202403DD 10:05:00',
    '2024-03-DD_10-05-00',
    '2024.03.DD 10.05.00',
    '2024年3月DD日 10:05:00',
    '10:05:00 DD.03.2024',
    '24-03-DD 10:05:00',
    'DD. März 2024 10:05:00',
    'DD de marzo de 2024 10:05',
    '2024:03:DD-10:05:00',
    '2024年3月DD日 10時05分00秒',
    '2024/3/DD 上午10:05:00',
    '202403DD050500.000000-300',
    'DD.03.24 10:05:00',
  ].map((pattern): [string, unknown[]] => ['Time', days(pattern)]),
  ['Time', ['133545387000000000', '133546251000000000']],
  ['Time', ['638456619000000000', '638457483000000000']],
  ['Time', ['13354538700000000', '13354625100000000']],
  ['Time', days('2024-03-DD 12:05:00'), 'Time (UTC+2)'],
  ...['90s', '1m30s', '1 min 30 sec', '90000 ms', '0:01:30', 'PT1M30S', '0 days 00:01:30', '90 sec.'].map(
    (cell): [string, unknown[]] => ['Duration', [cell]],
  ),
  ['Duration', [1.5], 'Duration (min)'],
  ['Duration', [90000], 'duration_in_ms'],
  ...[
    '34.6 KB',
    '34.6kB',
    '0.0346 MB',
    '34600 B',
    '34,600 bytes',
    '34.6 K',
    '34.6 Ko',
    '34600 (33.8 KiB)',
  ].map((cell): [string, unknown[]] => ['Bytes Received', [cell]]),
  ...['Bytes Received (KB)', 'Received (KB)', 'KBytes Received', 'received_kb', 'Bytes In [kB]', 'KB In'].map(
    (header): [string, unknown[], string] => ['Bytes Received', [34.6], header],
  ),
  ...[
    'tcp/443',
    '443/tcp',
    '443 (https)',
    'https (443)',
    'TCP:443',
    'https',
    'https/tcp',
    '443/tcp (https)',
    '443.0',
  ].map((cell): [string, unknown[]] => ['Destination Port', [cell]]),
  ['Destination Port', ['tcp/443'], 'Service'],
  ...['TCP (6)', '6 (TCP)', '6/tcp', '0x06', 'IPPROTO_TCP', 'tcp4', 'Transmission Control Protocol'].map(
    (cell): [string, unknown[]] => ['Protocol', [cell]],
  ),
  ...['pc.example (10.0.0.1)', '10.0.0.1 (pc)', '10.0.0.1/32', '::ffff:10.0.0.1', '10[.]0[.]0[.]1'].map(
    (cell): [string, unknown[]] => ['Source IP', [cell]],
  ),
  ['Bytes', [35800]],
  ['origin', ['10.9.9.9']],
  ['Flags', [411908]],
  ...['Inbound Bytes', 'Response Bytes', 'BytesDestToSrc', 'Downloaded', 'Data Received', 'Traffic In'].map(
    (header): [string, unknown[], string] => ['Bytes Received', [34600], header],
  ),
  ['Bytes Sent', [35800], 'Bytes'],
  ['Bytes Sent', ['35.8 KB'], 'Traffic'],
  ['Bytes Received', [34.6], 'Received Data (KB)'],
])('%s as %j (%s)', async (column, cells, header) => {
  const traffic = await readText(spelled(column, cells, header));
  expect(flowLines(traffic)).toEqual(Array(2).fill('tcp 10.0.0.1 > 192.0.2.1:443 1/1 1200/34600'));
  expect(startsOf(traffic)).toEqual(days('2024-03-DDT10:05:00.000Z'));
  expect([traffic.flows.duration[0], traffic.health.warnings]).toEqual([90, []]);
});

test.each<[string, unknown[], RegExp]>([
  ['Time', days('Mar DD 10:05:00'), /have no year/],
  ['Time', ['24-03-10 10:05:00'], /has the day or the year first/],
  ['Time', [45361.42], /day number of a spreadsheet/],
  ['Time', [3919053900], /implausible.*2094/],
  ['Time', ['2024-03-10 10:05:00 and then 7'], /in column "Time" is not a time/],
  ['Duration', ['long'], /in column "Duration" is not a duration/],
  ['Bytes Received', ['lots'], /in column "Bytes Received" is not a count/],
  ['Source IP', ['pc.example'], /name resolution off/],
])('%s as %j is a question', (column, cells, cause) =>
  expect(readText(spelled(column, cells))).rejects.toMatchObject({
    message: expect.stringMatching(cause),
    question: { kind: 'mapping' },
  }),
);

test.each<[string, unknown[], string, RegExp]>([
  ['Bytes', [99], 'Bytes', /in 2 rows a total is not the sum/],
  ['Protocol', ['stream'], 'Protocol', /"stream" in column "Protocol" are no protocols/],
  ['Destination Port', ['door'], 'Destination Port', /a port has a name/],
  ['Destination Port', [443], 'Port of call', /column "Port of call" was not used/],
  ['Bytes Received', [5], 'Bytes coming back', /column "Bytes coming back" was not used/],
  ['Bytes Received', ['34.6 KB'], 'Back', /column "Back" was not used/],
  ['Duration', [90], 'Time Taken', /column "Time Taken" was not used/],
  ['Time', days('202403DD'), 'Time', /no time of day/],
  ['Time', ['1.71007E+12'], 'Time', /a spreadsheet has rounded its times/],
  ['Time', ['noon'], 'When', /no column of time was recognised/],
  ['Destination Port', [443], 'Door', /no column of ports was recognised; if "Door" is one/],
  ['Bytes Sent', [1200], 'In Bytes', /"In Bytes" was read as what the source sent/],
])('%s as %j under "%s" is not passed over in silence', async (column, cells, header, warning) =>
  expect((await readText(spelled(column, cells, header))).health.warnings).toEqual([
    expect.stringMatching(warning),
  ]),
);

test.each([
  'Zeit,Quell-IP,Ziel-IP,Zielport,Protokoll,Dauer,Bytes gesendet,Bytes empfangen',
  'Heure,Adresse IP source,IP destination,Port de destination,Protocole,Durée,Octets envoyés,Octets reçus',
  'Fecha,IP de origen,IP de destino,Puerto de destino,Protocolo,Duración,Bytes enviados,Bytes recibidos',
  '时间,源IP,目的IP,目的端口,协议,持续时间,发送字节,接收字节',
  '日時,送信元IPアドレス,宛先IPアドレス,宛先ポート,プロトコル,継続時間,送信バイト数,受信バイト数',
])('the header %s is understood', async (header) => {
  const plain = spelled('Duration', [90]);
  const [own, english] = [await readText(plain.replace(/.*/, header)), await readText(plain)];
  expect([flowLines(own), startsOf(own), own.flows.duration[0], own.health.warnings]).toEqual([
    flowLines(english),
    startsOf(english),
    90,
    [],
  ]);
});

test.each([
  ['Protocol', 'tcp/443', ':443'],
  ['Port/Protocol', '443/TCP', ':443'],
  ['Protocol', 'TCP (6)', ''],
])('with no column of ports, "%s" as %s gives "%s"', async (header, cell, port) =>
  expect(
    flowLines(
      await readText(lines(`time,src,dst,${header},sent`, `1710065100,10.0.0.1,192.0.2.2,${cell},5`)),
    ),
  ).toEqual([`tcp 10.0.0.1 > 192.0.2.2${port} 1/0 5/0`]),
);

test('a column of zones applies to the times, and one of verdicts is known by its words', async () => {
  expect(startsOf(await readText(spelled('Time Zone', ['+02:00'])))).toEqual(
    days('2024-03-DDT08:05:00.000Z'),
  );
  const { flows } = await readText(spelled('Status', ['Allowed', 'Denied']));
  expect([...flows.blocked]).toEqual([0, 1]);
  expect([...(await readText(spelled('Action', ['Allow', 'Reset both']))).flows.blocked]).toEqual([0, 1]);
});

test("a spreadsheet's days are read once the mapping says so", async () => {
  const traffic = await readText(spelled('Time', [45361.5]), {
    mappings: [{ header: [], columns: {}, timeNumbers: 'days' }],
  });
  expect(startsOf(traffic)[0]).toBe('2024-03-10T12:00:00.000Z');
});

const UNCLEAR = lines('time,src,dst,Tor,Menge', '2024-03-10 10:05:00,10.0.0.1,10.0.0.2,443,1200');

test('addresses and times alone, beside unknown numbers, are a question', () =>
  expect(readText(UNCLEAR)).rejects.toThrow(/no column of ports or bytes was recognised, though "Tor"/));

test('a table without traffic says so first', async () => {
  const { health } = await readText(lines('a,b', '1,2', '3,4'));
  expect(health.warnings[0]).toMatch(/^t1: no network traffic was recognised/);
});

test('in a folder, unclear tables and copies are left out, and the rest is read', async () => {
  const clear = spelled('Duration', [90]);
  const files = [
    UNCLEAR,
    spelled('Time', days('Mar DD 10:05:00')),
    clear,
    spelled('Duration', ['long']),
    clear,
    lines('a,b', '1,2', '3,4'),
  ];
  const traffic = await readText(files, {}, undefined, true);
  expect(traffic.files.map(({ name }) => name)).toEqual(['t3']);
  expect(traffic.health.warnings.map((line) => line.slice(0, 12)).sort()).toEqual(
    [1, 2, 4, 5, 6].map((at) => `t${at}: left out`),
  );
});

test('round thousands are read as the counts beside them are written', async () => {
  const read = async (...counts) => flowLines(await readText(spelled('Bytes Received', counts)));
  expect(await read('9.000', '34.600')).toEqual(await read(9000, 34600));
  expect(await read('9.000', '34.000')).toEqual(await read(9, 34));
});
