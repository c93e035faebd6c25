import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CLICKHOUSE, READER, startClickHouse, type ClickHouse } from '../support/clickhouse';
import { BEACON, createFlows, ENDLESS, MIDNIGHT, relayTo, siteFlows } from '../support/warehouse';
import { NO_BROWSER, newFolder, openWindow, type TestWindow } from '../support/window';

describe.skipIf(NO_BROWSER || !CLICKHOUSE)('a warehouse in the window', { timeout: 240_000 }, () => {
  let [server, window] = [] as unknown as [ClickHouse, TestWindow];
  let relay, url, dataFolder;
  const asked: string[] = [];
  let stallsAt = 0;

  const button = (name: string | RegExp) => window.page.getByRole('button', { name, exact: true });
  const field = (name: string) => window.page.getByRole('dialog').getByLabel(new RegExp(`^${name}`));
  const stalled = () =>
    server.run("SELECT count() FROM system.processes WHERE query LIKE 'SELECT sum(sleep%'");
  const keptDays = () =>
    JSON.parse(readFileSync(join(dataFolder, 'networks/campus/network.json'), 'utf8')).data.days;

  beforeAll(async () => {
    dataFolder = newFolder();
    [server] = await startClickHouse();
    await createFlows(
      server,
      'flows',
      [0, 1, 2].flatMap((day) => siteFlows(MIDNIGHT + 86_400 * day)),
    );
    relay = relayTo(
      server,
      (sql) => (asked.push(sql), sql.includes('AS behaviours') && --stallsAt === 0 ? ENDLESS : sql),
    );
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
    window = await openWindow({ dataFolder });
  }, 120_000);

  afterAll(async () => {
    relay?.close().closeAllConnections();
    await Promise.all([window?.close(), server?.stop()]);
    rmSync(dataFolder, { recursive: true, force: true });
  });

  it('names a wrong password and a wrong column, and then shows how the table is read', async () => {
    const { page } = window;
    await button('Connect a warehouse…').click();
    await field('Address').fill(url);
    await field('Table').fill('default.flows');
    await field('User').fill(READER.user);
    await field('Password').fill('wrong');
    expect(asked).toEqual([]);
    await button('Connect').click();
    await page.getByRole('alert').getByText('refused the user name or the password').waitFor();
    await field('Password').fill(READER.password);
    await button('Connect').click();
    expect(await field('Bytes from source').inputValue()).toBe('orig_ip_bytes');
    await field('Source address').selectOption('conn_state');
    await page.getByRole('alert').getByText('do not both hold addresses').waitFor();
    await field('Source address').selectOption('src_ip');
    await field('Name of the network').fill('campus');
  });

  it('stops the query on Cancel, and goes on from the last whole day', async () => {
    stallsAt = 2;
    await button('Add the days').click();
    await expect.poll(stalled, { timeout: 60_000 }).toBe('1');
    await button('Cancel').click();
    await expect.poll(stalled, { timeout: 60_000 }).toBe('0');
    await expect.poll(keptDays, { timeout: 60_000 }).toHaveLength(1);
    await button('Add the days').click();
    await window.page.getByText('Added 2 days.').waitFor();
    await window.page.getByText('Still running').first().waitFor();
    await button(/^5 Mar 2024.*medium/).waitFor();
  });

  it('connects a stored network to nothing until the user agrees, and opens a slice as a case', async () => {
    await window.close();
    asked.length = 0;
    window = await openWindow({ dataFolder });
    const { page } = window;
    await button(/^campus/).click();
    await button('Add days from the warehouse…').click();
    expect([await field('Address').inputValue(), await field('Password').inputValue()]).toEqual([url, '']);
    await button('Cancel').click();
    await button('Open as a case…').click();
    await page.getByRole('dialog').getByText(url).waitFor();
    await field('Hosts').fill(BEACON.client);
    await field('Password').fill(READER.password);
    expect(asked).toEqual([]);
    await button('Connect and open').click();
    await window.settled();
    await page.getByText(`${BEACON.client} calls ${BEACON.party}`).first().click();
    await page.getByText('In the history of campus').waitFor();
  });

  it('keeps its whole day when the slice is added to the history', async () => {
    const before = keptDays();
    await window.show('Network');
    await button('Add this case to the history').click();
    await window.page.getByText('The history has this case’s 1 day.').waitFor();
    expect(keptDays()).toEqual(before);
  });

  it('has written the password nowhere, and has only read', async () => {
    await window.show('Report');
    const report = window.page.frameLocator('iframe');
    await report.getByRole('heading', { name: 'Changes' }).waitFor();
    const files = readdirSync(dataFolder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name)))
      .map((bytes) => (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString());
    const inBrowser = await window.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    const texts = [...files, ...asked, inBrowser, await report.locator('html').innerHTML()];
    expect(texts.filter((text) => text.includes('of-the-reader'))).toEqual([]);
    expect(new Set(asked.map((sql) => sql.split(' ')[0]))).toEqual(new Set(['DESCRIBE', 'SELECT']));
    expect(window.faults).toEqual([]);
  });
});
