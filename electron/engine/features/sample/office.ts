import { ICMP } from '@shared/network/protocols';
import { beginWork, useShare } from './domain';
import { arpFrame, BROADCAST, hex, hostAt, ipFrame, udpFrame, word, type Host } from './frames';
import { dhcpExchange, dnsExchange, ftpDialogue, ntpExchange, tlsDialogue } from './messages';
import {
  busyMoment,
  DOMAIN_CONTROLLER,
  FILES,
  FTP,
  GATEWAY,
  lookUp,
  MAIL,
  PRINTER,
  PROXY,
  RESOLVER,
  scanner,
  SHOP,
  stranger,
  WIKI,
  WORKSTATIONS,
  type NamedHost,
  type Workstation,
} from './site';
import { fetchLeaflet, tunnel, visit } from './web';
import { HOUR, type Dialogue, type Wire } from './wire';

const TOPICS = 'search docs news chat video maps crm travel bank weather jobs photos fonts forum';
const NTP_POLL_SECONDS = 2048;

/** `act` at a steady pace, from a random start within the first period. */
function every(wire: Wire, period: number, from: number, to: number, act: (time: number) => void): void {
  for (let time = from + wire.dice.between(0, period); time < to; time += period + wire.dice.next())
    act(time);
}

function askNeighbour(wire: Wire, time: number, asker: Host, owner: Host): void {
  wire.send(time, arpFrame(asker, owner, 'request'));
  wire.send(time + 0.0004, arpFrame(owner, asker, 'reply'));
}

function keepTime(wire: Wire, client: Host, server: Host, from: number, to: number): void {
  every(wire, NTP_POLL_SECONDS, from, to, (time) =>
    wire.udp({ time, client, server, port: 123 }, ...ntpExchange(wire.dice, time), 123),
  );
}

function workingDay(wire: Wire, client: Workstation, sites: NamedHost[]): void {
  const { dice } = wire;
  const arrival = dice.between(7, 8.9) * HOUR;
  const departure = arrival + dice.between(9, 10) * HOUR;
  const repeat = (times: number, act: (time: number) => void): void => {
    for (let left = dice.around(times, 0.4); left > 0; left--) act(busyMoment(dice, arrival + 5, departure));
  };

  const [request, lease] = dhcpExchange(dice, client, client.name, RESOLVER);
  wire.send(arrival, udpFrame(hostAt('0.0.0.0', client.mac), 68, BROADCAST, 67, request));
  wire.send(arrival + 0.004, udpFrame(RESOLVER, 67, client, 68, lease));
  askNeighbour(wire, arrival + 1, client, RESOLVER);
  const proxySearch = dnsExchange(dice, 'wpad.office.example', 'A');
  wire.udp({ time: arrival + 2, client, server: RESOLVER, port: 53 }, ...proxySearch);
  beginWork(wire, arrival + 3, client);
  every(wire, HOUR, arrival, departure, (time) => askNeighbour(wire, time, client, GATEWAY));
  keepTime(wire, client, RESOLVER, arrival, departure);

  const hasProxy = client.team === 'sales';
  if (hasProxy) {
    lookUp(wire, arrival + 4, client, PROXY);
    repeat(6, (time) => fetchLeaflet(wire, time, client));
  }
  const browse = hasProxy ? tunnel : visit;
  repeat(30, (time) => {
    const server = dice.popular(sites);
    const dialogue = tlsDialogue(dice, server.name, [dice.around(150, 0.5), dice.around(550)]);
    browse(wire, { time, client, server }, dialogue, dice.around(400, 1.5) / 1000);
  });
  repeat(7, (time) => {
    const dialogue = tlsDialogue(dice, MAIL.name, [dice.around(90, 0.3), dice.around(400)]);
    wire.tcp({ time, client, server: MAIL, port: 993 }, dialogue, 0.3);
  });
  repeat(1, (time) => {
    wire.tcp(
      { time, client, server: MAIL, port: 465 },
      tlsDialogue(dice, MAIL.name, [dice.around(1200), 60]),
    );
  });
  repeat(4, (time) => useShare(wire, time, client));
  repeat(1, (time) => {
    const job = `%!PS-Adobe-3.0\n${'72 720 moveto (Delivery note) show\n'.repeat(dice.around(30, 0.5))}showpage\n`;
    wire.tcp({ time, client, server: PRINTER, port: 9100 }, [job]);
  });
  const overIpv6 = hostAt(`fd20:0:0:1::${client.bytes[2]}:${client.bytes[3]}`, client.mac);
  repeat(3, (time) => {
    const dialogue = tlsDialogue(dice, WIKI.name, [dice.around(150, 0.5), dice.around(550)]);
    wire.tcp({ time: lookUp(wire, time, client, WIKI), client: overIpv6, server: WIKI, port: 443 }, dialogue);
  });
}

