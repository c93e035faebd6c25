import type { Page } from 'playwright-core';
import { openWindow } from '../support/window';

const QUIET_MS = 400;

declare const engineWatch: { waiting: number; drawnAt: number };

/** Counts the calls that the engine has yet to answer, and notes when the page last heard from it. */
export const WATCH_ENGINE = `{
  const send = WebSocket.prototype.send;
  window.engineWatch = { waiting: 0, drawnAt: 0, sockets: new Set() };
  WebSocket.prototype.send = function (text) {
    if (!engineWatch.sockets.has(this)) {
      engineWatch.sockets.add(this);
      this.addEventListener('message', ({ data }) => {
        if (data.startsWith('[{"t":1,"i":2')) engineWatch.waiting--;
        engineWatch.drawnAt = performance.now();
        requestAnimationFrame(() => setTimeout(() => (engineWatch.drawnAt = performance.now())));
      });
    }
    engineWatch.waiting++;
    send.call(this, text);
  };
  for (const type of ['keydown', 'click']) addEventListener(type, () => (engineWatch.drawnAt = engineWatch.actedAt = performance.now()), true);
}`;

/** Milliseconds from the last key or click of `action` until the frame after the engine's last answer. */
export async function latencyOf(page: Page, action: () => Promise<unknown>) {
  await action();
  await page.waitForFunction(
    (quiet) => engineWatch.waiting === 0 && performance.now() - engineWatch.drawnAt > quiet,
    QUIET_MS,
    { polling: 100 },
  );
  return Math.round(await page.evaluate<number>('engineWatch.drawnAt - engineWatch.actedAt'));
}

/** The median and the worst time from a move of the overall slider until its counts are in the page. */
async function timeSlider(page: Page) {
  const times = await page.evaluate<number[]>(`(async () => {
    const slider = document.querySelector('input[aria-label="Overall threshold"]');
    const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set;
    const times = [];
    for (let step = 0; step < 60; step++) {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      setValue.call(slider, 20 + 2 * step);
      slider.dispatchEvent(new Event('input', { bubbles: true }));
      await null;
      slider.getBoundingClientRect();
      times.push(performance.now() - started);
    }
    return times.sort((a, b) => a - b);
  })()`);
  return `${times[30].toFixed(1)} ms, at worst ${times[59].toFixed(1)}`;
}

export async function timeViews(input: string) {
  const window = await openWindow({ files: [input] });
  const { page } = window;
  page.setDefaultTimeout(900_000);
  try {
    const started = performance.now();
    const since = async (locator) => (
      await locator.first().waitFor(),
      ((performance.now() - started) / 1000).toFixed(1)
    );
    const overview = await since(page.getByRole('img', { name: /^Timeline/ }));
    const findings = await since(page.getByRole('slider', { name: 'Overall threshold' }));
    await window.settled();
    console.log(
      `  window    from the page's load: overview ${overview} s, findings ${findings} s, all ${await since(page.getByRole('main'))} s`,
    );

    await page.addInitScript(WATCH_ENGINE);
    await page.reload();
    // On the way to the last view, every group is unfolded.
    await window.show('Notes');
    const navigation = page
      .getByRole('navigation', { name: 'Views' })
      .getByRole('listitem')
      .getByRole('button');
    const filterBar = page.getByRole('banner').getByRole('combobox');
    let port = 100;
    for (const button of await navigation.all()) {
      const opening = await latencyOf(page, () => button.click());
      // Never the same twice, so that no cache answers; it keeps most flows, which is the slow case.
      const filtering = await latencyOf(
        page,
        async () => (await filterBar.fill(`dport != ${port++}`), filterBar.press('Enter')),
      );
      await latencyOf(page, () => page.getByRole('banner').getByRole('button', { name: 'Back' }).click());
      console.log(
        `  ${(await button.getAttribute('aria-label'))!.padEnd(12)}opens in ${opening} ms, follows a filter in ${filtering} ms`,
      );
    }
    await window.show('Findings');
    console.log(`  slider      ${await timeSlider(page)}`);
  } finally {
    await window.close();
  }
}
