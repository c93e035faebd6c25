import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TimeReader } from '@engine/ingest/tables/cells/times';
import { saveMapping, savedMappings } from '@engine/ingest/tables/planning/saved-mappings';
import { tableSource } from '@engine/ingest/tables/table-source';
import { flowLines, lines, readText, startsOf } from '../../support/tables';

const HEADER = 'Time,Source IP,Destination IP,Dest Port,Protocol,Duration,Bytes Sent,Note';
const ROWS = [
  '2024-03-04 10:00:00,10.0.0.1,192.0.2.1,443,TCP,1.25,1500,a',
  '2024-03-04 10:00:07,10.0.0.2,192.0.2.1,53,UDP,0.5,70,b',
];
const CLEAN = lines(HEADER, ...ROWS);
const FLOWS = ['tcp 10.0.0.1 > 192.0.2.1:443 1/0 1500/0', 'udp 10.0.0.2 > 192.0.2.1:53 1/0 70/0'];
const semicolons = CLEAN.replaceAll(',', ';');
const dated = (...dates) => lines('time,src,dst', ...dates.map((date) => `${date},10.0.0.1,10.0.0.2`));

test.each(
  Object.entries({
    clean: CLEAN,
    'byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'UTF-16, high byte first and unmarked': Buffer.from(CLEAN, 'utf16le').swap16(),
    'CR alone': CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trimEnd(),
    'decimal commas': semicolons.replace('1.25', '1,25').replace('0.5', '0,5').replace('1500', '1.500'),
    'thousands commas': CLEAN.replace('1500', '"1,500"'),
    'a title': `Firewall export, March\n\n${CLEAN}`,
    'a # before the header': `# ${CLEAN}`,
    'empty rows and a repeated header': lines(HEADER, ROWS[0], '', ',,,,,,,', HEADER, ROWS[1], '  '),
    'stray spaces': CLEAN.replaceAll(',', ' , '),
    'every cell quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
    'a line break in a cell': CLEAN.replace(',a\n', ',"one\ntwo, three"\n'),
  }),
)('%s', async (_, text) => {
  const traffic = await readText(text);
  expect(flowLines(traffic)).toEqual(FLOWS);
  expect([[...traffic.flows.duration], [...traffic.flows.record]]).toEqual([
    [1.25, 0.5],
    [1, 2],
  ]);
  expect(traffic.health.warnings).toEqual([]);
});

describe('times', () => {
  test.each([
    ['2024-03-04T10:20:30.25Z', 0],
    ['2024/03/04 12:20:30,25', 0],
    ['2024-03-04T05:20:30.25-05:00', 0],
    ['Mar  4, 2024 10:20:30.250000000 UTC', 0],
    ['Mon, 04 Mar 2024 10:20:30.25 GMT', 0],
    ['04/Mar/2024:11:20:30.25 +0100', 0],
    ['4.3.24 12:20:30.25', 0],
    ['3/4/2024 12:20 PM', -30.25],
    ['1709547630250', 0],
    ['1.70954763025e15', 0],
    ['2024-02-30 10:00:00', NaN],
    ['2024-03-04 25:00:00', NaN],
    ['20:30.2', NaN],
  ])('%s', (text, difference) => {
    expect(
      new TimeReader({ timeZone: 'Europe/Athens', dateOrder: 'month-first' }).parse(text) - 1709547630.25,
    ).toBe(difference);
  });

  test('a zone applies with its summer time', async () => {
    const traffic = await readText(dated('2024-03-31 01:59:00', '2024-03-31 03:01:00'), {
      timeZone: 'Europe/Berlin',
    });
    expect(startsOf(traffic)).toEqual(['2024-03-31T00:59:00.000Z', '2024-03-31T01:01:00.000Z']);
  });

  test('the whole column, or a file with the same header, settles the order', async () => {
    const starts = ['2024-03-04T10:00:00.000Z', '2024-03-13T10:00:00.000Z'];
    expect(startsOf(await readText(dated('3/4/2024 10:00', '3/13/2024 10:00')))).toEqual(starts);
    expect(startsOf(await readText([dated('3/4/2024 10:00'), dated('3/13/2024 10:00')]))).toEqual(starts);
  });

  test('an order that nothing settles is asked for', async () => {
    const text = dated('3/4/2024 10:00');
    await expect(readText(text)).rejects.toMatchObject({
      message: expect.stringContaining('3/4/2024'),
      question: { kind: 'mapping' },
    });
    const answered = await readText(text, {
      mappings: [{ header: [], columns: {}, dateOrder: 'day-first' }],
    });
    expect(startsOf(answered)).toEqual(['2024-04-03T10:00:00.000Z']);
  });

  test('a range keeps its rows under their own numbers', async () => {
    const { flows, health } = await readText(dated(100, 200, 300), { range: { start: 200, end: 300 } });
    expect([[...flows.record], health.skipped]).toEqual([[2], { 'outside the time range': 2 }]);
  });
});

