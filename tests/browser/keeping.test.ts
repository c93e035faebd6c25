import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeFlowLog } from '../support/logs';
import { BROWSER, newFolder, NO_BROWSER, openWindow, type TestWindow } from '../support/window';

const SOON = { timeout: 60_000 };

describe.skipIf(!BROWSER)(`the window keeps work ${NO_BROWSER}`, () => {
  const folder = newFolder();
  const at = (...names) => join(folder, ...names);
  let window: TestWindow;
  const button = (name, page = window.page) => page.getByRole('button', { name, exact: true });
  const note = (page = window.page) => page.getByLabel('Note', { exact: true });
  const findings = () => window.page.getByRole('listbox', { name: 'Findings' }).getByRole('option');

  beforeAll(async () => {
    window = await openWindow({ files: [writeFlowLog(folder)], dataFolder: at('data') });
    await window.settled();
  });
  afterAll(async () => {
    await window.close();
    rmSync(folder, { recursive: true, force: true });
  });

  test('undo in one tab leaves the note of another', async () => {
    const other = await window.page.context().browser()!.newPage();
    await other.goto(window.page.url());
    await button('Attack').click();
    await expect.poll(() => button('Attack', other).getAttribute('aria-pressed'), SOON).toBe('true');
    await note(other).fill('From the other tab');
    await expect.poll(() => note().inputValue(), SOON).toBe('From the other tab');
    await window.page.keyboard.press('Control+z');
    await expect.poll(() => button('Attack', other).getAttribute('aria-pressed'), SOON).toBe('false');
    expect([await note().inputValue(), await note(other).inputValue()]).toEqual([
      'From the other tab',
      'From the other tab',
    ]);
    await other.close();
  });

  test('a note can be cleared and typed anew in Notes', async () => {
    await window.show('Notes');
    await note().click();
    await window.page.keyboard.press('Control+a');
    await window.page.keyboard.press('Backspace');
    await window.page.keyboard.type('Retyped');
    await window.show('Findings');
    expect(await note().inputValue()).toBe('Retyped');
  });

  test('a wrong file leaves the case open', async () => {
    writeFileSync(at('photo.png'), Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0, 1, 2, 3]));
    await window.choose([at('photo.png')], () => window.page.keyboard.press('Control+o'));
    await window.page.getByText(/^photo\.png: /).waitFor();
    expect(await note().inputValue()).toBe('Retyped');
  });

  test('a suppressed detector shows what it hides, and is undone for new cases too', async () => {
    const standing = () => JSON.parse(readFileSync(at('data', 'suppressions.json'), 'utf8')).data;
    const dialog = window.page.getByRole('dialog');
    const listed = await findings().count();
    let suppressed = 0;
    // A finding goes only with the last detector that speaks for it.
    for (; (await findings().count()) === listed; suppressed++) {
      await findings().filter({ hasText: '203.0.113.5' }).first().click();
      await window.page.keyboard.press('s');
      await dialog.getByRole('radio', { name: 'Detector' }).click();
      await dialog.getByLabel('Reason').fill('Noisy');
      await dialog.getByText('Also in every new case').click();
      if (suppressed > 0)
        await dialog
          .getByRole('group', { name: 'From this finding' })
          .getByRole('button')
          .nth(suppressed)
          .click();
      await dialog.getByRole('button', { name: 'Suppress', exact: true }).click();
      await expect.poll(standing, SOON).toHaveLength(suppressed + 1);
      await window.page
        .getByRole('button', { name: new RegExp(`^(${suppressed + 1} detectors?|.*finding.*) suppressed$`) })
        .waitFor();
    }
    await window.page
      .getByRole('button', {
        name: new RegExp(`^${listed - (await findings().count())} finding.* suppressed$`),
      })
      .waitFor();
    for (; suppressed > 0; suppressed--) await window.page.keyboard.press('Control+z');
    await expect.poll(standing, SOON).toEqual([]);
    await expect.poll(() => findings().count(), SOON).toBe(listed);
  });

  test('a truth file outlives a reload', async () => {
    writeFileSync(at('truth.json'), JSON.stringify({ incidents: { calls: [700, 701] } }));
    await window.show('Evaluate');
    await window.choose([at('truth.json')], () => button('Choose a truth file…').click());
    await window.page.getByText('truth.json').first().waitFor();
    await window.page.reload();
    await window.page.getByText('truth.json').first().waitFor();
  });

  test('an added file can be removed', async () => {
    await window.show('Capture');
    await window.choose([writeFlowLog(folder, 'more.csv', 2)], () => button('Add files…').click());
    await window.page.getByText('1,880 flows').first().waitFor();
    await button('Remove more.csv from the case').click();
    await window.page.getByText('940 flows').first().waitFor();
    await window.show('Findings');
    expect(await note().inputValue()).toBe('Retyped');
  });

  test('closing asks first while a note cannot be saved, and a copy holds the note', async () => {
    renameSync(at('data'), at('away'));
    writeFileSync(at('data'), 'A file where the folder should be');
    await note().fill('Unsaved');
    await window.page.getByText('Your latest changes are not saved yet').waitFor();
    await window.page.getByRole('banner').getByRole('button').first().click();
    const dialog = window.page.getByRole('dialog');
    const copy = await window.download(() => dialog.getByRole('button', { name: 'Save a copy…' }).click());
    expect(JSON.parse(copy.toString()).data.work.annotations).toMatchObject([{ note: 'Unsaved' }]);
    await button('Close without saving').click();
    await button('Open the sample').waitFor();
    expect(window.faults).toEqual([]);
  });
});
