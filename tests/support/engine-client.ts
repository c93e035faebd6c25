import { EventEmitter, once } from 'node:events';
import { createBirpc } from 'birpc';
import { vi } from 'vitest';
import { Engine } from '@engine/app/engine';
import type { Api, Remote } from '@shared/api';
import type { CaseStatus } from '@shared/api/cases';
import type { Host } from '@shared/api/host';
import { WIRE } from '@shared/api/wire';

/** The window's side of a line to the engine, without a window. */
export function clientOn(connect: Host['connect']) {
  const failures: string[] = [];
  const statuses: (CaseStatus | null)[] = [];
  const news = new EventEmitter();
  let deliver;
  const api = createBirpc<Remote<Api>>(
    {
      statusChanged: (status) => statuses.push(status) && news.emit(status?.stage),
      failed: (message) => failures.push(message),
      caseworkChanged() {},
      noted() {},
    },
    {
      ...WIRE,
      on: (listener) => void (deliver = listener),
      post: connect(
        (text) => deliver(text),
        () => {},
      ),
    },
  );
  /** The status once the analysis has ended or stopped. */
  const settled = () =>
    vi.waitUntil(
      async () => {
        const status = await api.status();
        return (status?.stage === 'ready' || status?.stage === 'stopped') && status;
      },
      { timeout: 100_000, interval: 20 },
    );
  return { api, failures, statuses, reaching: (stage) => once(news, stage), settled };
}

/** The built engine on a data folder. */
export function startEngine(dataFolder: string) {
  const engine = new Engine({ dataFolder });
  const client = clientOn((receive, onLost) => engine.connect(receive, onLost).send);
  const handles = (...paths: string[]) => engine.control.issueHandles(paths);
  async function open(...paths: string[]) {
    await client.api.openFiles(await handles(...paths));
    return client.settled();
  }
  return { ...client, engine, handles, open };
}
