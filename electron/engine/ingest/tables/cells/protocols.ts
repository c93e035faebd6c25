import { ABSENT, ACK, FIN, ICMP, ICMP6, PSH, RST, SCTP, SYN, TCP, UDP, URG } from '@shared/network/protocols';
import { serviceName } from './services';

/** What a Protocol cell tells. Exporters put transports, applications and link protocols in that one column. */
export interface Protocol {
  proto: number;
  /** Why such a row joins no flow. */
  skip?: string;
  service?: string;
  /** The server's port, for applications that keep to one. */
  port?: number;
}

export const NOT_IP = 'not IP';

function pairs(list: string): [string, number][] {
  return [...list.matchAll(/(\S+) (\d+)/g)].map(([, name, number]) => [name, Number(number)]);
}

export const TRANSPORTS = new Map([
  ...Object.entries({ tcp: TCP, udp: UDP, sctp: SCTP, icmp: ICMP, icmp6: ICMP6, icmpv6: ICMP6 }),
  ...pairs(`ipv6-icmp 58 igmp 2 ggp 3 ipip 4 ipnip 4 egp 8 igp 9 dccp 33 rsvp 46 gre 47 esp 50 ah 51
    eigrp 88 ospf 89 ospfigp 89 pim 103 vrrp 112 carp 112 udplite 136`),
]);

const UDP_APPLICATIONS = new Map(
  pairs(`dns 53 dhcp 67 bootp 67 tftp 69 ntp 123 nbns 137 browser 138 nbds 138 snmp 161 cldap 389 quic 443 gquic 443
    isakmp 500 syslog 514 rip 520 dhcpv6 547 radius 1812 ssdp 1900 hsrp 1985 stun 3478 sip 5060 mdns 5353 llmnr 5355
    coap 5683 db-lsp-disc 17500 dtls 0 rtp 0 rtcp 0 udt 0 wireguard 0 bt-dht 0 bt-utp 0`),
);

const TCP_APPLICATIONS = new Set(
  `http http2 tls ssh ftp ftp-data telnet smtp imf pop imap smb nbss dcerpc ldap krb5 rdp vnc mysql pgsql tds irc
    mqtt modbus s7comm cotp bgp ocsp websocket bittorrent`.split(/\s+/),
);

const SKIPPED = new Map([
  ['arp', 'ARP'],
  ['rarp', 'ARP'],
  ['man', 'management record'],
  ...['llc', 'lldp', 'stp', 'cdp', 'ipx/spx', 'eapol'].map((name) => [name, NOT_IP] as const),
]);

