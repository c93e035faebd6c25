import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { matchFilter } from '@engine/features/rules/filter-rules';
import { applyRules } from '@engine/features/rules/known';
import { mergeRules } from '@engine/features/rules/rule-book';
import { NO_CASEWORK } from '@shared/case/casework';
import { analysisOver } from '../../support/analysis';
import { captureFolder, readPaths, writeCapture } from '../../support/captures';
import { startEngine } from '../../support/engine-client';
import { ODDFLOW } from '../../support/window';
import { BOT, CALLS, SHOP, SNORT_RULES, VISITOR, writeSite } from './site';

const written = (name: string, filter: string) => ({ name, filter, note: '', origin: 'written' as const });
const site = writeSite();
const snortFile = writeCapture(SNORT_RULES, 'local.rules');
const log = writeCapture(
  'src,dst,dport,proto,bytes\n10.0.0.1,10.0.0.2,6667,tcp,100\n10.0.0.1,10.0.0.3,80,tcp,100\n',
  'flows.csv',
);

test('merging replaces a Snort rule only by its own later revision', () => {
  const snort = (name: string, rev: number, port = 1) => ({
    ...written(name, ''),
    signature: `alert tcp any any -> any ${port} (msg:"${name}"; sid:7; rev:${rev};)`,
  });
  const book = [{ ...snort('a', 2), id: 'own', enabled: false, filter: 'inbound' }];
  expect(mergeRules(book, [snort('a', 1), snort('a', 2)])).toMatchObject({
    rules: book,
    added: 0,
    present: 2,
  });
  expect(mergeRules(book, [snort('a', 3)])).toMatchObject({
    rules: [{ ...book[0], signature: snort('a', 3).signature }],
    updated: 1,
  });
  const { rules } = mergeRules(book, [snort('b', 9), { ...snort('a', 2, 5), id: 'own' }]);
  expect(rules[0]).toEqual(book[0]);
  expect(new Set(rules.map(({ id }) => id)).size).toBe(3);
});

test('no rule, or one that cannot apply, starts no database and no task', async () => {
  const analysis = analysisOver(await readPaths([log]));
  const [database, run] = [vi.spyOn(analysis.store.database, 'connect'), vi.spyOn(analysis.runner, 'run')];
  expect(await applyRules(analysis)).toBeUndefined();
  // Without names, every flow would pass this.
  expect((await matchFilter(analysis, 'not name under example.com')).problem).toContain('needs host names');
  expect(database).not.toHaveBeenCalled();
  expect(run).not.toHaveBeenCalled();
  run.mockRestore();
});

