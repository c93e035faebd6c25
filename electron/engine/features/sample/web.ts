import type { Host } from './frames';
import { httpRequest, httpResponse } from './messages';
import { lookUp, PROXY, type NamedHost } from './site';
import type { Dialogue, Wire } from './wire';

const PROXY_PORT = 3128;
const OFFICE_BROWSER =
  'User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/122.0 Safari/537.36';

interface Visit {
  time: number;
  client: Host;
  server: NamedHost;
}

/** Through the proxy, which has a line of its own to the Internet, which the capture does not see. */
export function tunnel(wire: Wire, { time, client, server }: Visit, dialogue: Dialogue, pause: number): void {
  const target = `${server.name}:443`;
  const opening = [
    `CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n${OFFICE_BROWSER}\r\n\r\n`,
    'HTTP/1.1 200 Connection established\r\n\r\n',
  ];
  wire.tcp({ time, client, server: PROXY, port: PROXY_PORT }, [...opening, ...dialogue], pause);
}

export function visit(wire: Wire, { time, client, server }: Visit, dialogue: Dialogue, pause: number): void {
  wire.tcp({ time: lookUp(wire, time, client, server), client, server, port: 443 }, dialogue, pause);
}

/** In plain HTTP through the proxy, which is asked for the whole URL (RFC 9112, 3.2.2). */
export function fetchPdf(wire: Wire, time: number, client: Host, url: string, content: Buffer): void {
  wire.tcp({ time, client, server: PROXY, port: PROXY_PORT }, [
    httpRequest(new URL(url).host, { target: url }, [OFFICE_BROWSER, 'Accept: */*']),
    httpResponse('200 OK', 'application/pdf', content),
  ]);
}

export function fetchLeaflet(wire: Wire, time: number, client: Host): void {
  const { dice } = wire;
  const name = `${dice.pick(['leaflet', 'invoice', 'prices'])}-${dice.whole(1000, 9999)}.pdf`;
  const content = Buffer.concat([Buffer.from('%PDF-1.7\n'), dice.noise(dice.around(1200, 0.4))]);
  fetchPdf(wire, time, client, `http://www.supplier${dice.whole(1, 3)}.example/files/${name}`, content);
}
