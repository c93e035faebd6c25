import { createHash } from 'node:crypto';
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { caseBench, hostNote } from '../../support/case-bench';
import { writeFlowLog } from '../../support/logs';

const SOON = { timeout: 60_000 };
const PICTURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0, 1, 2, 3]);
const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
const texts = async (app) => (await app.notes()).map(({ note }) => note).sort();

describe('work is never lost', () => {
  test('to another Oddflow on the same data folder', async () => {
    const { folder, start } = caseBench();
    const log = writeFlowLog(folder);
    const [one, two] = [start(), start()];
    const { id } = await one.open(log);
    expect((await two.open(log)).id).toBe(id);
    await Promise.all([one.note(hostNote('10.0.0.1', 'First')), two.note(hostNote('10.0.0.2', 'Second'))]);
    const rule = (name, filter) => ({ name, filter, note: '', origin: 'written' as const });
    await Promise.all([one.api.addRule(rule('A', 'dport = 1')), two.api.addRule(rule('B', 'dport = 2'))]);
    for (const app of [one, two]) await expect.poll(() => texts(app), SOON).toEqual(['First', 'Second']);

    await one.api.changeSettings({ home: ['10.0.0.0/25'] });
    await one.settled();
    await two.note(hostNote('10.0.0.3', 'Third'));
    await Promise.all([one.api.closeCase(), two.api.closeCase()]);
    expect((await one.open(log)).settings.home).toEqual(['10.0.0.0/25']);
    expect(await texts(one)).toEqual(['First', 'Second', 'Third']);
    expect(await one.api.addRule({ ...rule('Again', 'dport = 2'), note: 'Why' })).toMatchObject({
      name: 'B',
      note: 'Why',
    });
    expect(await one.api.addRule(rule('Again', 'dport = 1'))).toMatchObject({ name: 'A' });
  });

  test('to a data folder that cannot be written, from which a copy can still be saved', async () => {
    const { at, folder, start } = caseBench();
    const app = start();
    const log = writeFlowLog(folder);
    await app.open(log);
    renameSync(at('data'), at('away'));
    writeFileSync(at('data'), 'A file where the folder should be');
    await app.note(hostNote('10.0.0.1', 'Unsaved'));
    await expect(app.api.closeCase()).rejects.toThrow('could not be saved');
    await expect(app.open(writeFlowLog(folder, 'other.csv', 2))).rejects.toThrow('could not be saved');
    expect(await text(await app.engine.download((await app.api.exportCase()).handle))).toContain('Unsaved');
    await app.api.closeCase(true);
    expect(await app.api.status()).toBeNull();
  });

  test('to a case that is handed over twice, with its capture or in its folder', async () => {
    const { at, start, newFolder } = caseBench();
    const log = writeFlowLog(newFolder('sent'));
    const [sender, recipient] = [start('sender'), start()];
    await sender.open(log);
    await sender.note(hostNote('10.0.0.1', 'Sender'));
    const copy = await sender.saveCopy(at('sent', 'flows.oddflow'));

    const { id } = await recipient.open(copy);
    await recipient.note(hostNote('10.0.0.2', 'Recipient'));
    for (const paths of [[copy], [copy, log], [at('sent')], [log]]) {
      expect(await recipient.open(...paths)).toMatchObject({ id, stage: 'ready', summary: { flows: 940 } });
      expect(await texts(recipient)).toEqual(['Recipient', 'Sender']);
    }
    await sender.note(hostNote('10.0.0.3', 'Later'));
    await recipient.open(await sender.saveCopy(at('later.oddflow')));
    expect(await texts(recipient)).toEqual(['Later', 'Recipient', 'Sender']);
    expect(await recipient.api.recentCases()).toMatchObject([{ id, origin: 'flows.oddflow' }]);
  });

  test('to a wrong file, or a truth file for other traffic', async () => {
    const { at, folder, start } = caseBench();
    const app = start();
    const { id } = await app.open(writeFlowLog(folder));
    writeFileSync(at('photo.png'), PICTURE);
    await expect(app.open(at('photo.png'))).rejects.toThrow('photo.png');
    expect(app.statuses).not.toContain(null);

    const choose = async (truth) => {
      writeFileSync(at('truth.json'), JSON.stringify(truth));
      await app.api.setTruth((await app.handles(at('truth.json')))[0]);
    };
    await expect(choose({ file: 'monday.csv', incidents: { calls: [700] } })).rejects.toThrow(
      'labels monday.csv',
    );
    await expect(choose({ incidents: { calls: [700, 5000] } })).rejects.toThrow('has only 940');
    await choose({ file: 'flows.csv.gz', incidents: { calls: [700] } });
    await app.api.closeCase();
    await app.api.openCase(id);
    expect(await app.settled()).toMatchObject({ truth: { name: 'truth.json' } });
  });
});

