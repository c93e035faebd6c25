import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { FIRST_ROWS } from '@shared/api/hosts';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

describe.skipIf(!BROWSER)('the window', () => {
  let app: TestWindow;
  const role = (kind, name?) => app.page.getByRole(kind, { name, exact: true });
  const eventually = (read) => expect.poll(read, { timeout: 10_000 });
  const press = (key) => app.page.keyboard.press(key);
  const filter = async (text) => (await role('combobox', 'Filter').fill(text), press('Enter'));
  const chips = () => role('list', 'Parts of the filter').getByRole('listitem');
  const rows = () => role('listbox', 'Findings').getByRole('option');
  const inPane = () => role('article').getAttribute('aria-label');
  const inList = () =>
    role('listbox', 'Findings').getByRole('option', { selected: true }).locator('strong').textContent();
  const goTo = async (text) => (
    await press('Control+k'),
    await role('combobox', 'Go to').fill(text),
    press('Enter')
  );
  const isWithin = async (inner, outer) => {
    const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
    return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
  };

  beforeAll(async () => {
    app = await openWindow();
    await app.openSample();
    app.page.setDefaultTimeout(10_000);
  });
  afterEach(async () => {
    await app.page.setViewportSize({ width: 1280, height: 800 });
    if (await chips().count()) await role('button', 'Clear the filter').first().click();
    await app.show('Findings');
    expect(app.faults).toEqual([]);
  });
  afterAll(() => app?.close());

  test('a few views come first, and each method opens with what it found', async () => {
    const links = role('navigation', 'Views').getByRole('listitem');
    expect(await links.count()).toBeLessThanOrEqual(8);
    const found = () => role('note', 'What was found').textContent();
    expect(await found()).toMatch(new RegExp(`^${await rows().count()} behaviours stand out: \\d+ high`));
    await app.show('Payloads');
    await eventually(found).toMatch(/^Unusual content is evidence in \d+ of \d+ findings, such as “/);
    await app.show('Patterns');
    await eventually(found).toMatch(/^\d+ lines sum up \d+.*% of the [\d,]+ flagged flows\.$/);
  });

  test('the palette jumps to a host, a finding, a name and a view', async () => {
    await goTo('10.20.7.107');
    await role('heading', '10.20.7.107').waitFor();
    await goTo('times log in');
    await eventually(inPane).toMatch(/times to log in/);
    await goTo('sql');
    await role('heading', 'SQL').waitFor();
    await press('Control+k');
    await role('combobox', 'Go to').fill('.example');
    await role('option').filter({ hasText: /Name$/ }).first().click();
    expect(await chips().textContent()).toMatch(/^name = ".*\.example/);
    await eventually(() => app.page.getByLabel('Flows shown').textContent()).toMatch(/^[1-9][\d,]* of /);
  });

  test("the chosen theme overrules the system's", async () => {
    const background = () => app.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    for (const [theme, colorScheme, colour] of [
      ['Dark theme', 'light', 'rgb(15, 18, 24)'],
      ['Light theme', 'dark', 'rgb(245, 246, 248)'],
      ['System theme', 'light', 'rgb(245, 246, 248)'],
    ] as const) {
      await app.page.emulateMedia({ colorScheme });
      await role('button', 'Menu').click();
      await role('menuitem', theme).click();
      await eventually(background).toBe(colour);
    }
  });

  test('Back and a reload keep the view, the filter, the sort, the zoom and the SQL', async () => {
    const sql = () => app.page.getByRole('main').locator('textarea');
    const outside = () => app.page.getByRole('application', { name: /^Map of outside/ }).textContent();
    await app.show('SQL');
    await sql().fill('SELECT 42');
    await app.show('IP map');
    for (let step = 0; step < 2; step++) await role('button', 'Zoom in').first().click();
    await eventually(outside).toContain('.0.0/8');
    const corner = (await outside())?.match(/\d+\.0\.0\.0\/8/)?.[0];
    await app.show('Flows');
    await role('button', 'Bytes').click();
    await filter('dport = 80');
    await chips().waitFor();

    await app.page.reload();
    await role('heading', 'Flows').waitFor();
    expect(await chips().textContent()).toBe('dport = 80');
    expect(await role('columnheader', 'Bytes').getAttribute('aria-sort')).toBe('descending');
    for (let step = 0; step < 2; step++) await role('button', 'Back').click();
    await eventually(outside).toContain(corner);
    await role('button', 'Back').click();
    expect(await sql().inputValue()).toBe('SELECT 42');
  });

  test('the map shows density when zoomed out, and marks when zoomed in', async () => {
    await app.show('IP map');
    const map = app.page.getByRole('application', { name: /^Map of outside/ });
    const drawn = () => map.locator('[data-drawn]').getAttribute('data-drawn');
    await map.press('0');
    await eventually(drawn).toBe('density');
    for (let step = 0; step < 4; step++) await map.press('+');
    await eventually(drawn).toBe('marks');
  });

  test('a chip stays in sight while it is edited, and seven chips can be read', async () => {
    const parts = [
      'dport != 1',
      'sport != 2',
      'bytes > 10',
      'src in 10.20.0.0/16',
      'not failed',
      'proto = tcp',
      'dst != 203.0.113.77',
    ];
    await filter(parts.join(' and '));
    await role('button', 'Edit bytes > 10').click();
    await app.page.keyboard.type('0');
    await role('heading', 'Findings').click();
    expect(await chips().allTextContents()).toEqual(parts);
    for (const chip of await chips().all()) {
      expect(await isWithin(chip, role('list', 'Parts of the filter'))).toBe(true);
      expect(
        await chip
          .getByRole('button')
          .first()
          .evaluate((text) => text.scrollWidth - text.clientWidth),
      ).toBe(0);
    }
  });

  test('the time chip gives its date, in the zone of the case', async () => {
    await app.page.getByRole('group', { name: /^Timeline/ }).press('ArrowRight');
    const startOf = async () => Date.parse(`${(await chips().textContent())?.slice(0, 19)}Z`);
    const inUtc = await startOf();
    await app.show('Capture');
    await app.page.getByLabel('Time zone').first().selectOption('Asia/Tokyo');
    await eventually(startOf).toBe(inUtc + 9 * 3_600_000);
    await app.page.getByLabel('Time zone').first().selectOption('UTC');
  });

  test('a chip whose cluster is gone says so', async () => {
    await app.show('Clusters');
    await role('group', 'Clustering').getByRole('radio', { name: 'Flows' }).click();
    await app.page.getByRole('region', { name: /^Flow cluster/ }).waitFor();
    // A large and distinct cluster keeps its key under either method, so this takes one from further down.
    await role('grid', 'Clusters').locator('[aria-rowindex]').last().click();
    await role('region', 'Clusters').getByRole('button', { name: 'Filter', exact: true }).click();
    expect(await chips().getByRole('status').count()).toBe(0);
    await role('radio', 'k-prototypes').click();
    expect(await chips().getByRole('status').textContent({ timeout: 60_000 })).toMatch(/is gone/);
    await role('button', 'Restore the default clustering').click();
  });

  test('Hosts sorts all hosts, as addresses, and scrolls to the last of them', async () => {
    await app.show('Hosts');
    await role('radio', 'Outside').click();
    const grid = role('grid', 'Hosts');
    const cell = (row) => grid.locator(`[aria-rowindex="${row}"]`).getByRole('gridcell').first();
    await role('button', 'Address').click();
    const exported = String(await app.download(() => role('button', 'Export hosts as CSV').click()));
    const addresses = exported
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[0]);
    const ipv4 = addresses.filter((address) => address.includes('.'));
    const numberOf = (address) => address.split('.').reduce((sum, part) => 256 * sum + Number(part), 0);
    expect(ipv4.length).toBeGreaterThan(FIRST_ROWS.count);
    expect(ipv4).toEqual(ipv4.toSorted((a, b) => numberOf(a) - numberOf(b)));
    expect(ipv4.filter((address) => numberOf(address) >= 224 * 2 ** 24)).toEqual([]);
    await eventually(async () => (await grid.press('End'), cell(addresses.length + 1).count())).toBe(1);
    await eventually(() => cell(addresses.length + 1).textContent()).toBe(addresses.at(-1));
  });

  test("each of the inventory's counts opens as many flows", async () => {
    await app.show('Inventory');
    const counts = app.page.getByRole('button', { name: /^Show the flows of/ });
    await counts.first().waitFor();
    for (const [at, count] of (await counts.allTextContents()).slice(0, 4).entries()) {
      await counts.nth(at).click();
      await eventually(() => app.page.getByLabel('Flows shown').textContent()).toMatch(
        new RegExp(`^${count} of `),
      );
      await role('button', 'Back').click();
    }
  });

  test('the pane belongs to the finding in the list, or says why the one asked for is not there', async () => {
    await rows().filter({ hasText: 'times to log in' }).click();
    await filter('dport = 445');
    await eventually(inPane).toMatch(/created a service/);
    expect(await inList()).toBe(await inPane());
    await goTo('times log in');
    await eventually(inPane).toMatch(/times to log in/);
    await role('status').getByText('Outside the filter').waitFor();
  });

  test('after S the next finding follows, and its note still leads to the suppressed one', async () => {
    const titles = await rows().locator('strong').allTextContents();
    await rows().nth(2).click();
    await press('u');
    await press('s');
    await role('textbox', 'Reason').fill('Known');
    await role('button', 'Suppress').click();
    await eventually(inPane).toBe(titles[3]);
    expect(await inList()).toBe(titles[3]);
    await app.show('Notes');
    await role('button', 'Show it').click();
    expect(await inPane()).toBe(titles[2]);
    await role('status').getByText('Suppressed', { exact: true }).waitFor();
    await press('Control+z');
  });

  test('in a low window findings stay in sight beside the packets, which follow J', async () => {
    await app.page.setViewportSize({ width: 1280, height: 650 });
    const flow = () => app.page.getByRole('heading', { name: /→/ }).textContent();
    await rows().first().click();
    await role('button', 'Packets').click();
    const first = await flow();
    expect(await isWithin(rows().nth(1), role('listbox', 'Findings'))).toBe(true);
    await press('j');
    await eventually(flow).not.toBe(first);
    const followed = await flow();
    await press('Escape');
    await role('button', 'Packets').click();
    expect(await flow()).toBe(followed);
  });

  test('a long tag keeps its remove button in the pane', async () => {
    await role('textbox', 'Add a tag').fill('x'.repeat(300));
    await press('Enter');
    const remove = app.page.getByRole('button', { name: /^Remove the tag/ });
    expect(await isWithin(remove, role('region', 'Finding'))).toBe(true);
    await remove.click();
  });

  test("no detector's slider starts at its maximum", async () => {
    await role('button', 'Per detector').click();
    const shares = await role('slider').evaluateAll((all: HTMLInputElement[]) =>
      all.map(({ value, max }) => +value / +max),
    );
    expect(shares.length).toBeGreaterThan(10);
    expect(Math.max(...shares)).toBeLessThan(0.85);
  });

  test('an export holds what is scrolled out of sight', async () => {
    await app.page.setViewportSize({ width: 1280, height: 650 });
    await app.show('Clusters');
    const detail = app.page.getByRole('region', { name: /cluster \d+$/i });
    const last = detail.locator('figcaption').last();
    await last.waitFor();
    const [pane, caption] = [(await detail.boundingBox())!, (await last.boundingBox())!];
    expect(caption.y).toBeGreaterThan(pane.y + pane.height);
    await detail.getByRole('button', { name: /^Pin or export/ }).click();
    const svg = String(await app.download(() => role('menuitem', 'Export as SVG').click()));
    expect(Number(/height="([\d.]+)"/.exec(svg)![1])).toBeGreaterThan(caption.y - pane.y);
    expect(svg).toContain(await last.locator('*').first().textContent());
    expect(await detail.boundingBox()).toEqual(pane);
  });
});
