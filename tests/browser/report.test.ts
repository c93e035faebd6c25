import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dnsMessages, pcap, tcpSession, udpExchange, writeCapture } from '../support/captures';
import { BROWSER, openWindow, type TestWindow } from '../support/window';
import { get, INJECTION, shopFrames, shopRequests, visit } from '../unit/payload/shop';

describe.skipIf(!BROWSER)('the analyst’s last word', () => {
  let window: TestWindow;
  const button = (name: string | RegExp) => window.page.getByRole('button', { name, exact: true });
  const listed = () => window.page.getByRole('listbox', { name: 'Findings' }).getByRole('option');
  const preview = () => window.page.frameLocator('iframe[title="Report preview"]');
  const steps = () => preview().locator('.incident .what').allTextContents();
  const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });

  beforeAll(async () => {
    const pc = { src: '10.0.9.9' };
    const frames = [
      ...shopFrames(shopRequests(1000)),
      ...visit(get(`/item?id=${INJECTION}&view=full`), 300.5),
      ...udpExchange(
        { ...pc, dst: '10.0.0.53', dport: 53, time: 4 },
        ...dnsMessages('pascal.acme.com', pc.src),
      ),
      ...tcpSession({ ...pc, dst: '192.0.2.7', dport: 587, time: 5 }, '', '220 mail\r\n', 'QUIT\r\n'),
    ];
    window = await openWindow({ files: [writeCapture(pcap(frames), 'today.pcap')] });
    await window.settled();
  });

  afterAll(async () => {
    await window.close();
    expect(window.faults).toEqual([]);
  });

  test('changes a finding’s title and severity, and puts it into an incident', async () => {
    const { page } = window;
    await listed().filter({ hasText: '203.0.113.9' }).first().click();
    await page.keyboard.press('e');
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('The shop was probed');
    await page.getByRole('radio', { name: 'High' }).click();
    await page.getByRole('combobox', { name: 'Incident' }).selectOption('A new incident…');
    await page.getByLabel('Name of the incident').fill('Break-in');
    await button('Save').click();
    await poll(() => listed().allTextContents()).toContainEqual(
      expect.stringMatching(/^HighThe shop was probed/),
    );
  });

  test('makes a finding of a filter, and takes it back in one step', async () => {
    const { page } = window;
    await page.keyboard.press('/');
    await page.keyboard.type('dport = 587 ');
    await page.keyboard.press('Enter');
    await button('Make a finding of these flows').click();
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('Mail left from pascal');
    await page.getByRole('combobox', { name: 'Incident' }).selectOption('Break-in');
    await page.getByText('Matches 1 flow.').waitFor();
    await button('Make the finding').click();
    await page.getByRole('article', { name: 'Mail left from pascal' }).waitFor();
    await button('Clear the filter').first().click();
    await page.keyboard.press('Control+z');
    await poll(() => listed().filter({ hasText: 'Mail left' }).count()).toBe(0);
    await page.keyboard.press('Control+Shift+z');
    await poll(() => listed().first().textContent()).toContain('Mail left from pascal');
  });

  test('orders the steps of the report, and exports its indicators', async () => {
    const { page } = window;
    await window.show('Report');
    const inTime = ['Mail left from pascal', 'The shop was probed'];
    await poll(async () => (await steps()).slice(0, 2)).toEqual(inTime);
    await button('Later').first().click();
    await poll(async () => (await steps()).slice(0, 2)).toEqual(inTime.toReversed());
    await button(/^Export \d+ indicators$/).click();
    const stix = await window.download(() => page.getByRole('menuitem', { name: 'As STIX 2.1' }).click());
    expect(stix.toString()).toContain("[ipv4-addr:value = '192.0.2.7']");
  });

  test('reviews the pseudonyms, and finds everything again after a reload', async () => {
    const { page } = window;
    await page.getByLabel('Your summary').fill('We told Ann Lee about pascal.');
    await page.getByRole('checkbox', { name: 'Pseudonymise' }).check();
    await button(/^Review: \d+ replaced, 2 doubtful$/).click();
    expect(await page.getByRole('list', { name: 'Replaced' }).textContent()).toContain('pascal.acme.com');
    await button('Replace Ann Lee').click();
    await button('Keep ann lee').waitFor();
    await page.reload();
    await window.settled();
    await window.show('Report');
    await poll(() => preview().locator('.note').first().textContent()).toBe('We told word-1 about name-1.');
    expect((await steps()).slice(0, 2)).toEqual(['The shop was probed', 'Mail left from name-1']);
  });

  test('makes a finding of one event', async () => {
    const { page } = window;
    await window.show('Protocols');
    await page.getByRole('tab', { name: /^DNS/ }).click();
    await page.getByRole('grid').last().getByText('pascal.acme.com').first().click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Make a finding of this…' }).click();
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('An odd look-up');
    await button('Make the finding').click();
    await poll(() => page.getByRole('article', { name: 'An odd look-up' }).textContent()).toContain(
      'picked 1 flow',
    );
  });
});