describe('evidence', () => {
  test('that is overwritten while its case is open is noticed, and the original is taken back', async () => {
    const { at, folder, start } = caseBench();
    const log = writeFlowLog(folder);
    copyFileSync(log, at('original.csv'));
    const app = start();
    const { id } = await app.open(log);
    const savedHash = () =>
      JSON.parse(readFileSync(at('data', 'cases', `${id}.oddflow`), 'utf8')).data.files[0].sha256;
    await expect.poll(savedHash, SOON).toBe(sha256(log));

    writeFlowLog(folder, 'flows.csv', 2);
    await app.api.addFiles(await app.handles(writeFlowLog(folder, 'more.csv', 3)));
    expect((await app.settled()).problem).toMatchObject({ kind: 'changed', name: 'flows.csv' });
    expect(savedHash()).toBe(sha256(at('original.csv')));
    await app.api.locateFile((await app.handles(at('original.csv')))[0]);
    expect(await app.settled()).toMatchObject({ stage: 'ready', summary: { flows: 1880 } });
  });

  test('that grows is named by the bytes that were analysed', async () => {
    const { at, folder, start } = caseBench();
    const log = writeFlowLog(folder);
    const analysed = { sha256: sha256(log), bytes: readFileSync(log).length };
    const app = start();
    const grow = () => appendFileSync(log, '1700000000,10.0.0.1,1,10.0.0.2,2,tcp,0,S0,1,60,0,0\n');
    await Promise.all([app.reaching('scoring').then(grow), app.open(log)]);
    const { data } = JSON.parse(readFileSync(await app.saveCopy(at('copy.oddflow')), 'utf8'));
    expect(data.files).toMatchObject([analysed]);
    expect((await app.api.previewReport(data.work.report)).html).toContain(analysed.sha256);
  });
});

test('what is deleted is gone: uploads, and what a kill left', async () => {
  const { at, folder, start, namesIn, newFolder } = caseBench();
  const log = writeFlowLog(folder);
  writeFileSync(at('photo.png'), PICTURE);
  const damaged = '11111111-1111-4111-8111-111111111111.oddflow';
  for (const name of [
    'data',
    'data/cases',
    'data/uploads',
    'data/uploads/upload-its',
    'data/uploads/upload-old',
  ])
    newFolder(name);
  writeFileSync(
    at('data', 'cases', damaged),
    '{"oddflow": "case", "data": {"files": [{"path": "uploads/upload-its/a.pc',
  );
  writeFileSync(at('data', 'cases', `${damaged}.2841193`), 'Half a case');
  const uploads = () => namesIn('data', 'uploads').filter((name) => name !== 'upload-its');
  const app = start();
  const open = async (path) => (await app.api.openFiles([await app.upload(path)]), app.settled());

  expect((await open(at('photo.png'))).stage).toBe('stopped');
  await app.api.closeCase();
  await app.api.openFiles([await app.upload(log)]);
  await app.api.cancel();
  await app.api.closeCase();
  expect(uploads()).toEqual([]);

  for (let times = 0; times < 3; times++) await open(log);
  const { id } = await app.settled();
  for (const path of [log, at('photo.png')]) await app.api.addFiles([await app.upload(path)]);
  await app.settled();
  await app.api.removeFile(1);
  await app.settled();
  await expect.poll(uploads, SOON).toHaveLength(1);

  await app.api.closeCase();
  rmSync(at('data', 'uploads', uploads()[0]), { recursive: true });
  await app.api.openCase(id);
  await app.settled();
  await expect(app.api.locateFile(await app.upload(at('photo.png')))).rejects.toThrow('SHA-256 differs');
  expect(uploads()).toEqual([]);
  await app.api.locateFile(await app.upload(log));
  await app.settled();

  await app.api.deleteCase(id);
  expect([namesIn('data', 'uploads'), namesIn('data', 'cases')]).toEqual([['upload-its'], [damaged]]);
  await app.api.deleteCase(damaged.slice(0, 36));
  expect(namesIn('data', 'uploads')).toEqual([]);
});
