import { pcap, tcpSession, writeCapture } from '../../support/captures';

export const [BOT, SHOP, VISITOR] = ['10.0.0.66', '10.0.0.80', '198.51.100.7'];
export const CALLS = 120;

const get = (target: string) => `GET ${target} HTTP/1.1\r\nHost: shop.example\r\n\r\n`;

/** Office browsing, a host that calls out every minute, and two requests for a password file. */
export function writeSite(): string {
  const times = (count: number, make) => Array.from({ length: count }, (_, at) => make(at)).flat();
  const frames = [
    ...times(600, (at) =>
      tcpSession(
        {
          src: `10.0.1.${at % 41}`,
          dst: `203.0.113.${at % 7}`,
          sport: 20000 + at,
          dport: 443,
          time: (at * at * 7.3) % 7200,
        },
        'x'.repeat(100 + (at % 300)),
        'y'.repeat(200 + ((at * 37) % 2000)),
      ),
    ),
    ...times(CALLS, (at) =>
      tcpSession(
        { src: BOT, dst: '192.0.2.99', sport: 30000 + at, dport: 6667, time: 60 * at },
        'NICK bot\r\n',
        'PONG\r\n',
      ),
    ),
    ...['/', '/?file=../../ETC/passwd', '/?f=/etc/passwd'].flatMap((target, at) =>
      tcpSession(
        { src: VISITOR, dst: SHOP, sport: 50000 + at, dport: 80, time: 900 * (at + 1) },
        get(target),
        'HTTP/1.1 200 OK\r\n\r\n',
      ),
    ),
  ];
  return writeCapture(pcap(frames), 'site.pcap');
}

export const SNORT_RULES = `alert tcp $EXTERNAL_NET any -> $HOME_NET $HTTP_PORTS (msg:"Password file"; flow:established,to_server; content:"/etc/passwd"; nocase; sid:1000001; rev:1;)
alert tcp $HOME_NET any -> any 6667 (msg:"Chat of ${BOT}"; sid:1000002;)
alert tcp any any -> any any (msg:"Needs a look ahead"; content:"GET"; pcre:"/x(?=y)/"; sid:1000003;)
`;