describe('mappings', () => {
  const text = lines('one,other,n', '10.0.0.1,10.0.0.2,7');
  const mapping = { header: ['one', 'other', 'n'], columns: { src: 'other', dst: 'one', packets: 'n' } };

  test('addresses without telling names are asked for', async () => {
    await expect(readText(text)).rejects.toThrow(/"one" or "other".*--map/);
    const traffic = await readText(text, { mappings: [mapping] });
    expect(flowLines(traffic)).toEqual(['10.0.0.2 > 10.0.0.1 7/0 ?']);
    expect([traffic.span, traffic.provides.times]).toEqual([null, false]);
  });

  test('one is kept for each header', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'oddflow-mappings-'));
    await saveMapping(folder, mapping.header, { ...mapping, columns: {} });
    await saveMapping(folder, ['N', 'One', 'Other'], mapping);
    expect(await savedMappings(folder)).toEqual([mapping]);
    await saveMapping(folder, mapping.header);
    expect(await savedMappings(folder)).toEqual([]);
    rmSync(folder, { recursive: true });
  });
});

describe('faults', () => {
  test('bad rows are skipped and named by line', async () => {
    const traffic = await readText(
      lines(HEADER, ...ROWS, ...ROWS, '', ROWS[0].replace('443', '70000'), `${ROWS[1]},extra`) +
        ROWS[0].slice(0, -4),
    );
    expect([traffic.flows.count, traffic.health.skipped]).toEqual([4, { 'unreadable row': 3 }]);
    expect(traffic.health.warnings[0]).toMatch(
      /line 7: "70000" in column "Dest Port" is not a port; line 8: .* more than .*; line 9: it has 7 of/,
    );
  });

  test("a spreadsheet's error at the start of a row is no comment", async () => {
    const { health } = await readText(lines(HEADER, ...ROWS, ROWS[0].replace(/^[^,]*/, '#VALUE!')));
    expect(health.warnings).toEqual([expect.stringContaining('"#VALUE!" in column "Time"')]);
  });

  test('a file of mostly bad rows is refused', async () => {
    await expect(readText(dated('2024-01-01', 'soon', 'later'))).rejects.toThrow(
      't1: 2 of 3 rows cannot be read; line 3: "soon" in column "time" is not a time',
    );
  });

  test.each([undefined, 300_000])(
    'a giant line costs only itself, in stretches of %s bytes',
    async (stretchBytes) => {
      const traffic = await readText(lines(HEADER, ROWS[0], 'x'.repeat(3 << 20), ROWS[1]), {}, stretchBytes);
      expect(flowLines(traffic)).toEqual(FLOWS);
      expect(traffic.health.warnings).toEqual([
        't1: skipped 1 unreadable row; line 3: the line is longer than 1 MB',
      ]);
    },
  );

  test.each([
    [
      'prose',
      Buffer.from('Notes on the case\n\nWe saw 3 hosts, and then, later, none.\nAsk the desk about it.\n'),
    ],
    ['binary', Buffer.from(Array.from({ length: 9000 }, (_, at) => (at * at) >> 3))],
  ])('%s is no table', (_, bytes) => expect(tableSource.recognises(bytes)).toBe(false));
});
