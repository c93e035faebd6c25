import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pcap, tcpSession, writeCapture } from '../support/captures';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

const ODD_AGENT = '<b>WindowsPowerShell</b>';
const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n';
const get = (uri, agent = 'Browser') =>
  `GET ${uri} HTTP/1.1\r\nHost: shop.example\r\nUser-Agent: ${agent}\r\n\r\n`;

describe.skipIf(!BROWSER)('the Protocols view', () => {
  let window: TestWindow;
  const eventually = (read) => expect.poll(read, { timeout: 30_000 });
  const shows = (what, text) =>
    eventually(() => window.page.getByLabel(`${what} shown`).textContent()).toBe(text);
  const role = (kind, name) => window.page.getByRole(kind, { name, exact: true });
  async function filterBy(text) {
    await role('button', 'Clear the filter').click();
    await window.page.keyboard.press('/');
    await window.page.keyboard.type(text);
    await window.page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    const frames = Array.from({ length: 20 }, (_, time) =>
      tcpSession(
        { src: `10.0.0.${1 + time}`, dst: '192.0.2.1', sport: 2000 + time, dport: 80, time },
        ...[get('/'), OK, ...(time === 7 ? [get('/?status=install', ODD_AGENT), OK] : [])],
      ),
    );
    window = await openWindow({ files: [writeCapture(pcap(frames.flat()))] });
    await window.show('Protocols');
  });
  afterAll(async () => {
    await window.close();
    expect(window.faults).toEqual([]);
  });

  test('the rarest user agent leads to its request, and that to its flow’s events', async () => {
    await shows('Events', '21 events');
    const first = role('region', 'User agent').getByRole('button').first();
    expect(await first.textContent()).toBe(`${ODD_AGENT}1`);
    await first.click();
    await shows('Events', '1 of 21 events');

    await role('gridcell', '/?status=install').click();
    await eventually(() => role('region', 'Facts of the event').textContent()).toContain(ODD_AGENT);
    await eventually(() =>
      window.page.getByLabel('Events of the flow').getByText('GET').allTextContents(),
    ).toEqual(['GET · shop.example · / · 200', 'GET · shop.example · /?status=install · 200']);
    const csv = String(await window.download(() => role('button', 'Export these events as CSV').click()));
    expect(csv.trim().split('\n')).toEqual([
      expect.stringContaining('user_agent'),
      expect.stringContaining('10.0.0.8'),
    ]);
  });

  test('the flows follow a filter on a later request, and on the payload', async () => {
    await window.show('Flows');
    await filterBy('url contains "install"');
    await shows('Flows', '1 of 20 flows');
    await filterBy('not payload contains "powershell"');
    await shows('Flows', '19 of 20 flows');
  });

  test('a result in SQL is marked, and cannot be exported, once the filter has changed', async () => {
    await window.show('SQL');
    await role('textbox', 'SQL').fill('SELECT count(*) + 700 AS n FROM selected');
    await role('button', 'Run').click();
    await window.page.getByText('719', { exact: true }).waitFor();
    await filterBy('src = 10.0.0.1');
    await window.page.getByText('This is the result for the earlier filter not payload').waitFor();
    expect(await role('button', 'Export the result as CSV').isDisabled()).toBe(true);
    await role('button', 'Run again').click();
    await window.page.getByText('701', { exact: true }).waitFor();
    expect(await role('button', 'Export the result as CSV').isDisabled()).toBe(false);
  });
});