function incomingMail(wire: Wire, sender: NamedHost): Dialogue {
  const { dice } = wire;
  const subject = `${dice.pick(['Invoice', 'Order', 'Quote', 'Delivery'])} ${dice.whole(1000, 9999)}`;
  const body = 'The details are in your account.\r\n'.repeat(dice.around(6, 0.6));
  return [
    ['', `220 ${MAIL.name} ESMTP\r\n`],
    [`EHLO ${sender.name}\r\n`, `250 ${MAIL.name}\r\n`],
    [`MAIL FROM:<service@${sender.name}>\r\n`, '250 OK\r\n'],
    [`RCPT TO:<${dice.pick(['sales', 'finance', 'design'])}@office.example>\r\n`, '250 OK\r\n'],
    ['DATA\r\n', '354 Go ahead\r\n'],
    [`Subject: ${subject}\r\n\r\n${body}.\r\n`, '250 Queued\r\n'],
    ['QUIT\r\n', '221 Bye\r\n'],
  ].flat();
}

function serverChores(wire: Wire): void {
  const { dice } = wire;
  const dayEnd = 23.95 * HOUR;
  keepTime(wire, RESOLVER, stranger(dice), 0, dayEnd);
  for (const server of [DOMAIN_CONTROLLER, FILES, MAIL, FTP, SHOP]) {
    keepTime(wire, server, RESOLVER, 0, dayEnd);
    every(wire, 2 * HOUR, 0, dayEnd, (time) => {
      const echo = (type: string): Buffer => Buffer.concat([hex(`${type}00 0000 0001`), word(time / HOUR)]);
      const padding = Buffer.alloc(32, 'abcdefgh');
      askNeighbour(wire, time, GATEWAY, server);
      wire.send(time + 0.001, ipFrame(GATEWAY, server, ICMP, echo('08'), padding));
      wire.send(time + 0.0015, ipFrame(server, GATEWAY, ICMP, echo('00'), padding));
    });
  }
  const partners = Array.from({ length: 14 }, (_, index) => stranger(dice, `mx.partner${index + 1}.example`));
  for (let left = 90; left > 0; left--) {
    const client = dice.popular(partners);
    wire.tcp({ time: busyMoment(dice), client, server: MAIL, port: 25 }, incomingMail(wire, client));
  }
  for (let left = 16; left > 0; left--) {
    const partner = dice.whole(0, 4);
    const password = `sample-key-${partner + 1}`;
    const dialogue = ftpDialogue(`partner${partner + 1}`, [password], password);
    wire.tcp({ time: busyMoment(dice), client: partners[partner], server: FTP, port: 21 }, dialogue);
  }
}

/** The probes that every public address gets, day and night. The firewall drops nearly all of them. */
function backgroundScanning(wire: Wire): void {
  const { dice } = wire;
  const ports = [23, 22, 3389, 445, 8080, 1433, 5900, 2323, 3306, 5555, 6379, 8443, 81, 9200];
  const targets = [MAIL, FTP, SHOP];
  for (let scanners = 520; scanners > 0; scanners--) {
    const [client, port] = [scanner(scanners), dice.popular(ports)];
    const start = dice.between(0, 23.9 * HOUR);
    for (const server of dice.chance(0.5) ? targets : [dice.pick(targets)]) {
      const time = start + dice.between(0, 40);
      wire.tcp({ time, client, server, port }, dice.chance(0.1) ? 'refused' : 'unanswered');
    }
  }
}

/** Everything that happens on any day, but for the shop. */
export function ordinaryDay(wire: Wire): void {
  const sites = ['www', 'api', 'cdn', 'login'].flatMap((part) =>
    TOPICS.split(' ').map((topic) => stranger(wire.dice, `${part}.${topic}.example`)),
  );
  for (const workstation of WORKSTATIONS) workingDay(wire, workstation, sites);
  serverChores(wire);
  backgroundScanning(wire);
}
