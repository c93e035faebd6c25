import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Handlers } from '@shared/api';
import type { EngineEvents } from '@shared/api/cases';
import { WIRE } from '@shared/api/wire';
import { messageOf } from '@shared/base/errors';
import type { EngineControl, EngineOptions, HostEvents } from './engine';
import { createHandlers } from './handlers';
import { Workspace } from './workspace';

const { windows, ...options } = workerData as EngineOptions & { windows: MessagePort };
const clients = new Set<BirpcReturn<EngineEvents>>();
/** Faults from before any window was there to show them, as when the app is started on a bad file. */
const unseen: string[] = [];
let announced = '';

const events: Workspace['events'] = {
  statusChanged(status) {
    clients.forEach((client) => void client.statusChanged.asEvent(status));
    const state = status ? `${status.id} ${status.stage === 'ready'}` : '';
    if (state !== announced) void host.casesChanged.asEvent();
    announced = state;
  },
  caseworkChanged: () => clients.forEach((client) => void client.caseworkChanged.asEvent()),
  noted: (message) => clients.forEach((client) => void client.noted.asEvent(message)),
  failed(message) {
    if (clients.size === 0) unseen.push(message);
    clients.forEach((client) => void client.failed.asEvent(message));
  },
};

const workspace = new Workspace(options, events);
const handlers = createHandlers(workspace);
const report = (error: unknown): void => events.failed(messageOf(error));

const control: Handlers<EngineControl> = {
  issueHandles: (paths) => paths.map((path) => workspace.files.issue(path)),
  pathOf: (handle) => workspace.files.pathOf({ handle }),
  sourceOf: (handle) => workspace.files.sourceOf(handle),
  newUploadPath: (name) => workspace.uploads.newPath(name),
  openPaths: (paths) => workspace.openPaths(paths).catch(report),
  openCase: (id) => workspace.openSaved(id).catch(report),
  recentCases: () => workspace.cases.recent(),
  isEvidence: (path) => workspace.isEvidence(path),
  async close() {
    await workspace.close(true);
    await workspace.uploads.sweep(true);
  },
};

const host = createBirpc<HostEvents, typeof control>(control, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => void parentPort?.on('message', listener),
  timeout: -1,
});

windows.on('message', (port: MessagePort) => {
  const changeCasework: typeof handlers.changeCasework = (change, before) => {
    const changing = handlers.changeCasework(change, before);
    for (const other of clients) if (other !== client) void other.caseworkChanged.asEvent();
    return changing;
  };
  const client: BirpcReturn<EngineEvents> = createBirpc<EngineEvents>(
    // With no prototype, a call can name nothing but a handler.
    Object.assign(Object.create(null), handlers, { changeCasework }),
    {
      ...WIRE,
      post: (text) => port.postMessage(text),
      on: (listener) => void port.on('message', listener),
      onGeneralError: () => true,
    },
  );
  clients.add(client);
  port.on('close', () => clients.delete(client));
  unseen.splice(0).forEach(events.failed);
});

process.on('unhandledRejection', report);
workspace.tidy().catch(report);
