import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeSample } from '@engine/features/sample/write-sample';
import { BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

describe.skipIf(!BROWSER)('the Simplicity view', () => {
  let window: TestWindow;
  let folder: string;
  const panel = (name) => window.page.getByRole('region', { name });
  const event = () => panel(/^Packet \d/);
  const text = (label) => window.page.getByLabel(label, { exact: true }).innerText();
  const bits = async (label) => parseInt(await text(label));
  const packet = async () => Number((await event().getAttribute('aria-label'))!.replace(/\D/g, ''));
  const soon = (read) => expect.poll(read, { timeout: 30_000 });

  beforeAll(async () => {
    folder = newFolder();
    writeSample(join(folder, 'sample.pcap'));
    window = await openWindow({ files: [join(folder, 'sample.pcap')] });
    await window.settled();
  });

  afterAll(async () => {
    await window.close();
    rmSync(folder, { recursive: true });
    expect(window.faults).toEqual([]);
  });

  test('a finding opens at its strongest event, with the sum, the code and the memory', async () => {
    const { page } = window;
    await page
      .getByText(/calls status\.example\.net/)
      .filter({ visible: true })
      .first()
      .click();
    await page.getByRole('button', { name: 'See the reasoning' }).click();
    await soon(() => event().innerText()).toContain('203.0.113.66');

    const sums = [...(await text('Unexpectedness by dimension')).matchAll(/(\d+) − (\d+) = (\d+)/g)];
    expect(sums).toHaveLength(5);
    expect(sums.reduce((sum, [, cw, cd]) => sum + Number(cw) - Number(cd), 0)).toBe(
      await bits('Unexpectedness'),
    );
    expect(await event().innerText()).toMatch(/Hard to generate \(\d+\sbits\), easy to describe \(1\sbit\)/);

    expect(await text('Code')).toMatch(new RegExp(`^[01]{${await bits('Cost to generate')}}$`));
    const lit = (name) => page.getByLabel(name, { exact: true }).locator('[aria-current=true]').textContent();
    await event()
      .getByRole('button', { name: /^(Source|Destination) 203\.0\.113\.66/ })
      .first()
      .click();
    await soon(() => lit('Code tree')).toContain('203.0.113.66');
    expect(await lit('Memory stack')).toContain('203.0.113.66');

    await event()
      .getByRole('button', { name: /^Length/ })
      .click();
    await soon(() => lit('Code tree')).toMatch(/\d–[\d,.]+ B/);
  });

  test('keys step through events', async () => {
    const first = await packet();
    await window.page.keyboard.press('j');
    await soon(packet).toBeGreaterThan(first);
    await window.page.keyboard.press('k');
    await soon(packet).toBe(first);
    await window.page.keyboard.press(',');
    await soon(packet).toBe(first - 1);
  });

  test('dragging the threshold down flags more', async () => {
    const { page } = window;
    const flagged = async () =>
      Number(
        /([\d,]+) packets/.exec(await panel('Unexpectedness over time').innerText())![1].replaceAll(',', ''),
      );
    const before = await flagged();
    const { x, y, width, height } = (await page
      .getByRole('slider', { name: 'Simplicity threshold' })
      .boundingBox())!;
    await page.mouse.move(x + width - 20, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width - 20, y + 40, { steps: 3 });
    await page.mouse.up();
    await soon(flagged).toBeGreaterThan(before);
    await page.getByRole('button', { name: 'Automatic' }).click();
    await soon(flagged).toBe(before);
  });

  test('a value found in the prototype tree leads to its event', async () => {
    await window.page.getByLabel('Search the prototypes').fill('192.0.2.77');
    await panel('Prototypes')
      .getByRole('button', { name: /192\.0\.2\.77/ })
      .first()
      .click();
    await soon(() => event().innerText()).toContain('192.0.2.77');
  });

  test('the model follows its controls, and stays on the event', async () => {
    const { page } = window;
    const chosen = await packet();
    await page.getByLabel('Memory depth').press('Home');
    await soon(() => page.getByLabel('Memory stack').getByRole('button').count()).toBe(1);
    await page.getByLabel('Context', { exact: true }).selectOption('None');
    await soon(() => event().innerText()).toContain('all traffic');
    expect(await packet()).toBe(chosen);
  });

  test('its figure shows what each list is set to', async () => {
    const { page } = window;
    await page.getByRole('button', { name: 'Pin or export Simplicity' }).click();
    const svg = await window.download(() => page.getByRole('menuitem', { name: 'Export as SVG' }).click());
    expect(String(svg)).toContain('>Conversations</text>');
  });
});
