import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  bytesOf,
  dnsMessages,
  pcap,
  readCapture,
  tcpSession,
  udpExchange,
  writeCapture,
} from '../support/captures';
import { EPOCH } from '../support/traffic';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

const HOSTILE = '<img src=x onerror=alert(1)>';

describe.skipIf(!BROWSER)('packet evidence', () => {
  let window: TestWindow;

  beforeAll(async () => {
    const frames = [
      ...udpExchange(
        { src: '10.0.0.1', dst: '10.0.0.53', dport: 53 },
        ...dnsMessages('a.example', '192.0.2.1'),
      ),
      ...tcpSession(
        { src: '10.0.0.1', dst: '192.0.2.1', dport: 80, time: 1 },
        'GET /page HTTP/1.1\r\nHost: a.example\r\n\r\n',
        `HTTP/1.1 200 OK\r\n\r\n${HOSTILE}`,
      ),
    ];
    const log = `ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto\n${EPOCH + 2},10.9.9.9,5000,192.0.2.1,443,tcp\n`;
    window = await openWindow({
      files: [writeCapture(bytesOf(pcap(frames), 'cut')), writeCapture(log, 'conn.csv')],
    });
    await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await window.settled();
  });
  afterAll(() => window?.close());

  const inspect = async (row: number) => {
    await window.show('Flows');
    await window.page
      .getByRole('grid')
      .first()
      .getByRole('row')
      .nth(row)
      .getByRole('gridcell')
      .nth(1)
      .click();
  };

  test('the health panel names the files and what was wrong with them', async () => {
    await window.show('Capture');
    expect(await window.page.getByRole('list', { name: 'Warnings' }).innerText()).toContain(
      'cut short after packet 10',
    );
    expect(await window.page.getByRole('grid', { name: 'Files' }).innerText()).toMatch(
      /test.pcap[^]*conn.csv/,
    );
  });

  test('from a flow to its packets, bytes and stream, and out to Wireshark', async () => {
    const { page } = window;
    await inspect(2);
    await page
      .getByRole('grid', { name: 'Packets' })
      .getByRole('row', { name: /^6 .*GET \/page/ })
      .click();
    await page.getByRole('treeitem', { name: /^Host/ }).click();
    const marked = await page
      .getByRole('group', { name: 'Bytes' })
      .locator('.soft [data-marked]')
      .allInnerTexts();
    expect(marked.join('')).toBe('Host: a.example··');
    await page.locator('[data-offset="26"]').first().click();
    expect(await page.getByRole('treeitem', { selected: true }).innerText()).toMatch(/^Source\s+10.0.0.1$/);

    await page.getByRole('radio', { name: 'Stream' }).click();
    expect(await page.getByRole('group', { name: 'Stream' }).textContent()).toContain(HOSTILE);

    await page.getByRole('button', { name: 'Wireshark filter' }).click();
    await page.getByText('Copied a Wireshark filter').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('frame.number in {3..10}');
    await page.getByRole('button', { name: 'By addresses instead' }).click();
    await page.getByText('may match other packets too').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
      'tcp.port == 40000 && tcp.port == 80',
    );

    await page.getByRole('radio', { name: 'Details' }).click();
    await page.getByRole('textbox', { name: 'Note' }).fill('Ask the web team');
    const file = await window.download(() => page.getByRole('button', { name: 'Export pcapng' }).click());
    expect(file.includes('Ask the web team')).toBe(true);
    expect(await readCapture(file)).toMatchObject({ packetCount: 8, flows: { count: 1 } });
  });

  test('a flow from a log says that it has no packets', async () => {
    await inspect(3);
    await window.page.getByRole('heading', { name: 'No packets in this input' }).waitFor();
    expect(await window.page.getByRole('button', { name: 'Export pcapng' }).count()).toBe(0);
    expect(window.faults).toEqual([]);
  });
});
