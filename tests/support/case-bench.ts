import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startEngine } from './engine-client';
import { newFolder } from './window';

export const noteOn = ({ key, title }, fields = {}) => ({
  kind: 'finding' as const,
  key,
  title,
  filter: `finding = "${key}"`,
  tags: [],
  note: 'Seen',
  ...fields,
});

export const hostNote = (address: string, note: string) => ({
  kind: 'host' as const,
  key: address,
  title: address,
  filter: `host = ${address}`,
  tags: [],
  note,
});

/** A folder and engines on it, which all go when the test ends. */
export function caseBench() {
  const folder = newFolder();
  const engines: ReturnType<typeof startEngine>[] = [];
  onTestFinished(async () => {
    await Promise.all(engines.map(({ engine }) => engine.stop()));
    rmSync(folder, { recursive: true, force: true });
  });
  const at = (...names: string[]) => join(folder, ...names);

  function start(dataFolder = 'data') {
    const app = startEngine(at(dataFolder));
    engines.push(app);
    const findings = async () => (await app.api.results())!.set.findings;
    return {
      ...app,
      findings,
      notes: async () => (await app.api.casework()).annotations,
      async note(annotation) {
        const { annotations } = await app.api.casework();
        await app.api.changeCasework({ annotations: [...annotations, annotation] }, { annotations });
      },
      rows: async (filter: string) =>
        (await app.api.flowPage(filter, { field: 'time', descending: false }, 0, 500)).rows,
      async saveCopy(path: string) {
        copyFileSync(await app.engine.control.pathOf((await app.api.exportCase()).handle), path);
        return path;
      },
      /** As a browser would hand the file over. */
      async upload(path: string) {
        const copy = await app.engine.control.newUploadPath(basename(path));
        copyFileSync(path, copy);
        return (await app.handles(copy))[0];
      },
    };
  }

  return {
    folder,
    at,
    start,
    newFolder: (name: string) => (mkdirSync(at(name)), at(name)),
    namesIn: (...names: string[]) => (existsSync(at(...names)) ? readdirSync(at(...names)) : []),
  };
}
