import { buildScene } from '@engine/traffic/behaviours/scene';
import { assess } from '@engine/detect/tasks';
import type { Assessment } from '@engine/detect/kit/detector';
import type { PayloadDetail } from '@engine/detect/detectors/payload';
import { seededRandom } from '@shared/base/random';
import { readCapture, tcpSession, type Frame } from '../../support/captures';

export const SERVER = '10.0.0.80';
export const ATTACKER = '203.0.113.9';
export const INJECTION = '7%27+UNION+SELECT+secret+FROM+accounts--';

export const get = (target, headers = '') =>
  `GET ${target} HTTP/1.1\r\nHost: shop.example\r\nUser-Agent: Browser/1.0\r\n${headers}\r\n`;
export const post = (target, body, type = 'application/x-www-form-urlencoded') =>
  `POST ${target} HTTP/1.1\r\nHost: shop.example\r\nContent-Type: ${type}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

/** Ordinary requests to a small shop. */
export function shopRequests(count: number, seed = 1): string[] {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const word = () => Array.from({ length: 4 + below(6) }, () => String.fromCharCode(97 + below(26))).join('');
  const pages = [
    () => get('/'),
    () => get(`/item?id=${1000 + below(9000)}&view=${['short', 'full'][below(2)]}`),
    () => get(`/search?q=${word()}`),
    () => post('/login', `user=${word()}&password=${word()}${below(100)}`),
  ];
  return Array.from({ length: count }, () => pages[below(pages.length)]());
}

export function visit(
  request: string,
  time: number,
  { src = ATTACKER, dst = SERVER, status = 200 } = {},
): Frame[] {
  const answer = `HTTP/1.1 ${status} Status\r\nContent-Length: 0\r\n\r\n`;
  return tcpSession(
    { src, dst, sport: 1024 + (Math.round(time * 10) % 60000), dport: 80, time },
    request,
    answer,
  );
}

/** One connection per request, from a hundred outside clients. */
export function shopFrames(
  requests: string[],
  { gap = 1, ...ends }: { gap?: number; src?: string; dst?: string } = {},
): Frame[] {
  return requests.flatMap((request, at) =>
    visit(request, at * gap, { src: `198.51.100.${at % 100}`, ...ends }),
  );
}

export const sceneOfFrames = async (frames: Frame[] | Buffer) =>
  buildScene(await readCapture(frames), ['10.0.0.0/8']);

export const judge = (scene, parameters = {}, model?: unknown) =>
  assess({ id: 'payload', scene, parameters, model }) as Assessment<PayloadDetail>;

export const alertsOf = ({ detail }: Assessment<PayloadDetail>) =>
  detail.services.flatMap(({ notes }) => notes.filter(({ state }) => state === 'alert'));
