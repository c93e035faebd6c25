import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  keepSuppression,
  standingSuppressions,
  weighSuppressions,
} from '@engine/features/suppressions/suppressions';
import { UDP } from '@shared/network/protocols';
import { analysisOver, findingsOf, withWork } from '../../support/analysis';
import { trafficOf } from '../../support/traffic';

const range = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const flowsOf = (from, count, spec) =>
  range(from, count).map((start) => ({ start, src: '10.0.0.1', ...spec }));
const traffic = trafficOf([
  ...flowsOf(0, 10, { dst: '192.0.2.1', proto: UDP, dport: 123 }),
  ...flowsOf(10, 5, { dst: '192.0.2.2', sport: 123, name: 'a.vendor.example' }),
  ...flowsOf(15, 5, { dst: '198.51.100.1', name: 'notvendor.example' }),
  ...flowsOf(20, 199, { dst: '203.0.113.1', dport: 8080 }),
  ...flowsOf(219, 1, { dst: '203.0.113.1', dport: 21, srcBytes: 1e9 }),
]);
let analysis = analysisOver(
  traffic,
  findingsOf(220, {
    clock: { flows: range(0, 10), bits: 40 },
    mixed: { flows: range(10, 10), bits: 30 },
    upload: { flows: range(20, 200), bits: 20 },
    arp: { flows: [], bits: 15, subject: '10.9.9.9' },
  }),
);

const rule = (kind, value) => ({ id: value, kind, value, reason: 'known' });
async function listedWith(...suppressions) {
  analysis = await withWork(analysis, { suppressions });
  return analysis.listed.map(({ finding }) => finding.key).join(' ');
}

test('hides by the called port, never the caller’s, and gives all back when removed', async () => {
  expect(await listedWith(rule('port', 'udp/123'))).toBe('mixed upload arp');
  expect(await listedWith(rule('port', '100-200'))).toBe('mixed upload arp');
  expect(analysis.suppressing.counts).toEqual({ '100-200': { flows: 10, findings: 1 } });
  expect([...(await analysis.store.select('suppressed'))]).toEqual(range(0, 10));
  expect(await listedWith()).toBe('clock mixed upload arp');
  expect(await analysis.store.select('suppressed')).toHaveLength(0);
});

test('a finding stays until its suppressions together cover nearly all of it', async () => {
  const domain = rule('domain', '*.Vendor.example');
  expect(await listedWith(domain)).toBe('clock mixed upload arp');
  const { effects } = await weighSuppressions(analysis, [domain]);
  expect(effects[domain.id]).toMatchObject({ flows: 5, hidden: [], spared: [{ key: 'mixed', share: 0.5 }] });
  expect(await listedWith(domain, rule('network', '198.51.100.0/24'))).toBe('clock upload arp');
});

test('one unsuppressed flow that carries the bytes keeps its finding', async () => {
  expect(await listedWith(rule('pattern', 'dport = 8080'))).toBe('clock mixed upload arp');
});

test('a network hides a finding without flows by its subject, and a detector all that rest on it', async () => {
  expect(await listedWith(rule('network', '10.9.0.0/16'))).toBe('clock mixed upload');
  expect(await listedWith(rule('pattern', 'finding = "arp"'))).toBe('clock mixed upload');
  expect(await listedWith(rule('detector', 'lof'))).toBe('');
  expect(analysis.suppressing.counts.lof).toEqual({ flows: 220, findings: 4 });
});

test.each([
  ['pattern', ' '],
  ['pattern', 'not flagged'],
  ['pattern', 'finding = 1'],
  ['pattern', '`Some column` > 1'],
  ['network', '10.0.0.1 or tcp'],
  ['port', '80 or tcp'],
  ['port', '99999'],
  ['domain', '*.'],
])('the %s "%s" hides nothing and says why', async (kind, value) => {
  const { effects, suppressing } = await weighSuppressions(analysis, [rule(kind, value)]);
  expect(effects[value].problem).toMatch(/\.$/);
  expect(suppressing).toMatchObject({ findings: [], flows: null });
});

test('those for every case are kept once each, and a newer file is left alone', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-test-'));
  const [port, path] = [rule('port', '123'), join(folder, 'suppressions.json')];
  expect(await standingSuppressions(folder)).toEqual([]);
  await keepSuppression(folder, { ...port, id: 'earlier' }, true);
  await keepSuppression(folder, port, true);
  expect(await standingSuppressions(folder)).toEqual([port]);
  expect(await keepSuppression(folder, port, false)).toEqual([]);

  const newer = JSON.stringify({ oddflow: 'suppression list', version: 99, data: {} });
  writeFileSync(path, newer);
  await expect(keepSuppression(folder, port, true)).rejects.toThrow(/newer Oddflow/);
  expect(readFileSync(path, 'utf8')).toBe(newer);
  rmSync(folder, { recursive: true });
});