describe('through the API', () => {
  const folder = join(captureFolder, 'data');
  const { api, engine, handles, open } = startEngine(folder);
  const importFile = async (path: string) => api.importRules(await handles(path));
  const counts = async (selection = '') => {
    const outcomes = await api.ruleOutcomes(selection);
    return Object.fromEntries(
      (await api.rules()).map(({ id, name }) => [name, outcomes[id]?.problem ?? outcomes[id]?.flows]),
    );
  };
  const flowsOf = async (filter: string) => (await api.ruleEffect({ filter: 'tcp' }, filter)).flows;
  const chat = `Chat of ${BOT}`;
  beforeAll(() => open(site));
  afterAll(() => engine.stop());

  test('imports Snort rules, naming the one that it cannot use, and only once', async () => {
    expect(await importFile(snortFile)).toMatchObject({ added: 2, unusable: [{ line: 3, sid: 1000003 }] });
    expect(await importFile(snortFile)).toMatchObject({ added: 0, present: 2 });
    await api.addRule(written('Visits', 'inbound and name = shop.example'));
    expect(await counts()).toEqual({ 'Password file': 2, [chat]: CALLS, Visits: 3 });
    expect(await counts('url contains "file="')).toEqual({ 'Password file': 1, [chat]: 0, Visits: 1 });
    expect(await flowsOf('known')).toBe(CALLS + 3);
    expect(await flowsOf('known and not rule = Visits')).toBe(CALLS);
  });

  test('tells who and when, and narrows a Snort rule by a filter', async () => {
    const { signature } = await api.rule((await api.rules())[0].id);
    expect(await api.ruleEffect({ signature, filter: 'url contains "?f="' }, '')).toMatchObject({
      flows: 1,
      sources: { rows: [{ address: VISITOR, flows: 1 }] },
      destinations: { rows: [{ address: SHOP, flows: 1 }] },
    });
  });

  test('marks a finding as known only while rules cover all of it', async () => {
    const { id } = (await api.rules())[1];
    const rule = await api.rule(id);
    const namesOnFindings = async () => Object.values((await api.knownSummary()).findings).flat();
    expect(await namesOnFindings()).toContain(chat);
    await api.changeRule(id, { ...rule, filter: 'sport < 30060' });
    expect(await namesOnFindings()).not.toContain(chat);
    await api.changeRule(id, rule);
    await api.enableRules([id], false);
    expect(await flowsOf('known')).toBe(3);
    await api.enableRules([id], true);
  });

  test('reports matches, and pseudonymises them', async () => {
    const plain = (await api.previewReport(NO_CASEWORK.report)).html;
    expect(plain).toContain(`Known: ${chat}`);
    expect(plain.split('<h2>Known matches')[1].split('</section>')[0]).toMatch(
      /Password file.*198\.51\.100\.7.*10\.0\.0\.80/,
    );
    const hidden = (await api.previewReport({ ...NO_CASEWORK.report, pseudonymise: true })).html;
    expect(hidden).toMatch(/Known: Chat of host-\d/);
    for (const secret of [BOT, SHOP, 'shop.example']) expect(hidden).not.toContain(secret);
  });

  test('refuses rules that would mean nothing in another case, or everything', async () => {
    await expect(api.addRule(written('a', 'finding = 1'))).rejects.toThrow('cannot use “finding”');
    await expect(api.addRule(written('a', 'known'))).rejects.toThrow('cannot use “known”');
    await expect(api.addRule(written('a', ' '))).rejects.toThrow('needs a name and a filter');
  });

  test('takes back a deletion, and imports nothing beside a damaged or newer file', async () => {
    const before = await counts();
    const book = readFileSync(join(folder, 'rules.json'), 'utf8');
    const deleted = await api.deleteRules((await api.rules()).map(({ id }) => id));
    const bad = [
      [book.slice(0, -30), 'damaged'],
      [book.replace('"version": 1', '"version": 2'), 'newer Oddflow'],
      [book.replace('inbound and name = shop.example', ''), 'damaged'],
    ];
    for (const [text, words] of bad)
      await expect(api.importRules(await handles(snortFile, writeCapture(text, 'theirs')))).rejects.toThrow(
        words,
      );
    expect(await api.rules()).toEqual([]);
    await api.restoreRules(deleted);
    expect(await counts()).toEqual(before);
  });

  test('keeps rules for the next case, where some say why they cannot apply', async () => {
    await open(log);
    expect(await counts()).toEqual({
      'Password file': 'It needs packet payload, which this input does not have.',
      [chat]: 1,
      Visits: 'It needs host names, which this input does not have.',
    });
    const { html } = await api.previewReport(NO_CASEWORK.report);
    expect(html).toContain('Of 1 rule applied, 1 matched; 2 could not be applied.');
    expect(html).toMatch(
      /Rules not applied.*It needs packet payload[^<]*<\/td><td[^>]*>1<\/td><td[^>]*>Password file/,
    );
  });

  test('leaves a damaged book as it is, and still reports', async () => {
    writeFileSync(join(folder, 'rules.json'), '{"oddflow":');
    await expect(api.addRule(written('a', 'tcp'))).rejects.toThrow('rules.json');
    expect(readFileSync(join(folder, 'rules.json'), 'utf8')).toBe('{"oddflow":');
    expect((await api.previewReport(NO_CASEWORK.report)).html).toContain('No rule was applied.');
  });
});

describe('analyze --rules', () => {
  const analyze = (...args: string[]) =>
    spawnSync(process.execPath, [ODDFLOW, 'analyze', site, ...args], { encoding: 'utf8' });

  test('lists the matches of a Snort file and a rule book', () => {
    const rules = [
      { ...written('Visits', 'inbound'), id: 'a' },
      { ...written('Other table', 'hot > 2'), id: 'b' },
    ];
    const book = writeCapture(JSON.stringify({ oddflow: 'rule book', version: 1, data: { rules } }), 'ours');
    const { stdout, stderr, status } = analyze('--rules', snortFile, '--rules', book, '--json', '-');
    expect(status).toBe(0);
    expect(stderr).toContain('local.rules:3: “Needs a look ahead” is not used. It needs lookaround');
    const { known, findings } = JSON.parse(stdout);
    expect(known).toMatchObject({
      flows: CALLS + 3,
      matches: [
        { sid: 1000002, flows: CALLS },
        { name: 'Visits', flows: 3 },
        { name: 'Password file', flows: 2 },
      ],
      notApplied: [{ name: 'Other table', reason: expect.stringContaining('no field "hot"') }],
      unusable: [{ sid: 1000003 }],
    });
    expect(known.findings).toContain(findings.find(({ title }) => title.includes(BOT)).key);
  });

  test('prints the matches after the findings, and marks those that they cover', () => {
    expect(analyze('--rules', snortFile).stdout).toMatch(
      /10\.0\.0\.66.*\(known\)\n[^]*Known by the rule\n *120 +Chat of/,
    );
  });

  test('fails on a missing file, and never writes over one', () => {
    expect(analyze('--rules', join(captureFolder, 'none.rules'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('none.rules'),
    });
    expect(analyze('--rules', snortFile, '--json', snortFile).status).not.toBe(0);
    expect(readFileSync(snortFile, 'utf8')).toBe(SNORT_RULES);
  });
});
