import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeCapture } from '../support/captures';
import { BROWSER, openWindow, type TestWindow } from '../support/window';
import { BOT, CALLS, SNORT_RULES, VISITOR, writeSite } from '../unit/rules/site';

describe.skipIf(!BROWSER)('the Rules view', () => {
  let window: TestWindow;
  const button = (name: string) => window.page.getByRole('button', { name, exact: true });
  const region = (name: string) => window.page.getByRole('region', { name, exact: true });
  const shown = (text: string | RegExp) => window.page.getByText(text).first().waitFor();
  const tab = (name: string) => region('Rule').getByRole('radio', { name }).click();

  beforeAll(async () => {
    window = await openWindow({ files: [writeSite()] });
    await window.settled();
  });

  afterAll(async () => {
    await window.close();
    expect(window.faults).toEqual([]);
  });

  test('imports Snort rules, names the unusable one, and shows flows and matched bytes', async () => {
    const { page } = window;
    await window.show('Rules');
    await window.choose([writeCapture(SNORT_RULES, 'local.rules')], () => button('Import…').click());
    await shown('2 rules added.');
    expect(await page.getByRole('dialog').innerText()).toMatch(/Needs a look ahead.*pcre/s);
    await button('Done').click();
    await shown('2 of 2 rules match');
    await region('Rule book').getByText('Password file').click();
    await shown('Matches 2 flows, from 1 host to 1 host');
    expect(await region('From').innerText()).toContain(VISITOR);
    await tab('Flows');
    await shown(/^2 of [\d,]+ flows$/);
    await tab('Bytes');
    await expect
      .poll(async () =>
        (await page.locator('[data-reveals-payload] [data-marked]').allTextContents())
          .filter(({ length }) => length === 1)
          .join(''),
      )
      .toBe('/ETC/passwd');
  });

  test('marks the finding that a rule covers, until the rule is off', async () => {
    const { page } = window;
    const badge = page.getByRole('option').filter({ hasText: BOT }).getByText('Known', { exact: true });
    await window.show('Findings');
    await badge.first().waitFor();
    await button('2 known').waitFor();
    await button('2 rules').click();
    await page.getByRole('checkbox', { name: `On: Chat of ${BOT}` }).click();
    await shown('1 of 2 rules matches');
    await window.show('Findings');
    await button('1 rule').waitFor();
    expect(await badge.count()).toBe(0);
    await button('1 known').click();
    const listed = page.getByRole('listbox', { name: 'Findings' }).getByRole('option');
    expect(await listed.allInnerTexts()).toEqual([expect.stringContaining(VISITOR)]);
  });

  test('makes a rule of the current filter, with a preview', async () => {
    const { page } = window;
    await window.show('Rules');
    await page.getByRole('combobox', { name: 'Filter' }).fill('dport = 6667');
    await page.keyboard.press('Enter');
    await button('New rule').click();
    await page.getByRole('menuitem', { name: 'From the current filter' }).click();
    await region('Preview').getByText(`Matches ${CALLS} flows`).waitFor();
    const filter = page.getByRole('dialog').getByRole('textbox', { name: 'Filter' });
    await filter.fill('dprot = 6667');
    await region('Preview').getByText('There is no field').waitFor();
    await filter.fill('dport = 6667 and sport < 30010');
    await region('Preview').getByText('Matches 10 flows').waitFor();
    await page.getByRole('textbox', { name: 'Name' }).fill('Early chat');
    await button('Save rule').click();
    await region('Rule').getByText('Matches 10 flows').waitFor();
  });

  test('undoes a deletion, and merges its own export back', async () => {
    const book = await window.download(() =>
      region('Rules').getByRole('button', { name: 'Export', exact: true }).first().click(),
    );
    await button('Delete the rule').click();
    await shown('of 2 rules');
    await button('Put “Early chat” back').click();
    await shown('of 3 rules');
    await button('Delete the rule').click();
    await shown('of 2 rules');
    await window.choose([writeCapture(book, 'ours.oddflow-rules')], () => button('Import…').click());
    await shown('1 rule added, 2 already in the book.');
  });
});
