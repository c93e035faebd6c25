import { sharedColumn } from '@shared/base/memory';
import { TCP, URG } from '@shared/network/protocols';
import type { PacketStore } from '../../../ingest/capture/packet-store';
import type { NumericColumn } from '../../../mining/dataset';
import { textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';

/** Of each side of a session. Break-ins show early, and bulk transfers are not worth reading. */
const BYTES_READ = 32_768;
const ENCRYPTED = ['tls', 'ssl', 'ssh', 'rdp'];

interface Indicator {
  about: string;
  side: 'client' | 'server';
  pattern: RegExp;
  /** A yes or no rather than a count. */
  once?: boolean;
  /** Counts towards `hot`. */
  hot?: boolean;
  /** Also looked for in HTTP, where the others would only match the prose of pages. */
  web?: boolean;
}

/** One of these words where a shell or an FTP server would take it for a command. */
const command = (words: string): RegExp => new RegExp(`(?:^|[;|&\\0]) {0,8}(?:${words})(?=\\s|;|$)`, 'gm');

/** The KDD Cup 1999 data names these but never published their patterns, so the patterns are Oddflow's. */
const INDICATORS: Record<string, Indicator> = {
  num_compromised: {
    about: 'Errors that exploits and probing leave behind',
    side: 'server',
    pattern:
      /jumping to address|(?:file|path|command) not found|no such file|segmentation fault|core dumped/gi,
    hot: true,
  },
  root_shell: {
    about: 'A root shell was obtained',
    side: 'server',
    pattern: /uid=0\(root\)|^[^\s#]{0,60}# $/gm,
    once: true,
    hot: true,
  },
  num_root: {
    about: 'Root prompts',
    side: 'server',
    pattern: /^(?:\[?root@[^\r\n#]{1,60}|[\w.:~/-]{0,60})# /gm,
    hot: true,
  },
  su_attempted: {
    about: 'su or sudo was tried',
    side: 'client',
    pattern: command('su|sudo'),
    once: true,
    hot: true,
  },
  num_file_creations: {
    about: 'Commands that create files',
    side: 'client',
    pattern: command('touch|mkdir|cp|mv|ln|vi|cc|gcc|STOR|STOU|APPE|MKD'),
    hot: true,
  },
  num_shells: {
    about: 'Shells started',
    side: 'client',
    pattern: /\/bin\/(?:ba|c|k|z|tc)?sh\b|cmd\.exe|^(?:ba|c|k|z|tc)?sh\s/gm,
    hot: true,
    web: true,
  },
  num_access_files: {
    about: 'Mentions of files that control access',
    side: 'client',
    pattern: /etc\/(?:passwd|shadow|sudoers|hosts\.equiv)|\.rhosts|\.htpasswd|authorized_keys/g,
    hot: true,
    web: true,
  },
  num_outbound_cmds: {
    about: 'Commands that reach out to another host',
    side: 'client',
    pattern: command('ftp|tftp|telnet|rlogin|rsh|rcp|ssh|scp|wget|curl|nc'),
    hot: true,
  },
  is_host_login: {
    about: 'A privileged account was named',
    side: 'client',
    pattern: /(?:^(?:USER )?|\0)(?:root|admin|administrator)[\r\n\0]/gim,
    once: true,
  },
  is_guest_login: {
    about: 'A guest account was named',
    side: 'client',
    pattern: /(?:^(?:USER )?|\0)(?:guest|anonymous|visitor)[\r\n\0]/gim,
    once: true,
  },
};

export const CONTENT_FEATURES: Record<string, { about: string }> = {
  ...INDICATORS,
  hot: { about: 'All signs of a break-in in the session, added up' },
  urgent: { about: 'Packets with the urgent flag' },
};

/** Option negotiation (RFC 854, 855) would otherwise stick to the front of the first word typed. */
// eslint-disable-next-line no-control-regex
const TELNET_OPTIONS = /\xff(?:\xfa[^\xff]{0,256}\xff\xf0|[\xfb-\xfe][\x00-\xff])/g;

/** What the cleartext TCP sessions of a capture say. */
export function contentFeatures(
  { flows, texts, packets }: Traffic,
  store: Pick<PacketStore, 'stream'>,
): NumericColumn[] {
  const values = Object.fromEntries(
    Object.keys(CONTENT_FEATURES).map((name) => [name, sharedColumn(Float32Array, flows.count)]),
  );
  for (let packet = 0; packet < packets.count; packet++) {
    if (packets.tcpFlags[packet] & URG && packets.flow[packet] >= 0) values.urgent[packets.flow[packet]]++;
  }
  const all = Object.entries(INDICATORS);
  const forWeb = all.filter(([, { web }]) => web);
  const said = (flow: number, byServer: boolean): string =>
    Buffer.from(store.stream(flow, byServer, BYTES_READ))
      .toString('latin1')
      .replace(TELNET_OPTIONS, '');

  for (let flow = 0; flow < flows.count; flow++) {
    if (flows.proto[flow] !== TCP || flows.srcPackets[flow] + flows.dstPackets[flow] < 3) continue;
    const service = textAt(texts, flows.service[flow]);
    if (ENCRYPTED.includes(service)) continue;
    const session = { client: said(flow, false), server: service === 'http' ? '' : said(flow, true) };
    for (const [name, { side, pattern, once, hot }] of service === 'http' ? forWeb : all) {
      const found = session[side].match(pattern)?.length;
      if (!found) continue;
      values[name][flow] = once ? 1 : found;
      if (hot) values.hot[flow] += values[name][flow];
    }
  }
  return Object.entries(values).map(([name, column]) => ({ name, unit: 'count', values: column }));
}
