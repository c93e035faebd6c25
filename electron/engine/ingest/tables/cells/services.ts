/** What Zeek, Suricata, Wireshark and firewalls call the services that captures name otherwise. */
const ALIASES = new Map(
  Object.entries({
    tls: 'ssl https',
    http: 'http1 http2 web-browsing',
    quic: 'gquic',
    dns: 'mdns llmnr domain',
    dhcp: 'bootp',
    nbns: 'netbios-ns',
    netbios: 'nbds browser netbios-dg',
    smb: 'smb1 smb2 nbss ms-ds-smb ms-ds-smbv1 ms-ds-smbv2 ms-ds-smbv3',
    'dce-rpc': 'dcerpc msrpc',
    kerberos: 'krb krb5',
    ldap: 'cldap',
    rdp: 'ms-rdp rdpeudp',
    vnc: 'rfb',
    pop3: 'pop',
    smtp: 'imf',
    postgresql: 'pgsql postgres',
    s7: 's7comm',
    bittorrent: 'bittorrent-dht bt-dht bt-utp',
    '': 'failed ping all unknown incomplete insufficient-data not-applicable',
  }).flatMap(([name, others]) => others.split(' ').map((other) => [other, name])),
);

/** Protocols that travel inside another, the innermost last. A flow is named after its outermost. */
const CARRIED = ['dce-rpc', 'tls', 'websocket', 'kerberos', 'gssapi', 'ntlm'];

/** The name that captures give the same service. Zeek lists every protocol of a connection: "gssapi,smb,ntlm". */
export function serviceName(text: string): string {
  const names = text
    .toLowerCase()
    .split(/ *, */)
    // A dash marks a protocol that Zeek ruled out again.
    .filter((name) => !name.startsWith('-') && !/^(tcp|udp)[/_-]\d/.test(name))
    .map((name) => name.replaceAll('_', '-').replace(/^spicy-|-(tcp|udp|base)$/g, ''))
    .map((name) => ALIASES.get(name) ?? name);
  return names.sort((one, other) => CARRIED.indexOf(one) - CARRIED.indexOf(other))[0] ?? '';
}
