import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pcap } from '../support/captures';
import { writeFlowLog } from '../support/logs';
import { BROWSER, newFolder, NO_BROWSER, stepsIn } from '../support/window';
import { startOnStandIn, type StandInDesktop } from './stand-in-desktop';
import { written } from './whole-job';

describe.skipIf(!BROWSER)(`the page in the desktop shell, on the stand-in ${NO_BROWSER}`, () => {
  const folder = newFolder();
  const at = (...names: string[]) => join(folder, ...names);
  let app: StandInDesktop;
  const button = (name: string) => app.page.getByRole('button', { name, exact: true }).first();
  const shown = (text: string | RegExp) => app.page.getByText(text).first().waitFor();
  const show = (view: string) => stepsIn(app.page).show(view);
  const eventually = (read) => expect.poll(read, { timeout: 30_000 });
  const menu = (label: string) =>
    app.seen.menu
      .flatMap(({ submenu }) => submenu ?? [])
      .find((item) => item.label === label)
      .click();

  async function opened(summary: RegExp) {
    await eventually(() => app.page.getByRole('banner').first().innerText()).toMatch(summary);
    await stepsIn(app.page).settled();
  }

  /** Answers the dialog that `action` opens, and gives its options. */
  async function answer(reply: object, action: () => unknown) {
    app.seen.dialogs.push(reply);
    await action();
    await eventually(() => app.seen.dialogs).toEqual([]);
    return app.seen.asked.at(-1);
  }
  const choose = (filePaths: string[], action: () => unknown) => answer({ filePaths }, action);
  const saveAs = (name: string, action: () => unknown) => answer({ filePath: at('out', name) }, action);

  beforeAll(async () => {
    for (const name of ['logs', 'rules', 'out']) mkdirSync(at(name));
    for (const day of [1, 2]) writeFlowLog(at('logs'), `día ${day}.csv`, day);
    app = await startOnStandIn(folder);
    await shown('Open the sample');
  });
  afterAll(async () => {
    await app.quit();
    rmSync(folder, { recursive: true, force: true });
    expect(app.faults).toEqual([]);
  });

  test('opens a capture, a folder and nothing, each from where the last one lay', async () => {
    writeFileSync(at('rules', 'quiet.pcap'), pcap([]));
    expect(await choose([at('rules', 'quiet.pcap')], () => button('Open files…').click())).toMatchObject({
      defaultPath: folder,
      properties: ['openFile', 'multiSelections'],
    });
    await opened(/quiet\.pcap/);
    expect(await choose([at('logs')], () => menu('Open Folder…'))).toMatchObject({
      defaultPath: at('rules'),
      properties: ['openDirectory'],
    });
    await opened(/1,880 flows/);
    await choose([], () => menu('Open…'));
    await opened(/1,880 flows/);
  });

  test('opens a dropped file where it lies, and adds one with Shift', async () => {
    await app.drop([at('logs', 'día 1.csv')]);
    await opened(/día 1\.csv\s+940 flows/);
    await app.drop([at('logs', 'día 2.csv')], { shift: true });
    await opened(/1,880 flows/);
    const before = readFileSync(at('logs', 'día 2.csv'), 'utf8');
    await show('Report');
    await answer({ filePath: at('logs', 'día 2.csv') }, () => button('CSV').click());
    await shown('día 2.csv: the case rests on this file');
    expect(readFileSync(at('logs', 'día 2.csv'), 'utf8')).toBe(before);
  });

  test('saves reports, offering their names in the folder last saved to', async () => {
    await saveAs('report.html', () => button('HTML').click());
    expect(await written(at('out', 'report.html'))).toContain('10.0.0.9');
    const { defaultPath } = await saveAs('report.json', () => button('JSON').click());
    expect(defaultPath).toMatch(/out[\\/][^\\/]+\.json$/);
    expect(JSON.parse(await written(at('out', 'report.json'))).data.findings).not.toEqual([]);
  });

  test('prints the report in a hidden window without scripts', async () => {
    const { defaultPath } = await saveAs('report.pdf', () => button('PDF').click());
    expect(defaultPath).toMatch(/[^.]+\.pdf$/);
    const pdf = await written(at('out', 'report.pdf'));
    expect(pdf).toMatch(/^%PDF-[^]*\/Dest \/finding-1/);
    expect(pdf.match(/\/Type \/Page\b/g)!.length).toBeGreaterThan(1);
    await eventually(() => app.seen.windows[1].destroyed).toBe(true);
    expect(app.seen.windows[1].options).toMatchObject({ show: false, webPreferences: { javascript: false } });
  });

  test('imports rules from a file and from a folder', async () => {
    const rule = (sid) => `alert tcp any any -> any ${sid} (msg:"Port ${sid}"; sid:${sid};)\n`;
    rmSync(at('rules', 'quiet.pcap'));
    writeFileSync(at('rules', 'a.rules'), rule(443));
    writeFileSync(at('rules', 'b.rules'), rule(22));
    await show('Rules');
    await choose([at('rules', 'a.rules')], () => button('Import…').click());
    await shown('1 rule added.');
    await button('Done').click();
    await choose([at('rules')], () => button('Import a folder of rules').click());
    await shown('1 rule added, 1 already in the book.');
    await button('Done').click();
  });

  test('takes a truth file', async () => {
    writeFileSync(at('truth.json'), JSON.stringify({ incidents: { calls: [700, 701] } }));
    await show('Evaluate');
    const { properties } = await choose([at('truth.json')], () => button('Choose a truth file…').click());
    expect(properties).toEqual(['openFile']);
    await shown('truth.json');
  });

  test('saves a baseline, and takes it back', async () => {
    await show('Baseline');
    await saveAs('usual', () => button('Save this case as a baseline').click());
    await written(at('out', 'usual'));
    await choose([at('out', 'usual')], () => button('Choose a baseline…').click());
    await shown('Nothing new');
  });

  test('saves a copy of the case, which opens again', async () => {
    await button('Menu').click();
    await saveAs('copy.oddflow', () => app.page.getByRole('menuitem', { name: 'Save a copy' }).click());
    await written(at('out', 'copy.oddflow'));
    menu('Close the Case');
    await shown('Open the sample');
    await app.drop([at('out', 'copy.oddflow')]);
    await opened(/1,880 flows/);
  });

  test('gives the chosen theme to the frame, and the next window starts in it', async () => {
    await button('Menu').click();
    await app.page.getByRole('menuitem', { name: 'Dark theme' }).click();
    await eventually(() => app.electron.nativeTheme.themeSource).toBe('dark');
    expect(await app.page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
      'rgb(15, 18, 24)',
    );
    expect(app.faults).toEqual([]);
    await app.quit();
    app = await startOnStandIn(folder);
    expect(app.seen.windows[0].options.backgroundColor).toBe('#0f1218');
  });
});
