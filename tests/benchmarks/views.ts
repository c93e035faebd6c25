import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { openWindow, type TestWindow } from '../support/window';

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

const radio = (name: string) => (page: Page) =>
  page.getByRole('main').getByRole('radio', { name, exact: true }).first().click();

/** The parts of a view that it does not open on, and how to get to each from the one before. */
const PARTS: Record<string, Record<string, (page: Page) => Promise<unknown>>> = {
  Hosts: {
    'one host': (page) => page.getByRole('grid', { name: 'Hosts' }).getByRole('row').nth(1).dblclick(),
  },
  Protocols: { HTTP: (page) => page.getByRole('tab', { name: /^HTTP/ }).click() },
  'IP map': { World: radio('World') },
  Clusters: { Hosts: radio('Hosts'), Flows: radio('Flows') },
};

/** They keep most flows, which is the slow case. With a new number each time, no cache answers. */
const FILTERS = {
  port: (turn: number) => `dport != ${100 + turn}`,
  name: (turn: number) => `not name contains "site${turn}.example"`,
  url: (turn: number) => `not url contains "story=${turn}"`,
};

export type Measure = (page: Page, action: () => Promise<unknown>, what: string) => Promise<number | string>;

/** Opens every view and its parts, and changes the filter in each. */
export async function timeEachView(window: TestWindow, measure: Measure = latencyOf, only = /./) {
  const { page } = window;
  await page.addInitScript(WATCH_ENGINE);
  await page.reload();
  // On the way to the last view, every group is unfolded.
  await window.show('Notes');
  const banner = page.getByRole('banner');
  let turn = 0;
  async function follow(filter: (turn: number) => string, what: string) {
    await latencyOf(page, () => banner.getByRole('combobox').fill(filter(++turn)));
    const time = await measure(page, () => banner.getByRole('combobox').press('Enter'), what);
    await latencyOf(page, () => banner.getByRole('button', { name: 'Back' }).click());
    return time;
  }
  async function visit(name: string, open: () => Promise<unknown>) {
    const opening = await measure(page, open, `${name} opening`);
    const [first, next] = [await follow(FILTERS.port, `${name} first`), await follow(FILTERS.port, name)];
    console.log(
      `  ${name.padEnd(18)}opens in ${opening} ms, follows a filter in ${first} ms, the next in ${next} ms`,
    );
  }

  for (const [name, filter] of Object.entries(FILTERS)) {
    const [first, next] = [await follow(filter, `${name} first`), await follow(filter, name)];
    console.log(`  ${`by ${name}`.padEnd(18)}the timeline follows in ${first} ms, then in ${next} ms`);
  }
  const views = page.getByRole('navigation', { name: 'Views' }).getByRole('listitem').getByRole('button');
  for (const button of await views.all()) {
    const view = (await button.getAttribute('aria-label'))!;
    if (!only.test(view)) continue;
    await visit(view, () => button.click());
    for (const [part, open] of Object.entries(PARTS[view] ?? {}))
      await visit(`${view}, ${part}`, () => open(page));
  }
  await window.show('Findings');
  console.log(`  slider            ${await timeSlider(page)}`);
}

/** Seconds from the start of the server until the overview, the findings and all the rest are in the page. */
async function timeOpening(options: { files: string[]; dataFolder: string }) {
  const started = performance.now();
  const window = await openWindow(options);
  const { page } = window;
  page.setDefaultTimeout(900_000);
  const since = async (shown: Promise<unknown>) => (
    await shown,
    ((performance.now() - started) / 1000).toFixed(1)
  );
  const overview = await since(
    page
      .getByRole('img', { name: /^Timeline/ })
      .first()
      .waitFor(),
  );
  const findings = await since(page.getByRole('slider', { name: 'Overall threshold' }).waitFor());
  return {
    window,
    times: `overview ${overview} s, findings ${findings} s, all ${await since(window.settled())} s`,
  };
}

/** Milliseconds from a click on the case among the recent ones until its findings are in the page. */
export async function timeReopening(dataFolder: string, name: string) {
  const window = await openWindow({ dataFolder });
  try {
    await window.page
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .first()
      .click();
    const started = performance.now();
    await window.page.waitForFunction(() => document.querySelector('[aria-label="Overall threshold"]'));
    return Math.round(performance.now() - started);
  } finally {
    await window.close();
  }
}

export async function timeViews(input: string, dataFolder: string) {
  const { window, times } = await timeOpening({ files: [input], dataFolder });
  try {
    console.log(`  window            with the start of server and browser: ${times}`);
    await timeEachView(window);
  } finally {
    await window.close();
  }
  console.log(`  opened again      findings in ${await timeReopening(dataFolder, basename(input))} ms`);
}
