import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

const HOSTILE = `=cmd|<img src=x onerror=alert(1)>' or 1=1 --`;

/** Twenty hosts browse, one of them a hostile name; one keeps calling an address that never answers. */
function flowLog(): string {
  const rows = [
    'time,src_ip,src_port,dst_ip,dst_port,protocol,state,src_bytes,dst_bytes,src_packets,dst_packets,domain',
  ];
  for (let at = 0; at < 1000; at++) {
    const [time, name] = [
      1_700_000_000 + ((at * at * 7) % 36_000),
      at === 500 ? HOSTILE : `site${at % 7}.example`,
    ];
    rows.push(
      `${time},10.0.0.${1 + (at % 20)},${40_000 + at},192.0.2.${at % 7},443,tcp,SF,900,${5000 + at},8,9,${name}`,
    );
    if (at < 600)
      rows.push(`${1_700_000_001 + 60 * at},10.0.0.7,${50_000 + at},203.0.113.9,4444,tcp,S0,60,0,1,0,`);
  }
  return rows.join('\n');
}

describe.skipIf(!BROWSER)('filters, flows, hosts, SQL and suppressions', () => {
  const folder = newFolder();
  let window: TestWindow;
  const role = (kind, name?) => window.page.getByRole(kind, { name, exact: true });
  const eventually = (read) => expect.poll(read, { timeout: 30_000 });
  const shows = (text) => eventually(() => window.page.getByLabel('Flows shown').textContent()).toBe(text);
  const type = (text) => window.page.keyboard.type(text);
  const press = (key) => window.page.keyboard.press(key);

  beforeAll(async () => {
    writeFileSync(join(folder, 'conn.csv'), flowLog());
    window = await openWindow({ files: [join(folder, 'conn.csv')] });
    await window.settled();
  });
  afterAll(async () => {
    await window.close();
    rmSync(folder, { recursive: true });
    expect(window.faults).toEqual([]);
  });

  test('a filter is completed, mended, edited and taken back', async () => {
    await window.show('Flows');
    await press('/');
    await type('dpo');
    await press('Tab');
    await type('= 44');
    await window.page.getByRole('option', { name: /^4444/ }).click();
    await type('&& ip.adr == 10.0.0.0/8\n');
    expect(await role('alert').textContent()).toContain('Did you mean ip.addr?');
    expect(await role('search').locator('mark').textContent()).toBe('ip.adr');
    await press('Tab');
    await press('Enter');
    await shows('600 of 1,600 flows');

    await role('button', 'Edit dport = 4444').click();
    await role('combobox', 'Filter').fill('dport != 4444');
    await press('Enter');
    await shows('1,000 of 1,600 flows');
    await role('button', 'Back').click();
    await shows('600 of 1,600 flows');
    await role('button', 'Clear the filter').click();
    await shows('1,600 flows');
  });

  test('the table sorts all flows, and marks and filters by keyboard', async () => {
    await role('button', 'Bytes').click();
    const grid = role('grid', 'Flows');
    await eventually(() => grid.getByRole('row').nth(1).textContent()).toContain('10.0.0.20');
    await grid.focus();
    await press('End');
    await eventually(() => grid.locator('[aria-rowindex="1601"]').textContent()).toContain('203.0.113.9');
    await press('m');
    await role('button', 'Marked').click();
    await shows('1 of 1,600 flows');
    await role('button', 'Marked').click();
    await shows('1,600 flows');
    await grid.focus();
    for (const key of ['ArrowDown', 'ArrowRight', 'x']) await press(key);
    await role('button', 'Edit src != 10.0.0.20').waitFor();
    await shows('1,550 of 1,600 flows');
    await role('button', 'Clear the filter').click();
  });

  test('a hostile name stays text in the table, the filter and the export', async () => {
    await role('combobox', 'Filter').fill('name contains onerror');
    await press('Enter');
    await role('gridcell', HOSTILE).click({ button: 'right' });
    await role('menuitem', `Filter to name = "${HOSTILE}"`).click();
    await role('button', 'Remove name contains onerror').click();
    await window.settled();
    await shows('1 of 1,600 flows');
    await role('button', 'Export these flows').click();
    const csv = String(await window.download(() => role('menuitem', 'Flows as CSV').click()));
    expect(csv.trim().split('\n')).toHaveLength(2);
    expect(csv).toContain(`,'${HOSTILE},`);
    await role('button', 'Clear the filter').click();
  });

  test('the console answers, exports and cancels', async () => {
    await window.show('SQL');
    await role('textbox', 'SQL').fill('SELECT dst, -count(*) AS calls FROM flows WHERE failed GROUP BY ALL');
    await press('Control+Enter');
    await role('gridcell', '-600').waitFor();
    const csv = await window.download(() => role('button', 'Export the result as CSV').click());
    expect(String(csv)).toContain('dst,calls\n203.0.113.9,-600\n');
    await role('textbox', 'SQL').fill('FROM (VALUES (8080, 2500), (8443, 70000)) AS sent (port, bytes)');
    await press('Control+Enter');
    for (const text of ['8080', '2,500', '70,000']) await role('gridcell', text).waitFor();
    await role('textbox', 'SQL').fill('SELECT');
    await role('button', 'dport').click();
    expect(await role('textbox', 'SQL').inputValue()).toBe('SELECT dport');
    await role('textbox', 'SQL').fill('SELECT sum(hash(range)) FROM range(1000000000000)');
    await role('button', 'Run').click();
    await role('button', 'Cancel').click();
    expect(await role('alert').textContent()).toContain('Cancelled.');
  });

  test('a pasted list leads to a host, its peer and its finding', async () => {
    await window.show('Hosts');
    await role('radio', 'Look for a list').click();
    await role('textbox').fill('hxxp://203[.]0[.]113[.]9:4444/gate\nunseen[.]example');
    await window.page.getByText('1 of 2 seen').waitFor();
    await role('button', '203.0.113.9').click();
    await role('grid', 'peers').getByRole('button', { name: '10.0.0.7' }).click();
    await role('heading', '10.0.0.7').waitFor();
    await role('list', 'Findings of the host').getByText('203.0.113.9').click();
    await role('region', 'Finding').waitFor();
  });

  test('a suppression is previewed, counted, kept for new cases and taken back', async () => {
    await role('button', 'Suppress…').click();
    await role('radio', 'Port').click();
    await eventually(() => role('textbox', 'Port').inputValue()).toBe('tcp/4444');
    await role('region', 'Preview')
      .getByText(/^Hides 1 .*finding.* · 600 flows$/)
      .waitFor();
    await role('textbox', 'Reason').fill('Retired licence server');
    await role('checkbox', 'Also in every new case').check();
    await role('button', 'Suppress').click();
    await window.show('Suppressed');
    await window.page.getByText('1 finding hidden').waitFor();
    await eventually(() => role('checkbox', 'New cases: tcp/4444').isChecked()).toBe(true);

    await role('button', 'Remove from this case').click();
    await window.page.getByText('0 findings hidden').waitFor();
    await role('checkbox', 'This case: tcp/4444').click();
    await window.page.getByText('1 finding hidden').waitFor();
  });
});
