import { dnsOverTcp, dnsOverUdp } from './dns/dns';
import { http } from './http/http';
import { dnp3OverTcp, dnp3OverUdp } from './industrial/dnp3';
import { modbus } from './industrial/modbus';
import { s7 } from './industrial/s7';
import type { DatagramProtocol, FrameProtocol, StreamProtocol } from './kit/decoder';
import { arp } from './link/arp';
import { dhcp } from './link/dhcp';
import { neighbourDiscovery } from './link/neighbour-discovery';
import { imap } from './mail/imap';
import { pop3 } from './mail/pop3';
import { smtp } from './mail/smtp';
import { ftp } from './remote/ftp';
import { rdp } from './remote/rdp';
import { socks } from './remote/socks';
import { ssh } from './remote/ssh';
import { telnet } from './remote/telnet';
import { quic } from './tls/quic';
import { tls } from './tls/tls';
import { kerberosOverTcp, kerberosOverUdp } from './windows/kerberos';
import { ldap } from './windows/ldap';
import { rpc, rpcOverUdp } from './windows/rpc';
import { smb } from './windows/smb';

// The first that recognises a flow gets it, so those that are surest of themselves come first.
export const STREAM_PROTOCOLS: StreamProtocol[] = [
  tls,
  http,
  smb,
  kerberosOverTcp,
  rpc,
  ldap,
  ssh,
  smtp,
  pop3,
  imap,
  ftp,
  telnet,
  rdp,
  socks,
  dnp3OverTcp,
  s7,
  modbus,
  dnsOverTcp,
];

export const DATAGRAM_PROTOCOLS: DatagramProtocol[] = [
  dnsOverUdp,
  dhcp,
  quic,
  kerberosOverUdp,
  rpcOverUdp,
  dnp3OverUdp,
];

export const FRAME_PROTOCOLS: FrameProtocol[] = [arp, neighbourDiscovery];
