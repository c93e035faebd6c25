import type { PolicyKind } from '@shared/api/inventory';
import { portRange } from '@shared/network/port-table';
import { ABSENT } from '@shared/network/protocols';
import { FILE_SHARING, serviceOf, tcp, udp } from '../../network/ports';

/** Something that a site may have a rule about, and the ways to recognise it. */
interface PolicyItem {
  kind: PolicyKind;
  what: string;
  /** Values of the flows' `service`. */
  protocols?: string[];
  domains?: string[];
  services?: number[];
}

const ipProtocol = (proto: number): number => serviceOf(proto, ABSENT);

export const POLICY_ITEMS: readonly PolicyItem[] = [
  { kind: 'vpn', what: 'IPsec', protocols: ['ike', 'ipsec'], services: [...udp(500, 4500), ipProtocol(50)] },
  { kind: 'vpn', what: 'OpenVPN', protocols: ['openvpn'], services: [...udp(1194), ...tcp(1194)] },
  { kind: 'vpn', what: 'WireGuard', protocols: ['wireguard'], services: udp(51820) },
  { kind: 'vpn', what: 'Tailscale', domains: ['tailscale.com'], services: udp(41641) },
  { kind: 'vpn', what: 'ZeroTier', domains: ['zerotier.com'], services: udp(9993) },
  { kind: 'vpn', what: 'PPTP', services: tcp(1723) },
  { kind: 'vpn', what: 'L2TP', services: udp(1701) },
  { kind: 'tunnel', what: 'GRE', services: [ipProtocol(47)] },
  { kind: 'tunnel', what: 'IP in IP', services: [ipProtocol(4), ipProtocol(41)] },
  { kind: 'tunnel', what: 'Teredo', protocols: ['teredo'], services: udp(3544) },
  { kind: 'tunnel', what: 'SOCKS', protocols: ['socks'], services: tcp(1080) },
  { kind: 'tunnel', what: 'Tor', services: tcp(9001, 9030) },
  { kind: 'tunnel', what: 'ngrok', domains: ['ngrok.com', 'ngrok.io', 'ngrok-agent.com'] },
  {
    kind: 'tunnel',
    what: 'Cloudflare Tunnel',
    domains: ['argotunnel.com'],
    services: [...tcp(7844), ...udp(7844)],
  },
  { kind: 'remote', what: 'SSH', protocols: ['ssh'], services: tcp(22) },
  { kind: 'remote', what: 'Remote Desktop', protocols: ['rdp'], services: tcp(3389) },
  { kind: 'remote', what: 'VNC', protocols: ['vnc', 'rfb'], services: tcp(...portRange(5900, 5903)) },
  { kind: 'remote', what: 'WinRM', services: tcp(5985, 5986) },
  { kind: 'remote', what: 'TeamViewer', domains: ['teamviewer.com'], services: [...tcp(5938), ...udp(5938)] },
  { kind: 'remote', what: 'AnyDesk', domains: ['anydesk.com'], services: tcp(6568) },
  { kind: 'remote', what: 'ScreenConnect', domains: ['screenconnect.com'] },
  { kind: 'sharing', what: 'File sharing', protocols: ['bittorrent'], services: [...FILE_SHARING] },
  { kind: 'login', what: 'Telnet', protocols: ['telnet'], services: tcp(23) },
  { kind: 'login', what: 'rlogin, rsh or rexec', services: tcp(512, 513, 514) },
  { kind: 'login', what: 'FTP', protocols: ['ftp'], services: tcp(21) },
];
