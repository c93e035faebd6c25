import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { officeLines, writeLog } from '../support/tracked-office';
import { NO_BROWSER, newFolder, ODDFLOW, openWindow } from '../support/window';

const folder = newFolder();
const dataFolder = join(folder, 'data');
const [week, last] = [
  writeLog(
    folder,
    'week.csv',
    [0, 1, 2].flatMap((day) => officeLines(day)),
  ),
  writeLog(folder, 'last.csv', officeLines(3, { uploads: true })),
];
afterAll(() => rmSync(folder, { recursive: true }));

function oddflow(...args: string[]) {
  const { status, stdout } = spawnSync(process.execPath, [ODDFLOW, ...args, '--json', '-'], {
    encoding: 'utf8',
  });
  return { status, ...JSON.parse(stdout) };
}
const track = (...args: string[]) =>
  oddflow('track', 'office', ...args, '--data-dir', dataFolder, '--fail-on', 'medium');

let runs;
beforeAll(() => void (runs = [track(week), track(last)]), 120_000);

test('the exit status tells of a new finding, and not of one that is still running', () => {
  expect(runs.map(({ status }) => status)).toEqual([0, 3]);
  expect(runs[0].changes[0].title).toMatch(/^Still running since 1 Jan 2024: 10.0.1.2 calls 203.0.113.66/);
});

test('a day that comes in parts is judged as if it had come whole', { timeout: 120_000 }, () => {
  const lines = officeLines(5);
  const [early, late] = [lines.slice(0, 400), lines.slice(400)].map((part, at) =>
    writeLog(folder, `part-${at}.csv`, part),
  );
  const findingsOf = (name: string, path: string) =>
    oddflow('track', name, path, '--data-dir', join(folder, 'other')).findings;
  findingsOf('parts', late);
  const whole = findingsOf('whole', writeLog(folder, 'whole.csv', lines));
  expect(whole[0].title).toContain('203.0.113.66');
  expect(findingsOf('parts', early)).toEqual(whole);
});

test(
  'two processes add at once, and one that is killed as it writes leaves the history whole',
  { timeout: 240_000 },
  async () => {
    const flags = ['--data-dir', join(folder, 'busy')];
    const [first, second, third] = [0, 1, 2].map((day) =>
      writeLog(folder, `day-${day}.csv`, officeLines(day)),
    );
    const add = (path: string) =>
      spawn(process.execPath, [ODDFLOW, 'track', 'busy', path, ...flags], { stdio: 'ignore' });
    expect(
      await Promise.all([first, second].map(async (path) => (await once(add(path), 'exit'))[0])),
    ).toEqual([0, 0]);

    const writer = add(third);
    const watcher = watch(
      join(folder, 'busy/networks/busy'),
      (_, name) => name?.endsWith('.part') && writer.kill('SIGKILL'),
    );
    await once(writer, 'exit').finally(() => watcher.close());
    const { status, comparedWith } = oddflow('track', 'busy', ...flags);
    expect([status, comparedWith[0]]).toEqual([0, '2024-01-01']);
    expect(oddflow('track', 'busy', third, ...flags)).toMatchObject({
      day: '2024-01-03',
      comparedWith: ['2024-01-01', '2024-01-02'],
    });
  },
);

test('a baseline that holds an alarm leaves it listed', { timeout: 60_000 }, () => {
  const { findings, changes, explainedByBaseline } = oddflow('analyze', last, '--baseline', week);
  expect(findings.map(({ title }) => title).join()).toContain('203.0.113.66');
  expect(changes[0]).toMatchObject({ kind: 'running', title: expect.stringContaining('203.0.113.66') });
  expect(changes.find(({ kind }) => kind === 'new').title).toContain('203.0.113.99');
  expect(explainedByBaseline).toBeTypeOf('number');
});

test.skipIf(NO_BROWSER)(
  'a day opens as a case, which shares its verdicts with its network',
  { timeout: 180_000 },
  async () => {
    const window = await openWindow({ dataFolder });
    const { page } = window;
    try {
      await page.getByRole('button', { name: /^office/ }).click();
      await page.getByText('Still running').first().waitFor();
      await page.getByRole('radio', { name: 'Changes' }).click();
      await page.getByText('203.0.113.99 is a new party').waitFor();
      await page.getByRole('button', { name: 'Open as a case' }).click();
      await window.settled();
      await page
        .getByText(/10.0.1.2 calls 203.0.113.66/)
        .first()
        .click();
      await page.getByText('In the history of office').waitFor();
      await page.getByText('1 Jan 2024').waitFor();
      await page.keyboard.press('b');
      await window.show('Report');
      await page.frameLocator('iframe').getByRole('heading', { name: 'Changes' }).waitFor();

      await window.show('Network');
      await page.getByText('Not listed').first().waitFor();
      await page.getByRole('button', { name: /^2 Jan 2024/ }).click();
      await page.getByRole('button', { name: 'Open as a case' }).click();
      await page.getByText('week.csv').first().waitFor();
      await window.show('Findings');
      await page
        .getByRole('option', { name: /203.0.113.66/ })
        .getByText('Benign')
        .waitFor();

      const inCase = () => page.getByRole('option', { name: /203.0.113.66/ }).innerText();
      for (const [verdict, shown] of [
        ['Attack', /Attack/],
        ['Attack', /^(?![^]*(Attack|Benign))/],
        ['Benign', /Benign/],
      ] as const) {
        await window.show('Network');
        await page.getByRole('row', { name: /10.0.1.2 calls 203.0.113.66/ }).click();
        await page.getByRole('button', { name: verdict, exact: true }).click();
        await window.show('Findings');
        await expect.poll(inCase, { timeout: 30_000 }).toMatch(shown);
      }
      expect(window.faults).toEqual([]);
    } finally {
      await window.close();
    }
    expect(track().notListed.benign).toBe(1);
  },
);
