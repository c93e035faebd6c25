import { logOn, sessionWith } from './domain';
import { arpFrame, hostAt } from './frames';
import { dnsExchange, ftpDialogue, shortText, tlsDialogue, type HttpRequest } from './messages';
import { startAsService } from './service-calls';
import { callShop } from './shop';
import { FTP, GATEWAY, lookUp, outsideHost, RESOLVER, WORKSTATIONS } from './site';
import { layout } from './smb';
import { fetchPdf } from './web';
import { HOUR, type Wire } from './wire';

/** Flows that belong to an incident, but that nothing could tell from ordinary ones. */
export const IGNORED = 'ignore';

// Attackers live in the documentation blocks of RFC 5737, so that the sample accuses no real address.
const INVOICE = 'http://invoice-viewer.example/files/invoice-0312.pdf';
const CONTROLLER = outsideHost('203.0.113.66', 'status.example.net');
const DROP_SITE = outsideHost('198.51.100.20', 'storage.example.org');
const GUESSER = outsideHost('192.0.2.77');
const WEB_ATTACKER = outsideHost('203.0.113.9');

const [INFECTED, UPLOADER, TUNNELLER, SPOOFER] = [6, 15, 28, 33].map((desk) => WORKSTATIONS[desk]);

/** The headers of a Windows program and no code, so that a copy saved from the sample can do nothing. */
const PROGRAM = layout(48_000, {
  0: Buffer.from('MZ'),
  60: 128,
  78: Buffer.from('This program cannot be run in DOS mode.'),
  128: Buffer.from('PE'),
});

function download(wire: Wire): void {
  fetchPdf(wire, 10.2 * HOUR, INFECTED, INVOICE, PROGRAM);
}

function beacon(wire: Wire): void {
  const { dice } = wire;
  const start = 10.25 * HOUR;
  wire.labelled(IGNORED, () => lookUp(wire, start - 0.01, INFECTED, CONTROLLER));
  for (let time = start; time < 23.9 * HOUR; time += 180 * dice.between(0.85, 1.15)) {
    const dialogue = tlsDialogue(dice, CONTROLLER.name, [dice.whole(180, 196), 64]);
    wire.tcp({ time, client: INFECTED, server: CONTROLLER, port: 8443 }, dialogue);
  }
}

function smbScan(wire: Wire): void {
  const { dice } = wire;
  let time = 14.6 * HOUR;
  for (let last = 1; last < 255; last++) {
    const server = hostAt(`10.20.8.${last}`);
    const exists = WORKSTATIONS.some(({ address }) => address === server.address);
    const answer = server.address === UPLOADER.address || dice.chance(0.3) ? [] : 'refused';
    time += dice.between(0.2, 0.6);
    wire.tcp({ time, client: INFECTED, server, port: 445 }, exists ? answer : 'unanswered');
  }
}

/** With a stolen account, the program is copied to the host that later uploads, and is started there. */
function remoteService(wire: Wire): void {
  const server = { ...UPLOADER, name: `${UPLOADER.name}.office.example` };
  const time = 15.1 * HOUR;
  wire.labelled(IGNORED, () => logOn(wire, time, INFECTED, 'helpdesk', [server]));
  const { dialogue } = sessionWith(wire, server)
    .connect('ADMIN$')
    .write('updater.exe', PROGRAM)
    .connect('IPC$')
    .call('svcctl', startAsService(wire.dice, 'Updater', '%SystemRoot%\\updater.exe'));
  wire.tcp({ time: time + 1, client: INFECTED, server, port: 445 }, dialogue);
}

function passwordGuessing(wire: Wire): void {
  const words = ['admin', 'shop', 'orders', 'office', 'welcome', 'winter', 'summer', 'spring'];
  const guesses = words.flatMap((word) => Array.from({ length: 15 }, (_, year) => `${word}${2010 + year}`));
  let time = 3.3 * HOUR;
  for (const guess of guesses) {
    const dialogue = ftpDialogue('admin', [guess], guesses[guesses.length - 1]);
    time = wire.tcp({ time, client: GUESSER, server: FTP, port: 21 }, dialogue) + wire.dice.between(1, 4);
  }
}

function dnsTunnel(wire: Wire): void {
  const { dice } = wire;
  const base32 = (length: number): string => dice.text('abcdefghijklmnopqrstuvwxyz234567', length);
  for (let left = 360, time = 13.1 * HOUR; left > 0; left--, time += dice.around(2000) / 1000) {
    const name = `${base32(56)}.${base32(dice.whole(30, 56))}.t.sync-relay.example`;
    const exchange = dnsExchange(dice, name, 'TXT', shortText(base32(dice.whole(8, 40))));
    wire.udp({ time, client: TUNNELLER, server: RESOLVER, port: 53 }, ...exchange);
  }
}

function upload(wire: Wire): void {
  const time = 21.7 * HOUR;
  wire.labelled(IGNORED, () => lookUp(wire, time, UPLOADER, DROP_SITE));
  const dialogue = tlsDialogue(wire.dice, DROP_SITE.name, [10_200_000, 220]);
  wire.tcp({ time: time + 0.01, client: UPLOADER, server: DROP_SITE, port: 443 }, dialogue);
}

const WEB_ATTACKS: HttpRequest[] = [
  { target: '/product?id=1042%27' },
  { target: '/product?id=1042%27+OR+%271%27%3D%271' },
  { target: '/product?id=0+UNION+SELECT+user,password+FROM+customers--' },
  { target: '/product?id=1042;WAITFOR+DELAY+%270:0:5%27--' },
  { target: '/search?q=%3Cscript%3Ealert(document.cookie)%3C/script%3E&page=1' },
  { target: '/search?q=lamp&page=1&debug=true' },
  { target: '/catalog?category=lighting&sort=(SELECT+SLEEP(5))' },
  { target: '/manual?file=../../../../etc/passwd' },
  { target: '/manual?file=lamp-12.pdf;cat+/etc/shadow' },
  { target: '/login', form: 'user=admin%27--&password=x' },
  { target: '/cart', form: 'id=1042&quantity=-1&price=0.01' },
  { target: '/cart', form: `id=${'A'.repeat(600)}&quantity=1` },
];

function webAttacks(wire: Wire): void {
  let time = 16.4 * HOUR;
  for (const attack of WEB_ATTACKS)
    time = callShop(wire, time, WEB_ATTACKER, [attack]) + wire.dice.around(15);
}

/** ARP joins no flow, so this incident has no entry in the sample's truth. */
function arpSpoofing(wire: Wire): void {
  const impostor = { ...GATEWAY, mac: SPOOFER.mac };
  for (let time = 11.5 * HOUR; time < 11.6 * HOUR; time += 4) {
    wire.send(time, arpFrame(impostor, UPLOADER, 'reply'));
  }
}

export const INCIDENTS: Record<string, (wire: Wire) => void> = {
  download,
  beacon,
  'smb-scan': smbScan,
  'remote-service': remoteService,
  'password-guessing': passwordGuessing,
  'dns-tunnel': dnsTunnel,
  upload,
  'web-attacks': webAttacks,
  'arp-spoofing': arpSpoofing,
};
