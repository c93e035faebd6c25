import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { protocol } from 'electron';
import type { Engine } from '@engine/app/engine';
import { bundledFile } from '@engine/base/bundle';
import { PAGE_HEADERS } from '@shared/base/page-policy';

export const SCHEME = 'oddflow';
export const WINDOW_ADDRESS = `${SCHEME}://window/`;
export const printAddress = (handle: string): string => `${SCHEME}://print/${encodeURIComponent(handle)}`;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const PRINT_HEADERS = {
  'Content-Type': CONTENT_TYPES['.html'],
  'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:",
};

/** Must be called once, before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

async function respond({ host, pathname }: URL, engine: Engine): Promise<Response> {
  const wanted = decodeURIComponent(pathname.slice(1));
  if (host === 'print')
    return new Response(await readFile(await engine.control.pathOf(wanted), 'utf8'), {
      headers: PRINT_HEADERS,
    });
  const root = bundledFile('../renderer');
  const path = join(root, wanted || 'index.html');
  if (host !== 'window' || !path.startsWith(root + sep)) throw new Error('Outside the window');
  const type = CONTENT_TYPES[extname(path)] ?? 'application/octet-stream';
  return new Response(new Uint8Array(await readFile(path)), {
    headers: { ...PAGE_HEADERS, 'Content-Type': type },
  });
}

/** Serves the window's own files, and reports that are about to be printed. */
export function servePages(engine: Engine): void {
  protocol.handle(SCHEME, ({ url }) =>
    respond(new URL(url), engine).catch(() => new Response(null, { status: 404 })),
  );
}
