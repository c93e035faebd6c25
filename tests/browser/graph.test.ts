import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, openWindow, type TestWindow } from '../support/window';

describe.skipIf(!BROWSER)('the Graph view', () => {
  let app: TestWindow;
  const role = (kind, name?) => app.page.getByRole(kind, { name, exact: true });
  const clients = () => role('group', 'Clients').getByRole('button');
  const eventually = (read) => expect.poll(read, { timeout: 20_000 });

  beforeAll(async () => {
    app = await openWindow();
    await app.openSample();
    await app.show('Graph');
  });
  afterAll(() => app?.close());

  test('a number on a line leads to its finding, and to just the flows on that line', async () => {
    await app.page.locator('[data-finding]').last().click();
    const selected = role('region', 'Selected');
    const flows = (await selected.getByText(/^[\d,]+ flows?/).textContent())!.split(' ')[0];
    const finding = (await selected.getByRole('listitem').first().textContent())!;
    await selected.getByRole('listitem').first().getByRole('button').click();
    expect(finding).toContain(await role('article').getAttribute('aria-label'));
    await role('button', 'Back').click();
    await app.page.locator('[data-finding]').last().click();
    await selected.getByRole('button', { name: 'Flows' }).click();
    await eventually(() => app.page.getByLabel('Flows shown').textContent()).toMatch(
      new RegExp(`^${flows} of `),
    );
    await role('button', 'Back').click();
  });

  test('a double click opens a group up, and Back closes it', async () => {
    const group = clients()
      .filter({ hasText: /PCs that browse|hosts that call outside|devices/ })
      .first();
    const title = (await group.locator('span').textContent())!;
    await group.dblclick();
    await eventually(() => role('note', 'What was found').textContent()).toMatch(
      new RegExp(`^${title.split(' ')[0]} hosts call`),
    );
    expect(await clients().first().locator('span').textContent()).toMatch(/^10\.20\./);
    await role('button', 'Back').click();
    await clients().filter({ hasText: title }).first().waitFor();
  });

  test('exports as vectors with every row, and pins', async () => {
    const fitting = await role('group', 'Parties').getByRole('button').count();
    await role('radio', 'More rows').click();
    await eventually(() => role('group', 'Parties').getByRole('button').count()).toBeGreaterThan(fitting);
    await role('button', 'Pin or export Who talks to whom').click();
    const svg = String(await app.download(() => role('menuitem', 'Export as SVG').click()));
    expect(svg).not.toContain('<image');
    expect(svg).toContain(`>${await role('group', 'Parties').locator('span').last().textContent()}<`);
    await role('button', 'Pin or export Who talks to whom').click();
    await role('menuitem', 'Pin to the report…').click();
    await role('button', 'Pin').click();
    await app.show('Notes');
    await app.page.getByRole('img', { name: /Who talks to whom/ }).waitFor();
    expect(app.faults).toEqual([]);
  });
});
