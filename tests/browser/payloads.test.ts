import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pcap, tcpSession, writeCapture } from '../support/captures';
import { BROWSER, openWindow, type TestWindow } from '../support/window';
import { ATTACKER, get, INJECTION, shopFrames, shopRequests, visit } from '../unit/payload/shop';

describe.skipIf(!BROWSER)('the Payloads and Baseline views', () => {
  let window: TestWindow;
  const button = (name: string) => window.page.getByRole('button', { name, exact: true });
  const shown = (text: string | RegExp) => window.page.getByText(text).first().waitFor();

  beforeAll(async () => {
    const frames = [
      ...shopFrames(shopRequests(1000)),
      ...visit(get(`/item?id=${INJECTION}&view=full`), 300.5),
      ...visit(get('/search?q=<img/src/onerror=alert(1)>'), 301.5),
      ...tcpSession({ src: '10.0.9.9', dst: '192.0.2.7', dport: 6667, time: 5 }, 'NICK new\r\n'),
    ];
    window = await openWindow({ files: [writeCapture(pcap(frames), 'today.pcap')] });
    await window.settled();
  });

  afterAll(async () => {
    await window.close();
    expect(window.faults).toEqual([]);
  });

  test('show an alert’s bytes with the surprise marked, as text and as hex', async () => {
    const { page } = window;
    await window.show('Payloads');
    await page.getByText('GET /search?q=<img').first().click();
    await expect
      .poll(() => page.locator('pre mark').allTextContents())
      .toEqual(['<img/src/onerror=alert(1)>']);
    expect(await page.getByRole('list', { name: 'Reasons' }).textContent()).toContain(
      'Parameter “q” holds “<”',
    );
    expect(await page.getByRole('group', { name: 'Corroboration' }).textContent()).toContain('Answered 200');
    // What a pseudonymised report withholds must be all that shows the request.
    const quotations = await page.getByText('onerror').count();
    expect(await page.locator('[data-reveals-payload]').getByText('onerror').count()).toBe(quotations);
    await page.getByRole('radio', { name: 'Hex' }).click();
    expect(await page.locator('[data-reveals-payload] [data-marked]').first().textContent()).toBe('3c');
  });

  test('clear an alert on the analyst’s word, and take that back', async () => {
    await button('Benign: learn as normal').click();
    await shown('Alerts 1');
    await window.page.keyboard.press('Control+z');
    await shown('Alerts 2');
    await window.page.keyboard.press('Control+Shift+z');
    await shown('Alerts 1');
    await window.page.getByText('Cleared 1').click();
    await button('Make it an alert again').click();
    await shown('Alerts 2');
  });

  test('let V be set, and reset', async () => {
    const slider = window.page.getByRole('slider', { name: 'V', exact: true });
    const automatic = await slider.inputValue();
    expect(Number(automatic)).toBeGreaterThan(0);
    await slider.press('Home');
    expect(await slider.inputValue()).toBe('0');
    await button('Use the automatic V').click();
    expect(await slider.inputValue()).toBe(automatic);
    await window.settled();
  });

  test('follow the threshold of the detector', async () => {
    const { page } = window;
    await window.show('Findings');
    await button('Per detector').click();
    await page.getByRole('slider', { name: 'Unusual content' }).press('End');
    await window.show('Payloads');
    await shown('Alerts 0');
    await page.keyboard.press('Control+z');
    await shown('Alerts 2');
  });

  test('export a site summary after a preview, and import it', async () => {
    const { page } = window;
    await window.show('Baseline');
    await button('Export ours…').click();
    await page.getByLabel('Name of your site').fill('North');
    await page.getByRole('checkbox', { name: '<img/src' }).uncheck();
    await page.getByRole('checkbox', { name: ATTACKER }).check();
    const summary = await window.download(() => button('Export summary').click());
    expect(JSON.parse(summary.toString()).data).toEqual({
      site: 'North',
      filter: expect.any(String),
      sources: [ATTACKER],
    });
    await window.choose([writeCapture(summary, 'north.oddflow-site')], () =>
      button('Import summaries…').click(),
    );
    await shown('1 of 1 source seen here; its content is in 1 alert');
    await button('Remove North').click();
    await shown('No site summaries');
  });

  test('list what is new since a baseline, and nothing once that is updated', async () => {
    const yesterday = writeCapture(pcap(shopFrames(shopRequests(500, 2))), 'yesterday.pcap');
    await window.choose([yesterday], () => button('Choose a baseline…').click());
    await button('Show the flows of 10.0.9.9').waitFor();
    await window.show('Payloads');
    const thrownOut = window.page.getByText(/of 500 thrown out/);
    const before = await thrownOut.textContent();
    await window.page.getByRole('slider', { name: 'V', exact: true }).press('Home');
    await expect.poll(() => thrownOut.textContent(), { timeout: 20_000 }).not.toBe(before);
    await window.show('Baseline');
    const updated = await window.download(() => button('Update with this case and save').click());
    await window.choose([writeCapture(updated, 'updated')], () => button('Choose another baseline').click());
    await shown('Nothing new');
    await button('Stop using this baseline').click();
    await shown('This case is its own baseline');
  });
});
