import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { replaceFile } from '@engine/base/stored/replace-file';
import { newFolder } from '../../support/window';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  return { ...real, rename: vi.fn(real.rename) };
});
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const folder = newFolder();
const path = join(folder, 'report.csv');
const refusal = Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
const runOn = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);

beforeEach(() => writeFileSync(path, 'former'));
afterEach(() => void (vi.restoreAllMocks(), vi.mocked(rename).mockReset()));
afterAll(() => rmSync(folder, { recursive: true }));

test('on Windows a file is replaced once the scanner lets go of it', async () => {
  runOn('win32');
  vi.mocked(rename).mockRejectedValueOnce(refusal).mockRejectedValueOnce(refusal);
  await replaceFile(path, 'new');
  expect(readFileSync(path, 'utf8')).toBe('new');
});

test('one that stays open is named, and left whole', async () => {
  runOn('win32');
  vi.mocked(rename).mockRejectedValue(refusal);
  await expect(replaceFile(path, 'new')).rejects.toThrow('report.csv: it is read-only, or open in another');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['report.csv'], 'former']);
});

test('elsewhere the refusal is final', async () => {
  runOn('linux');
  vi.mocked(rename).mockRejectedValueOnce(refusal);
  await expect(replaceFile(path, 'new')).rejects.toBe(refusal);
});