/** Also Azure's "T", and "TCP (6)", "6 (TCP)" and "tcp/https", whose parts are tried in turn. */
export function parseProtocol(text: string): Protocol {
  const whole = protocolNamed(text);
  if (whole.proto !== ABSENT || whole.skip) return whole;
  const parts = text
    .replace(/^(t|transmission control protocol)$/i, 'tcp')
    .replace(/^(u|user datagram protocol)$/i, 'udp')
    .replace(/^(tcp|udp)[46]$/i, '$1')
    .split(/[^a-z\d]+/i)
    .filter(Boolean);
  const named =
    parts.find((part) => TRANSPORTS.has(part.toLowerCase())) ??
    /\((\d+)\)$|^(\d+) \(/.exec(text)?.slice(1).join('');
  return named && parts.length <= 3 ? protocolNamed(named) : whole;
}

function protocolNamed(text: string): Protocol {
  const name = text.toLowerCase().replace(/^ipv[46]-(?!icmp)|^ipv4-|\.$/, '');
  const number = /^(\d+([.,]0+)?|0x[\da-f]+)$/.test(name) ? parseInt(name) : TRANSPORTS.get(name);
  if (number !== undefined) return { proto: number <= 255 ? number : ABSENT };
  if (SKIPPED.has(name)) return { proto: ABSENT, skip: SKIPPED.get(name) };
  // Wireshark adds versions and contents: "TLSv1.2", "IGMPv3", "HTTP/JSON".
  const family = name.replace(/\/.*/, '').replace(/(?<!dhcp)v\d[\d.]*$/, '');
  const service = serviceName(family);
  if (UDP_APPLICATIONS.has(family)) return { proto: UDP, service, port: UDP_APPLICATIONS.get(family) };
  if (TCP_APPLICATIONS.has(family) || TCP_APPLICATIONS.has(service)) return { proto: TCP, service };
  return { proto: TRANSPORTS.get(family) ?? ABSENT };
}

/** The names in /etc/services, which Argus and old versions of Wireshark print in place of ports. */
export const NAMED_PORTS = new Map(
  pairs(`tcpmux 1 echo 7 discard 9 systat 11 daytime 13 netstat 15 qotd 17 chargen 19 ftp-data 20 ftp 21 ssh 22
    telnet 23 smtp 25 time 37 whois 43 nicname 43 tacacs 49 domain 53 bootps 67 bootpc 68 tftp 69 gopher 70 finger 79
    http 80 www 80 kerberos 88 iso-tsap 102 pop3 110 sunrpc 111 auth 113 ident 113 nntp 119 ntp 123 epmap 135
    loc-srv 135 netbios-ns 137 netbios-dgm 138 netbios-ssn 139 imap 143 imap2 143 snmp 161 snmp-trap 162 snmptrap 162
    xdmcp 177 bgp 179 irc 194 ptp-event 319 ptp-general 320 ldap 389 svrloc 427 https 443 microsoft-ds 445 kpasswd 464
    submissions 465 smtps 465 urd 465 isakmp 500 exec 512 login 513 shell 514 syslog 514 printer 515 route 520
    dhcpv6-client 546 dhcpv6-server 547 afpovertcp 548 rtsp 554 nntps 563 submission 587 ipp 631 ldaps 636 domain-s 853
    rsync 873 ftps-data 989 ftps 990 telnets 992 imaps 993 pop3s 995 socks 1080 openvpn 1194 ms-sql-s 1433 ms-sql-m 1434
    l2f 1701 l2tp 1701 pptp 1723 radius 1812 radius-acct 1813 ssdp 1900 nfs 2049 iscsi-target 3260 mysql 3306
    ms-wbt-server 3389 svn 3690 ws-discovery 3702 ipsec-nat-t 4500 sip 5060 sip-tls 5061 xmpp-client 5222
    xmpp-server 5269 mdns 5353 llmnr 5355 hostmon 5355 postgresql 5432 amqp 5672 x11 6000 gnutella-svc 6346 redis 6379
    ircd 6667 ircs-u 6697 http-alt 8080 webcache 8080 puppet 8140 git 9418 zabbix-agent 10050 db-lsp 17500`),
);

const PORT_BESIDE_NAME =
  /^(?:([a-z][\w+.-]*?)(?: ?[(/:_-] ?| ))?(\d{1,5})(?:\)|(?: ?[(/:_-] ?| )([a-z][\w+. -]*)\)?)?$/i;

/** A port with its protocol or service beside it: "tcp/443", "443/tcp", "443 (https)". Else null. */
export function parsePort(text: string): { port: number; proto: number } | null {
  // Of "443/tcp (https)", the name adds nothing.
  const bare = text.length < 64 ? text.replace(/(?<=\/\w+) \([\w -]+\)$/, '') : '';
  const [, before, digits, after] = PORT_BESIDE_NAME.exec(bare) ?? [];
  const proto = TRANSPORTS.get((before ?? after ?? '').toLowerCase()) ?? ABSENT;
  // Names of services may end in a number: "ms-sql-2".
  const isPartOfName = proto === ABSENT && /^[\w.-]+$/.test(text) && !/^\d+$/.test(text);
  return digits && Number(digits) <= 0xffff && !isPartOfName ? { port: Number(digits), proto } : null;
}

export const BLOCKING =
  /^(den(y|ied)|drop|block|reject|refuse|discard|prevent|reset[ _-](both|client|server))|[ _-](den(y|ied)|drop(ped)?|block(ed)?)$/i;

/** Whether a firewall's word for what it did means that the traffic did not pass. */
export function isBlocking(action: string): boolean {
  return BLOCKING.test(action);
}

/** Whether a text is nothing but a firewall's word for what it did. */
export const isVerdict = (text: string): boolean =>
  /^((allow|accept|pass|block|reject|discard)(ed)?|permit(ted)?|den(y|ied)|drop(ped)?)( all)?$/i.test(text);

export const FLAG_BITS: Record<string, number> = { F: FIN, S: SYN, R: RST, P: PSH, A: ACK, U: URG };

/** TCP flags as a number ("0x0012", "18"), as letters ("...AP.SF", "FS PA") or as words ("SYN, ACK"). */
export function parseFlags(text: string): number {
  if (/^(0x[\da-f]+|\d+(\.0+)?)$/i.test(text)) return Number(text) & 0xff;
  const upper = text.toUpperCase();
  const words = upper.match(/FIN|SYN|RST|PSH|ACK|URG/g);
  return (words ?? [...upper]).reduce((flags, word) => flags | (FLAG_BITS[word[0]] ?? 0), 0);
}
