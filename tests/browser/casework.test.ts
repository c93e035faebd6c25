import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { FLOW_LOG_HEADER, writeFlowLog } from '../support/logs';
import { BROWSER, newFolder, NO_BROWSER, openWindow, type TestWindow } from '../support/window';

const NOTE = '=1+1 <img src=x onerror=alert(1)> Seen on the proxy too';
const SOON = { timeout: 60_000 };

const findings = ({ page }: TestWindow) =>
  page.getByRole('listbox', { name: 'Findings' }).getByRole('option');
const button = ({ page }: TestWindow, name: string) => page.getByRole('button', { name, exact: true });

describe.skipIf(!BROWSER)(`casework ${NO_BROWSER}`, () => {
  const folder = newFolder();
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test(
    'open, triage, annotate, suppress, restart, find it all again, export',
    { timeout: 300_000 },
    async () => {
      const dataFolder = join(folder, 'data');
      let window = await openWindow({ dataFolder });
      try {
        let { page } = window;
        await window.openSample();
        await findings(window).filter({ hasText: '203.0.113.66' }).first().click();
        await page.keyboard.press('a');
        await page.keyboard.press('n');
        await page.keyboard.type(NOTE);
        await page.getByLabel('Add a tag').fill('c2');
        await page.getByLabel('Add a tag').press('Enter');

        await findings(window).filter({ hasText: 'uploaded' }).first().click();
        await page.keyboard.press('b');
        await page.keyboard.press('Control+z');
        await expect.poll(() => button(window, 'Benign').getAttribute('aria-pressed'), SOON).toBe('false');
        await page.keyboard.press('s');
        const dialog = page.getByRole('dialog');
        await dialog.getByRole('radio', { name: 'Network' }).click();
        await dialog.getByLabel('Network', { exact: true }).fill('198.51.100.20');
        await dialog.getByLabel('Reason').fill('The nightly backup');
        await dialog.getByRole('button', { name: 'Suppress', exact: true }).click();
        await expect.poll(() => findings(window).filter({ hasText: 'uploaded' }).count(), SOON).toBe(0);

        await button(window, 'Pin or export Gravest first').click();
        await page.getByRole('menuitem', { name: 'Pin to the report…' }).click();
        await dialog.getByLabel('Caption').fill('The list after triage');
        await dialog.getByLabel('Caption').press('Enter');
        await window.show('Report');
        await page.frameLocator('iframe').getByText('The list after triage').waitFor();
        expect(window.faults).toEqual([]);

        await window.close();
        window = await openWindow({ dataFolder });
        page = window.page;
        await page.getByRole('button', { name: /^synthetic-office/ }).click();
        await window.settled();
        await findings(window).filter({ hasText: '203.0.113.66' }).first().click();
        expect(await page.getByLabel('Note', { exact: true }).inputValue()).toBe(NOTE);
        expect(await button(window, 'Attack').getAttribute('aria-pressed')).toBe('true');
        expect(await findings(window).filter({ hasText: 'uploaded' }).count()).toBe(0);

        await button(window, 'Export').click();
        const html = String(await window.download(() => button(window, 'HTML').click()));
        for (const part of [
          'Verdict: attack',
          '&lt;img src=x',
          'The nightly backup',
          'The list after triage',
        ])
          expect(html).toContain(part);
        expect(String(await window.download(() => button(window, 'CSV').click()))).toContain("'=1+1");
        await page.getByLabel('Pseudonymise').check();
        const pseudonymised = String(await window.download(() => button(window, 'HTML').click()));
        expect(pseudonymised).toContain('203.0.113.66');
        expect(pseudonymised).not.toMatch(/10\.20\.\d+\.\d|synthetic-office/);
        expect(window.faults).toEqual([]);
      } finally {
        await window.close();
      }
    },
  );

  test('a log without rows is not called usual', async () => {
    const path = join(folder, 'no-rows.csv');
    writeFileSync(path, `${FLOW_LOG_HEADER}\n`);
    const window = await openWindow({ files: [path] });
    try {
      await window.page.getByText('No traffic to judge').waitFor();
      await button(window, 'See what was read').click();
      expect(await window.page.getByRole('list', { name: 'Warnings' }).innerText()).toContain('no data rows');
    } finally {
      await window.close();
    }
  });

  test('a bad file gets one line, and the window goes on to sliders, the brush and history', async () => {
    const window = await openWindow();
    try {
      const { page } = window;
      writeFileSync(join(folder, 'empty.pcap'), '');
      await window.choose([join(folder, 'empty.pcap')], () => button(window, 'Open files…').click());
      expect(await page.getByRole('alert').textContent()).toMatch(/empty\.pcap: .*empty/);
      await window.choose([writeFlowLog(folder)], () =>
        page.getByRole('button', { name: /^Open (other )?files/ }).click(),
      );
      await window.settled();
      expect(await findings(window).first().textContent()).toContain('10.0.0.9');

      await page.getByRole('slider', { name: 'Overall threshold' }).press('End');
      await page.getByText('Nothing unusual').waitFor();
      await button(window, 'Reset Overall to automatic').click();
      await findings(window).first().waitFor();

      const { x, y, width } = (await page.getByRole('img', { name: 'Timeline of flows' }).boundingBox())!;
      await page.mouse.move(x + width / 4, y + 20);
      await page.mouse.down();
      await page.mouse.move(x + width / 2, y + 20, { steps: 3 });
      await page.mouse.up();
      const chips = page.getByRole('list', { name: 'Parts of the filter' }).getByRole('listitem');
      await expect.poll(() => chips.count(), SOON).toBe(1);
      await button(window, 'Note on the selected time').click();
      await page.getByRole('dialog').waitFor();
      await page.keyboard.type('Maintenance');
      await button(window, 'Done').click();
      await button(window, 'Note on the selected time').and(page.locator(':focus')).waitFor();
      await button(window, 'Back').click();
      await expect.poll(() => chips.count(), SOON).toBe(0);
      await window.show('Notes');
      expect(await page.getByLabel('Note', { exact: true }).inputValue()).toBe('Maintenance');

      await window.show('Capture');
      await page.getByLabel('Home networks').fill('10.0.0.0/28');
      await button(window, 'Apply').click();
      await page.getByText('Set by you.').waitFor();
      expect(window.faults).toEqual([]);
    } finally {
      await window.close();
    }
  });
});
