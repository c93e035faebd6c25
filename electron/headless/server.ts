import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import type { Engine } from '@engine/app/engine';
import { bundledFile } from '@engine/base/bundle';
import { messageOf, UserError } from '@shared/base/errors';
import { PAGE_HEADERS } from '@shared/base/page-policy';

const LOOPBACK = '127.0.0.1';
/** Any port, so that an SSH tunnel may end on another. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/**
 * What a request asks for below the token, or null if it may not ask. The token is in the path and
 * not in a cookie, because browsers send a cookie to every other port of this machine too.
 */
function admit({ url = '', headers: { host = '', origin } }: IncomingMessage, token: string): string | null {
  if (!LOCAL_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) return null;
  const [given, wanted] = [Buffer.from(url.slice(0, token.length + 2)), Buffer.from(`/${token}/`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted)
    ? url.slice(token.length + 1)
    : null;
}

async function upload(
  engine: Engine,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = await engine.control.newUploadPath(name);
  try {
    await pipeline(request.iterator({ destroyOnReturn: false }), createWriteStream(path, { mode: 0o600 }));
  } catch (error) {
    await rm(dirname(path), { recursive: true, force: true });
    throw error;
  }
  response.end(JSON.stringify((await engine.control.issueHandles([path]))[0]));
}

async function download(engine: Engine, handle: string, response: ServerResponse): Promise<void> {
  const content = await engine.download(handle);
  response
    .setHeader('Content-Type', 'application/octet-stream')
    .setHeader('Content-Disposition', 'attachment');
  await pipeline(content, response);
}

/** Serves the window on the loopback interface, and returns its address with the access token. */
export async function serve(engine: Engine, port: number): Promise<string> {
  const token = randomBytes(24).toString('base64url');
  const servePage = sirv(bundledFile('../renderer'), { dev: true });

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const wanted = admit(request, token);
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    if (wanted === null)
      return void response.writeHead(403).end('Open the address that oddflow serve printed.\n');
    const [, route, rest] = /^\/(uploads|downloads)\/(.+)$/.exec(wanted) ?? [];
    if (route === 'uploads' && request.method === 'PUT')
      return upload(engine, decodeURIComponent(rest), request, response);
    if (route === 'downloads') return download(engine, rest, response);
    request.url = wanted;
    servePage(request, response);
  }

  // An upload of many gigabytes must not time out.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    respond(request, response).catch((error: unknown) => {
      request.resume();
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end(messageOf(error));
    });
  });

  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    if (admit(request, token) !== '/engine') return void stream.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const line = engine.connect(
        (text) => socket.send(text),
        () => socket.close(),
      );
      socket
        .on('message', (data) => line.send(data.toString()))
        .on('close', line.close)
        .on('error', line.close);
    });
  });

  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    throw new UserError(`port ${port}: ${messageOf(error)}. Choose another with --port.`);
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`;
}
