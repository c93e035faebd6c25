import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { readMappings } from '@engine/ingest/tables/planning/saved-mappings';
import { lines } from '../support/tables';
import { BROWSER, newFolder, NO_BROWSER, openWindow } from '../support/window';

const table = (day) =>
  lines(
    'When,Left,Right,Door',
    ...Array.from(
      { length: 30 },
      (_, at) => `03/0${day}/2024 09:${10 + at}:00,192.0.2.${at + 1},10.0.0.5,443`,
    ),
  );

test('an unknown table is previewed and corrected, and its mapping is kept', async ({ skip }) => {
  skip(!BROWSER, NO_BROWSER);
  const folder = newFolder();
  const [first, second, exported] = ['first.csv.gz', 'second.csv', 'mapping.json'].map((name) =>
    join(folder, name),
  );
  writeFileSync(first, gzipSync(table(4)));
  writeFileSync(second, table(5));
  const window = await openWindow({ files: [first] });
  onTestFinished(() => window.close().then(() => rmSync(folder, { recursive: true })));
  const { page } = window;
  const button = (name) => page.getByRole('button', { name });

  await page.getByText('Day or month first?').waitFor();
  await page.getByText('How to read first.csv.gz').waitFor();
  expect(await button('Read the table').isDisabled()).toBe(true);
  expect(await page.locator('main [role=alert]').textContent()).toMatch(/^first.csv.gz: (?!.*--)/);
  await page.getByLabel('Date order').selectOption('month-first');
  await button('Swap the sides').click();
  await page.getByLabel('Destination port').selectOption('Door');
  const flow = page.getByRole('row').filter({ hasText: '192.0.2.1:443' });
  expect(await flow.innerText()).toMatch(/2024-03-04 09:10:00[^]*10\.0\.0\.5\s+192\.0\.2\.1:443/);

  writeFileSync(exported, await window.download(() => button('Export for the command line').click()));
  expect(await readMappings(exported)).toMatchObject([
    { columns: { src: 'Right', dport: 'Door' }, dateOrder: 'month-first' },
  ]);
  await button('Read the table').click();
  await window.settled();

  await window.choose([second], () => page.keyboard.press('Control+o'));
  await page.getByText('second.csv').first().waitFor();
  await window.show('Capture');
  await button('Review the columns of second.csv').click();
  expect(await flow.innerText()).toContain('2024-03-05 09:10:00');
  expect(window.faults).toEqual([]);
});

test('the dialog opens on an unreadable column, and its mapping serves an earlier case', async ({ skip }) => {
  skip(!BROWSER, NO_BROWSER);
  const folder = newFolder();
  const [earlier, later] = ['earlier.csv', 'later.csv'].map((name) => join(folder, name));
  const rows = (duration) =>
    lines(
      'Time,Source IP,Destination IP,Port,Duration',
      ...[1, 2].map((at) => `2024-03-10 10:05:0${at},10.0.0.5,192.0.2.${at},443,${duration}`),
    );
  writeFileSync(earlier, rows(5));
  writeFileSync(later, rows('long'));
  const window = await openWindow({ files: [earlier] });
  onTestFinished(() => window.close().then(() => rmSync(folder, { recursive: true })));
  const { page } = window;
  await window.settled();

  await window.choose([later], () => page.keyboard.press('Control+o'));
  await page.getByText('It cannot be read in this way').waitFor();
  expect(await page.locator('select:focus').getAttribute('aria-label')).toBe('Duration');
  expect(await page.locator('body').innerText()).not.toContain('--map');
  await page.getByLabel('Duration', { exact: true }).selectOption('');
  await page.getByRole('button', { name: 'Read the table' }).click();
  await window.settled();

  await window.choose([earlier], () => page.keyboard.press('Control+o'));
  await page.getByText('earlier.csv').first().waitFor();
  await window.show('Capture');
  await page.getByRole('button', { name: 'Review the columns of earlier.csv' }).click();
  expect(await page.getByLabel('Duration', { exact: true }).inputValue()).toBe('');
  expect(window.faults).toEqual([]);
});
