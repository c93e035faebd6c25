import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

describe.skipIf(!BROWSER)('the Findings and Inventory views', () => {
  let app: TestWindow;
  const rows = (name: RegExp) =>
    app.page.getByRole('listbox', { name: 'Findings' }).getByRole('option', { name });
  const story = () => app.page.getByRole('region', { name: /stages of an infection/ });

  beforeAll(async () => {
    app = await openWindow();
    await app.openSample();
  });
  afterAll(() => app?.close());

  test('a step of a story opens its finding, with reasons, a drawing and advice', async () => {
    await story()
      .getByRole('button', { name: /scanned 254 hosts/ })
      .press('Enter');
    const account = app.page.getByRole('article', { name: /scanned 254 hosts/ });
    expect(await account.textContent()).toMatch(
      /first contacts fail.*Failed first contacts per host.*Could also be.*Check next/,
    );
  });

  test('unusual content adds no bits to the password guessing that causes it', async () => {
    await rows(/times to log in/).click();
    const reason = app.page.getByRole('article').getByRole('listitem').filter({ hasText: 'See the bytes' });
    expect(await reason.textContent()).toMatch(/^also/);
  });

  test("a detector's slider takes its findings out of the list and of the story", async () => {
    await app.page.getByRole('button', { name: 'Per detector' }).click();
    await app.page.getByRole('slider', { name: 'Program downloads threshold' }).press('End');
    await story()
      .getByRole('button', { name: /downloaded/ })
      .waitFor({ state: 'detached' });
    expect(await rows(/downloaded a program/).count()).toBe(0);
    await app.page.getByRole('button', { name: 'Reset all' }).click();
    await story()
      .getByRole('button', { name: /downloaded/ })
      .waitFor();
  });

  test('says what was examined, and lists findings with the general methods alone', async () => {
    await app.page.getByRole('button', { name: 'What was examined' }).click();
    expect(await app.page.getByRole('dialog').textContent()).toMatch(
      /detectors examined [\d,]+ flows.*Home is .*encrypted/,
    );
    await app.page.keyboard.press('Escape');
    const generalOnly = app.page.getByRole('checkbox', { name: 'General methods only' });
    await generalOnly.click();
    await rows(/tried \d+ hosts without success/).waitFor();
    expect(await rows(/scanned 254 hosts/).count()).toBe(0);
    await generalOnly.click();
    await rows(/scanned 254 hosts/).waitFor();
  });

  test('the inventory leads to the flows of a use', async () => {
    await app.show('Inventory');
    await app.page.getByRole('button', { name: /Show the flows of FTP/ }).click();
    await app.page.getByRole('heading', { name: 'Flows', level: 1 }).waitFor();
    expect(app.faults).toEqual([]);
  });
});
