import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { writeFlowLog } from '../support/logs';
import { BROWSER, newFolder, NO_BROWSER, openWindow } from '../support/window';

/** The smallest desktop window, less its title bar and menu. */
const SMALLEST = { width: 1100, height: 545 };

/** The starts of what is higher than its box, and neither scrolls nor is cut, so that it lies over its neighbour. */
const spills = () =>
  [...document.querySelectorAll<HTMLElement>('main :is(div, section, fieldset):not([role=row] *, button *)')]
    .filter((box) => getComputedStyle(box).overflowY === 'visible' && box.innerText)
    .filter((box) => box.scrollHeight > box.clientHeight + 4)
    .map((box) => box.innerText.slice(0, 40));

test.skipIf(!BROWSER)(`in the smallest window no view writes over itself ${NO_BROWSER}`, async () => {
  const folder = newFolder();
  const files = [1, 2, 3, 4, 5, 6].map((part) => writeFlowLog(folder, `${part}.csv`, part));
  const { page, settled, show, close } = await openWindow({ files });
  onTestFinished(() => close().then(() => rmSync(folder, { recursive: true })));
  await page.setViewportSize(SMALLEST);
  await settled();
  const navigation = page.getByRole('navigation', { name: 'Views' });
  const folded = navigation.getByRole('button', { expanded: false });
  while (await folded.count()) await folded.first().click();
  const views = (await navigation.getByRole('listitem').allInnerTexts()).map((text) => text.split('\n')[0]);
  expect(views).toContain('Capture');
  for (const view of views) {
    await show(view);
    await expect.poll(() => page.evaluate(spills), { message: view, timeout: 10_000 }).toEqual([]);
  }
});
