import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

describe.skipIf(!BROWSER)('the Clusters view', () => {
  let app: TestWindow;
  const region = (name: string | RegExp) => app.page.getByRole('region', { name, exact: true });
  const detail = () => region(/cluster \d+$/i);
  const button = (name: string) => region('Clusters').getByRole('button', { name, exact: true });
  const rows = () => app.page.getByRole('grid', { name: 'Clusters' }).locator('[aria-rowindex]');
  const bubbles = () => region('Overview').locator('[data-cluster]');
  const search = (words: string) => app.page.getByLabel('Search clusters').fill(words);
  const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });

  beforeAll(async () => {
    app = await openWindow();
    await app.openSample();
    await app.show('Clusters');
  });
  afterAll(() => app?.close());

  const level = (name: string) =>
    app.page.getByRole('group', { name: 'Clustering' }).getByRole('radio', { name }).click();
  const tab = (name: string) => detail().getByRole('radio', { name }).click();

  test('opens on behaviours, with the gravest finding first and in its colour', async () => {
    expect(await rows().first().textContent()).toContain('High');
    await detail().getByText('all are in a finding').waitFor();
    expect(await region('Overview').locator('[data-severity=high]').count()).toBeGreaterThan(0);
  });

  test('a lasso narrows every view to the clusters in it', async () => {
    const bubble = region('Overview').locator('[data-severity=high]').first();
    const { x, y, width, height } = (await bubble.boundingBox())!;
    await button('Lasso clusters (or drag with Shift)').click();
    await app.page.mouse.move(x, y);
    await app.page.mouse.down();
    for (const [right, down] of [
      [1, 0],
      [1, 1],
      [0, 1],
    ])
      await app.page.mouse.move(x + right * width, y + down * height);
    await app.page.mouse.up();
    await region('Worth a look first')
      .getByText(/^1 of \d+$/)
      .waitFor();
    expect(await bubble.boundingBox()).toMatchObject({ width });
    await app.page.getByRole('button', { name: 'Back' }).click();
    await region('Worth a look first')
      .getByText(/^\d+ clusters$/)
      .waitFor();
  });

  test('shows peer groups and who sits apart, and drills down to a host’s flows', async () => {
    await level('Hosts');
    await region('Overview')
      .getByText(/^\d+ PCs that browse$/)
      .waitFor();
    await search('10.20.7.107 apart');
    await rows().first().click();
    await tab('Hosts');
    await button('Show its behaviours').click();
    await detail()
      .getByRole('row', { name: /TCP port 445/ })
      .first()
      .getByRole('button')
      .click();
    await detail()
      .getByText(/^\d of [\d,]+ flows$/)
      .waitFor();
    await tab('Features');
  });

  test('a note leads back to its cluster, at its level', async () => {
    await app.page.getByLabel('Name of the cluster').fill('Sweeper');
    await search('');
    await level('Behaviours');
    await app.show('Notes');
    await app.page.getByRole('button', { name: 'Show it' }).first().click();
    await region(/^Host cluster/)
      .getByRole('heading', { name: /^Sweeper/ })
      .waitFor();
  });

  test('finds the planted scan among flows, and shows its features, timeline and hosts', async () => {
    await level('Flows');
    await region(/^Flow cluster/).waitFor();
    await search('10.20.7.107 445');
    await rows().first().click();
    await detail()
      .getByRole('heading', { name: /10\.20\.7\.107 to \d+ inside hosts, TCP 445/ })
      .waitFor();
    await detail().getByRole('img', { name: 'Timeline of flows' }).waitFor();
    await detail()
      .getByRole('row', { name: /Destination port 445 100%/ })
      .waitFor();
    await detail()
      .getByRole('link', { name: /^10\.20\.7\.107, \d+ flows/ })
      .waitFor();
    expect(await detail().getByRole('group', { name: 'Host graph' }).textContent()).toMatch(
      /\d+ other hosts/,
    );
  });

  test('keeps a name and a known mark through a new clustering', async () => {
    await app.page.getByLabel('Name of the cluster').fill('<b>Sweep</b>');
    await button('Known').click();
    await search('sweep');
    await rows().getByText('Known').waitFor();
    const before = await bubbles().count();
    await app.page.getByRole('slider', { name: 'MinPts' }).fill('30');
    await eventually(() => bubbles().count()).toBeLessThan(before);
    expect(await rows().textContent()).toMatch(/^<b>Sweep<\/b>Known/);
    await button('Restore the default clustering').click();
    await eventually(() => bubbles().count()).toBe(before);
    await search('');
  });

  test('compares it with a cluster picked in the overview', async () => {
    await button('Compare').click();
    await detail().getByText('Select another cluster').waitFor();
    await bubbles().first().click();
    await detail().getByRole('columnheader', { name: 'Other' }).waitFor();
    expect(
      await detail()
        .getByRole('heading', { name: /flows,/ })
        .count(),
    ).toBe(2);
    await button('Compare').click();
  });

  test('zooms by keyboard, and exports the overview', async () => {
    const width = async () => (await bubbles().first().boundingBox())!.width;
    const before = await width();
    await region('Overview').getByRole('img', { name: 'Overview of the clusters' }).press('+');
    await eventually(width).toBeGreaterThan(1.8 * before);
    await button('Show everything').click();
    await button('Pin or export Overview').click();
    const svg = await app.download(() => app.page.getByRole('menuitem', { name: 'Export as SVG' }).click());
    expect(svg.toString().match(/data-cluster=/g)).toHaveLength(await bubbles().count());
  });

  test('follows its threshold and the shared filter', async () => {
    await app.page.getByRole('slider', { name: 'Odd clusters threshold' }).press('Home');
    await detail().getByText('It counts as evidence').waitFor();
    await app.page.keyboard.press('/');
    await app.page.keyboard.type('dport = 123');
    await app.page.keyboard.press('Enter');
    await region('Worth a look first')
      .getByText(/^\d+ of \d+$/)
      .waitFor();
    for (const text of await rows().allTextContents()) expect(text).toContain('UDP 123');
  });

  test('offers k-prototypes, which leaves no noise', async () => {
    await app.page.getByRole('radio', { name: 'k-prototypes' }).click();
    await app.page.getByRole('slider', { name: 'Prototypes' }).fill('5');
    await eventually(() => bubbles().count()).toBe(5);
    await region('Overview').getByText('No noise').waitFor();
    expect(app.faults).toEqual([]);
  });
});
