import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { startEngine } from '../../support/engine-client';
import { writeFlowLog } from '../../support/logs';
import { newFolder } from '../../support/window';

describe('cases', () => {
  let [folder, data, log] = ['', '', ''];
  let app: ReturnType<typeof startEngine>;

  beforeEach(() => {
    folder = newFolder();
    data = join(folder, 'data');
    log = writeFlowLog(folder);
    app = startEngine(data);
  });
  afterEach(async () => {
    await app.engine.stop();
    rmSync(folder, { recursive: true, force: true });
  });

  const caseFile = (id) => join(data, 'cases', `${id}.oddflow`);
  const stored = (id) => JSON.parse(readFileSync(caseFile(id), 'utf8'));
  const restart = async () => {
    await app.engine.stop();
    app = startEngine(data);
  };

  /** Opens the log and notes its top finding. */
  async function openAndNote() {
    const { id } = await app.open(log);
    const finding = (await app.api.results())!.set.findings.find(({ subject }) => subject === '10.0.0.9')!;
    const note = {
      kind: 'finding' as const,
      key: finding.key,
      title: finding.title,
      filter: '',
      tags: ['c2'],
      note: 'Seen',
    };
    await app.api.changeCasework({ annotations: [note] });
    await vi.waitUntil(
      () => stored(id).data.files[0].sha256 && stored(id).data.work.annotations.length,
      30_000,
    );
    return { id, note };
  }

  test('saves itself for its owner alone, naming each file by its hash', async () => {
    const { id } = await openAndNote();
    expect(stored(id)).toMatchObject({
      oddflow: 'case',
      version: 2,
      data: { files: [{ name: 'flows.csv', sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }] },
    });
    if (process.platform !== 'win32')
      expect([data, caseFile(id)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
    expect(readdirSync(folder).sort()).toEqual(['data', 'flows.csv']);
  });

  test('comes back with the same traffic, under any name', async () => {
    const { id, note } = await openAndNote();
    await restart();
    renameSync(log, join(folder, 'renamed.log'));
    expect((await app.open(join(folder, 'renamed.log'))).id).toBe(id);
    expect((await app.api.casework()).annotations).toEqual([note]);
    expect(await app.api.recentCases()).toMatchObject([{ id, name: 'renamed.log', notes: 1 }]);
  });

  test('notices a moved file, and takes only the same one in its place', async () => {
    const { id } = await openAndNote();
    await restart();
    const moved = join(folder, 'moved.csv');
    renameSync(log, moved);
    await app.api.openCase(id);
    expect((await app.settled()).problem).toMatchObject({ kind: 'moved', name: 'flows.csv' });
    const [wrong, right] = await app.handles(writeFlowLog(folder, 'other.csv', 2), moved);
    await expect(app.api.locateFile(wrong)).rejects.toThrow('SHA-256 differs');
    await app.api.locateFile(right);
    expect(await app.settled()).toMatchObject({ stage: 'ready', summary: { flows: 940 } });
  });

  test('notices a changed file, even of the same size', async () => {
    const { id, note } = await openAndNote();
    await restart();
    writeFileSync(log, readFileSync(log, 'utf8').replace(',443,', ',444,'));
    await app.api.openCase(id);
    expect((await app.settled()).problem).toMatchObject({ kind: 'changed' });
    await app.api.acceptChangedFile();
    expect((await app.settled()).stage).toBe('ready');
    expect((await app.api.casework()).annotations).toEqual([note]);
  });

  test.each([
    ['damaged', (text) => text.slice(0, 200), /damaged/],
    ['newer', (text) => text.replace('"version": 2', '"version": 99'), /newer Oddflow/],
  ])('refuses a %s case file and leaves it untouched', async (_, spoil, message) => {
    const { id } = await openAndNote();
    await restart();
    const spoiled = spoil(readFileSync(caseFile(id), 'utf8'));
    writeFileSync(caseFile(id), spoiled);
    await expect(app.api.openCase(id)).rejects.toThrow(message);
    expect((await app.api.recentCases())[0].damage).toMatch(message);
    expect((await app.open(log)).id).not.toBe(id);
    expect(readFileSync(caseFile(id), 'utf8')).toBe(spoiled);
  });

  test('keeps a finding and its note through added files and new settings', async () => {
    const { note } = await openAndNote();
    await app.api.addFiles(await app.handles(writeFlowLog(folder, 'more.csv', 2)));
    await app.api.changeSettings({ home: ['10.0.0.0/24'] });
    expect(await app.settled()).toMatchObject({ homeNetworks: ['10.0.0.0/24'], summary: { flows: 1880 } });
    expect((await app.api.results())!.set.findings.map(({ key }) => key)).toContain(note.key);
    expect((await app.api.casework()).annotations).toEqual([note]);
  });

  test('is not spoiled by adding a bad file, or the same one twice', async () => {
    const { id } = await openAndNote();
    writeFileSync(join(folder, 'photo.png'), Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0, 1, 2, 3]));
    copyFileSync(log, join(folder, 'copy.csv'));
    for (const name of ['photo.png', 'copy.csv']) {
      await app.api.addFiles(await app.handles(join(folder, name)));
      expect(await app.settled()).toMatchObject({ stage: 'ready', summary: { flows: 940 } });
      expect(JSON.stringify([app.failures, (await app.api.status())!.summary!.health.warnings])).toContain(
        name,
      );
    }
    await app.api.closeCase();
    expect(stored(id).data.work.annotations).toHaveLength(1);
  });

  test('can be cancelled and resumed', async () => {
    await app.api.openFiles(await app.handles(log));
    await app.api.cancel();
    expect((await app.settled()).problem).toMatchObject({ kind: 'cancelled' });
    await app.api.resume();
    expect((await app.settled()).stage).toBe('ready');
  });

  test.each(['reading', 'scoring', 'clustering'])(
    'cancelled while %s, resumes to the same findings',
    async (stage) => {
      await app.open(log);
      const titles = async () =>
        (await app.api.results())!.set.findings.map(({ key, title, evidence }) => [key, title, evidence]);
      const whole = await titles();
      await app.api.closeCase();
      rmSync(join(data, 'results'), { recursive: true, force: true });
      const files = await app.handles(log);
      await Promise.all([app.reaching(stage).then(() => app.api.cancel()), app.api.openFiles(files)]);
      // A short stage may end before the cancelling arrives.
      expect((await app.settled()).problem?.kind).toBeOneOf(['cancelled', undefined]);
      await app.api.resume();
      await app.settled();
      expect(await titles()).toEqual(whole);
    },
  );

  test('says when it cannot be saved, and saves once it can', async () => {
    const { id } = await openAndNote();
    renameSync(join(data, 'cases'), join(data, 'away'));
    appendFileSync(join(data, 'cases'), 'A file where the folder should be');
    await app.api.changeCasework({ summary: 'Kept' });
    await vi.waitUntil(async () => (await app.api.status())!.saveError, 30_000);
    rmSync(join(data, 'cases'));
    await vi.waitUntil(async () => !(await app.api.status())!.saveError, 30_000);
    expect(stored(id).data.work.summary).toBe('Kept');
  });

  test('travels as a file beside its capture', async () => {
    const { note } = await openAndNote();
    const elsewhere = join(folder, 'elsewhere');
    mkdirSync(elsewhere);
    const { handle, name } = await app.api.exportCase();
    copyFileSync(await app.engine.control.pathOf(handle), join(elsewhere, name));
    await app.engine.stop();
    renameSync(log, join(elsewhere, 'flows.csv'));
    app = startEngine(join(folder, 'other-data'));
    expect((await app.open(join(elsewhere, name))).stage).toBe('ready');
    expect((await app.api.casework()).annotations).toEqual([note]);
  });

  test('names files only by handles that were issued', async () => {
    await expect(app.api.openFiles([{ handle: log, name: 'flows.csv' }])).rejects.toThrow('no longer open');
    await expect(app.api.openCase('../flows')).rejects.toThrow();
    expect(await app.api.status()).toBeNull();
  });
});
