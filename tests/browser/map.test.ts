import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { withhold } from '@shared/case/pins';
import { writeMmdb } from '../support/mmdb';
import { EPOCH } from '../support/traffic';
import { BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

/** Browsing and IPv6 for an hour, then one outside host scans 200 inside addresses. */
function writeLog(path: string) {
  const rows = [
    'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes',
  ];
  const add = (count: number, row: (at: number) => [number, string, string, number, boolean]) => {
    for (let at = 0; at < count; at++) {
      const [time, src, dst, port, served] = row(at);
      rows.push(
        `${EPOCH + time},${src},${40000 + at},${dst},${port},tcp,${served ? `1,SF,9,${900 + at},9,${9000 + 7 * at}` : '0,S0,1,40,0,0'}`,
      );
    }
  };
  add(300, (at) => [12 * at, `10.1.0.${1 + (at % 5)}`, `8.8.8.${1 + (at % 3)}`, 443, true]);
  add(40, (at) => [90 * at, `fd00::${1 + (at % 2)}`, `2001:db8:${1 + (at % 4)}::${1 + (at % 8)}`, 443, true]);
  add(200, (at) => [3600 + at / 10, '193.0.6.139', `10.2.0.${at + 1}`, 445, false]);
  writeFileSync(path, rows.join('\n'));
  return path;
}

describe.skipIf(!BROWSER)('the IP map', () => {
  const folder = newFolder();
  let app: TestWindow;
  const map = (name: string) => app.page.getByRole('application', { name: `Map of ${name}` });
  const button = (name: string | RegExp) => app.page.getByRole('button', { name, exact: true });
  const choose = (name: string) => app.page.getByRole('radio', { name, exact: true }).click();
  const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 20_000 });
  const counts = () => eventually(() => app.page.getByRole('status', { name: 'Counts' }).textContent());
  const search = async (text: string) => {
    await app.page.getByRole('searchbox').fill(text);
    await app.page.keyboard.press('Enter');
  };
  const outcomes = (name: string) =>
    map(name)
      .locator('[data-outcome]:not([data-outcome=unlit])')
      .evaluateAll((paths) => [...new Set(paths.map((path) => path.getAttribute('data-outcome')))].sort());
  async function exported(title: string, format: string) {
    await button(`Pin or export ${title}`).click();
    return app.download(() => app.page.getByRole('menuitem', { name: `Export as ${format}` }).click());
  }

  beforeAll(async () => {
    app = await openWindow({ files: [writeLog(join(folder, 'flows.csv'))] });
    await app.settled();
    await app.show('IP map');
  });
  afterEach(async () => {
    const clear = app.page.getByRole('banner').getByRole('button', { name: /^Clear/ });
    if (await clear.isVisible()) await clear.click();
    expect(app.faults).toEqual([]);
  });
  afterAll(async () => (await app?.close(), rmSync(folder, { recursive: true })));

  test('shows lone addresses in all of IPv4, beside each home network', async () => {
    await counts().toBe('8 sources · 211 destinations · 540 flows (200 failed; 40 in IPv6)');
    await eventually(() => outcomes('outside hosts')).toEqual(['succeeded']);
    await map('outside hosts').getByText('193.0.6.139').waitFor();
    expect(await map('outside hosts').textContent()).toMatch(/APNIC.*Private.*Multicast/);
    expect(await map('inside hosts').textContent()).toMatch(/10\.1\.0\.0\/24.*10\.2\.0\.0\/24/);
  });

  test('pins findings, and ranks blocks whatever is selected among them', async () => {
    const rows = app.page.getByRole('grid', { name: 'Blocks' }).locator('[aria-rowindex]');
    await eventually(() => rows.allInnerTexts()).toMatchObject(
      [/^(8\.8\.8\.0\/24|193\.0\.6\.139)/, /./].map((text) => expect.stringMatching(text)),
    );
    expect(await map('outside hosts').locator('[data-pin]').count()).toBe(1);
    await rows.filter({ hasText: '8.8.8.0/24' }).click();
    await counts().toMatch(/^5 sources · 3 destinations · 300 flows/);
    expect(await rows.filter({ hasText: '193.0.6.139' }).innerText()).toMatch(/200$/);
  });

  test('zooms to a host that is sought; a click on it filters, and lights up its targets alone', async () => {
    await search('193.0.6.139');
    await map('outside hosts')
      .getByText(/^193\.0\.6\.\d+\/(28|30)$/)
      .first()
      .waitFor();
    await eventually(async () => {
      await map('outside hosts').hover();
      return app.page.getByRole('tooltip').textContent();
    }).toMatch(/^193\.0\.6\.139 .*RIPE · Netherlands.*200 flows, all failed/);
    await map('outside hosts').click();
    await counts().toMatch(/^1 source · 200 destinations · 200 flows/);
    await eventually(() => outcomes('inside hosts')).toEqual(['failed']);
    await search('');
    await map('outside hosts').press('0');
    await map('outside hosts').getByText('Multicast').waitFor();
  });

  test('a box selects the outside addresses in it, not the home network between them', async () => {
    const { x, y, width, height } = (await map('outside hosts').boundingBox())!;
    await app.page.keyboard.down('Shift');
    await app.page.mouse.move(x + 2, y + 2);
    await app.page.mouse.down();
    await app.page.mouse.move(x + 0.45 * width, y + 0.45 * height);
    await app.page.mouse.up();
    await app.page.keyboard.up('Shift');
    await counts().toMatch(/^5 sources · 3 destinations · 300 flows/);
    await eventually(() => outcomes('inside hosts')).toEqual(['succeeded']);
    expect(await map('outside hosts').locator('[data-picked] rect').count()).toBe(1);
  });

  test('narrows by direction, port and flag, and changes its measure', async () => {
    await app.page.getByLabel('Direction').selectOption('outbound');
    await map('inside sources').waitFor();
    await counts().toMatch(/ 340 flows/);
    await app.page.getByLabel('Direction').selectOption('all');
    await choose('Flagged');
    await counts().toMatch(/ 200 flows \(200 failed/);
    await choose('All traffic');
    await app.page.getByLabel('Port', { exact: true }).fill('445');
    await app.page.keyboard.press('Enter');
    await app.page.getByLabel('Colour by').selectOption('bytes');
    await app.page.getByRole('region', { name: 'Outside hosts' }).getByText('8 kB').waitFor();
  });

  test('plays through time, and keeps a moment as a filter', async () => {
    await button('Play through time').click();
    await eventually(() => app.page.getByRole('slider', { name: 'Time' }).inputValue()).not.toBe('0');
    await button('Pause').click();
    await eventually(() => outcomes('outside hosts')).toEqual(['succeeded']);
    await app.page.getByRole('slider', { name: 'Time' }).press('End');
    await counts().toMatch(/ 211 flows \(200 failed/);
    await button('Filter to this time').click();
    await app.page.getByText('All times', { exact: true }).waitFor();
    await counts().toMatch(/ 211 flows \(200 failed/);
  });

  test('exports, and a pin holds nothing of the home networks once they are withheld', async () => {
    expect((await exported('Outside hosts', 'PNG')).subarray(1, 4).toString()).toBe('PNG');
    const svg = (await exported('IP map', 'SVG')).toString();
    expect(svg).toContain('10.2.0.0/24');
    const withheld = withhold(svg, 'addresses', 'Withheld');
    expect(withheld).toContain('APNIC');
    expect(svg).not.toContain('<image');
    const homeFrame = /stroke-dasharray="3px, 2px"/;
    expect([homeFrame.test(svg), homeFrame.test(withheld)]).toEqual([true, false]);
    expect(withheld).not.toMatch(/10\.[12]\.0\./);
  });

  test('zooms into the IPv6 tree, selects a block, and leaves for a sought IPv4 host', async () => {
    await choose('IPv6');
    await button('Zoom into 2001:db8:2::/124').click();
    await eventually(() => button(/^2001:db8:1::/).count()).toBe(0);
    await button('2001:db8:2::6, 5 flows').click();
    await button('fd00::1, 0 flows').waitFor();
    await button('fd00::2, 5 flows').waitFor();
    await search('8.8.8.2');
    await map('outside hosts')
      .getByText(/^8\.8\.8\.\d+\/(28|30)$/)
      .first()
      .waitFor();
  });

  test('ranks countries, filters by one, and takes the user’s AS numbers', async () => {
    await choose('World');
    await app.page
      .getByText(/^IPtoASN data of \d{4}-/)
      .first()
      .waitFor();
    await app.page.getByRole('img', { name: '2 countries with traffic' }).waitFor();
    await app.page.getByRole('row', { name: /Netherlands/ }).click();
    await counts().toMatch(/^1 source · 200 destinations/);
    expect(await app.page.getByRole('row', { name: /United States/ }).innerText()).toMatch(
      /^United States\s+3\s+[1-9]/,
    );
    await choose('Owners');
    await app.page.getByRole('row', { name: /^Google LLC .*AS15169/ }).waitFor();
    const loadOwn = async () => {
      await button('Data of owners').click();
      await app.page.getByRole('menuitem', { name: 'Load your own ASN MMDB…' }).click();
    };
    await app.choose([join(folder, 'flows.csv')], () => loadOwn());
    await app.page.getByText('flows.csv: this is not a whole, unpacked MMDB file').first().waitFor();
    const records = {
      '193.0.0.0/21': { autonomous_system_number: 64500, autonomous_system_organization: '<b>Net</b>' },
    };
    await app.choose([writeMmdb(join(folder, 'asn.mmdb'), records)], loadOwn);
    await app.page.getByRole('row', { name: /^<b>Net<\/b> .*AS64500 1 8 kB/ }).waitFor();
    await app.page.getByText('Your Test-DB of 2024-05-01').waitFor();
  });
});
