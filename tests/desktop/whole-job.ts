import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { writeSample } from '@engine/features/sample/write-sample';
import { stepsIn } from '../support/window';

export interface Desktop {
  page: Page;
  /** Sets the answer of the next save dialog. Missing where the main process is closed to tests. */
  answerSave?(path: string): Promise<void>;
  /** Resolves when the app has ended. */
  quit(): Promise<void>;
}

export const JOB_MS = 600_000;
const NOTE = 'Reimage this one';

/** What an export wrote, once it is there. */
export async function written(path: string): Promise<string> {
  await expect.poll(() => existsSync(path), { timeout: 90_000 }).toBe(true);
  return readFileSync(path, 'latin1');
}

const chooseDownload = (page: Page) =>
  page
    .getByRole('listbox', { name: 'Findings' })
    .getByRole('option')
    .filter({ hasText: 'downloaded' })
    .click();

async function investigate({ page }: Desktop) {
  const { settled, show } = stepsIn(page);
  expect(await page.evaluate('typeof require')).toBe('undefined');
  await settled();
  await chooseDownload(page);
  await page.getByRole('button', { name: 'Attack', exact: true }).click();
  await page.getByLabel('Note', { exact: true }).fill(NOTE);

  await show('Hosts');
  await page.getByRole('main').getByText('10.20.7.107').first().click();
  await page.getByText('seller7').first().waitFor();

  await show('IP map');
  await page.getByRole('radio', { name: 'World', exact: true }).click();
  await page.getByRole('row', { name: /United States/ }).waitFor();

  await show('SQL');
  await page.getByRole('textbox', { name: 'SQL' }).fill('SELECT max(dst) FROM flows WHERE dport = 3128');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('grid', { name: 'Result' }).getByText('10.20.0.8').waitFor();
}

async function report({ page, answerSave }: Desktop, folder: string) {
  const { settled, show } = stepsIn(page);
  await page.getByRole('button', { name: /^office day/ }).click();
  await settled();
  await show('Findings');
  await chooseDownload(page);
  expect(await page.getByLabel('Note', { exact: true }).inputValue()).toBe(NOTE);

  await show('Report');
  await page.frameLocator('iframe').getByText(NOTE).first().waitFor();
  if (!answerSave) return;
  for (const [format, content] of [
    ['HTML', NOTE],
    ['PDF', /^%PDF-/],
  ] as const) {
    const path = join(folder, `report.${format.toLowerCase()}`);
    await answerSave(path);
    await page.getByRole('button', { name: format, exact: true }).click();
    expect(await written(path)).toMatch(content);
  }
}

/** Starts on a capture, judges a finding, looks around, quits, starts again and reports. It uses every kind of thread. */
export async function doWholeJob(folder: string, start: (files: string[]) => Promise<Desktop>) {
  const capture = join(folder, 'office day.pcap');
  writeSample(capture);
  for (const [files, work] of [
    [[capture], investigate],
    [[], report],
  ] as const) {
    const desktop = await start([...files]);
    try {
      desktop.page.setDefaultTimeout(120_000);
      await work(desktop, folder);
    } finally {
      await desktop.quit();
    }
  }
}
