import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { overlap } from '@shared/charts/ip-space';
import { writeOfficeCsv } from '../support/labelled-office';
import { BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

const PATIENCE = { timeout: 30_000 };

describe.skipIf(!BROWSER)('learning from labels', { timeout: 180_000 }, () => {
  const folder = newFolder();
  const [log, truth] = [join(folder, 'office.csv'), join(folder, 'truth.json')];
  let window: TestWindow;
  beforeAll(async () => {
    writeOfficeCsv(log);
    window = await openWindow({ files: [log], dataFolder: join(folder, 'data') });
    await window.settled();
  }, 120_000);
  afterAll(async () => {
    await window.close();
    rmSync(folder, { recursive: true });
  });

  const region = (name) => window.page.getByRole('region', { name, exact: true });
  const pick = (name) => window.page.getByRole('radio', { name }).click();
  const cell = (name) =>
    window.page.getByRole('table', { name: 'Confusion matrix' }).getByRole('button', { name });
  const countIn = async (name) =>
    Number((await cell(name).locator('strong').innerText()).replaceAll(',', ''));
  const clearFilter = () => window.page.getByRole('button', { name: 'Back', exact: true }).click();
  const expectFlows = (count) =>
    window.page
      .getByText(new RegExp(`^${count}\\b.* flows?`))
      .first()
      .waitFor();

  test('a labelled file gives curves, a matrix that follows its slider, and the flows of each error', async () => {
    const { page } = window;
    await window.show('Evaluate');
    await page.getByRole('img', { name: /^ROC curve of Listed findings/ }).waitFor();
    expect((await countIn('caught')) + (await countIn('missed'))).toBe(172);
    await region('Detectors').getByText('Trivial: flow size').waitFor();

    await page.getByRole('checkbox', { name: 'Log scale' }).check();
    for (const chart of await page.getByRole('img', { name: /curve of/ }).all()) {
      const labels = await chart
        .locator('text')
        .evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
      expect(labels.filter((a) => labels.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    }
    await page.getByRole('checkbox', { name: 'Log scale' }).uncheck();

    await pick('The earlier part');
    await page.getByRole('img', { name: 'Precision-recall curve of Hybrid, area 1.000' }).waitFor();
    await page.getByRole('list', { name: 'Cautions' }).getByText('dport', { exact: true }).waitFor();
    expect(await page.getByRole('main').innerText()).toMatch(/False-alarm budget\s+[\d.]+%/);
    const atDefault = await countIn('false alarms');
    await page.getByRole('slider', { name: 'False-alarm budget' }).press('End');
    await expect.poll(() => countIn('false alarms'), PATIENCE).toBeGreaterThan(atDefault);

    await region('Detectors').getByText('Decision tree').click();
    expect(await countIn('missed')).toBe(12);
    expect(await region('Recall').getByRole('row').allInnerTexts()).toEqual(
      ['Attack', 'Unseen in training', 'upload', 'Seen in training', 'guessing'].map((name) =>
        expect.stringContaining(name),
      ),
    );
    await cell('missed').click();
    await expectFlows(12);
    await region('Flows').getByText('203.0.113.9').first().waitFor();
    await clearFilter();
  });

  test('a truth file takes the place of the label column', async () => {
    writeFileSync(truth, JSON.stringify({ incidents: { first: [1, 2, 3] }, ignore: [4] }));
    await pick('Nothing');
    await window.choose([truth], () => window.page.getByRole('button', { name: 'Truth file…' }).click());
    await region('Recall').getByText('first').waitFor();
    expect((await countIn('caught')) + (await countIn('missed'))).toBe(3);
  });

  test('verdicts grow a tree, whose leaf is traced and saved as a rule', async () => {
    const { page } = window;
    await window.show('Learn');
    await pick('My verdicts');
    await page.getByRole('button', { name: 'Go to the findings' }).click();
    await region('Gravest first').getByText('203.0.113.9').first().click();
    await page.getByRole('button', { name: 'Attack', exact: true }).click();

    await window.show('Learn');
    await page.getByRole('treeitem', { name: /12 flows/, selected: true }).waitFor();
    const condition = await page.getByRole('list', { name: 'Rule' }).locator('code').innerText();
    await page.getByRole('button', { name: 'Trace' }).click();
    expect(await page.getByRole('list', { name: 'Path' }).innerText()).toContain(condition);
    await pick(/^Rule$/);
    await page.getByRole('button', { name: 'Save as rule' }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Large upload');
    await page.getByRole('button', { name: 'Save rule' }).click();
    await page.getByText('“Large upload” is in the rule book.').waitFor();
    const book = JSON.parse(readFileSync(join(folder, 'data', 'rules.json'), 'utf8'));
    expect(book.data.rules).toMatchObject([
      {
        name: 'Large upload',
        filter: `${condition} and proto = tcp and dport = 443 and state = SF`,
        origin: 'tree',
      },
    ]);

    await pick('Hybrid');
    await page.getByRole('button', { name: /^Known attacks 12/ }).waitFor();
    await pick('More like these');
    await region('What sets them apart').getByText('12 examples').waitFor();
    expect(window.faults).toEqual([]);
  });
});
