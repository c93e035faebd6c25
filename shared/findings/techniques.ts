import type { Finding } from './finding';

/** Of MITRE ATT&CK for Enterprise: https://attack.mitre.org/techniques/ */
export interface Technique {
  id: string;
  name: string;
}

const NAMES = {
  T1003: 'OS Credential Dumping',
  'T1003.006': 'DCSync',
  T1016: 'System Network Configuration Discovery',
  T1018: 'Remote System Discovery',
  'T1021.003': 'Distributed Component Object Model',
  'T1021.006': 'Windows Remote Management',
  T1041: 'Exfiltration Over C2 Channel',
  T1046: 'Network Service Discovery',
  T1047: 'Windows Management Instrumentation',
  T1048: 'Exfiltration Over Alternative Protocol',
  'T1048.003': 'Exfiltration Over Unencrypted Non-C2 Protocol',
  'T1053.005': 'Scheduled Task',
  T1059: 'Command and Scripting Interpreter',
  'T1071.001': 'Application Layer Protocol: Web Protocols',
  'T1071.004': 'Application Layer Protocol: DNS',
  'T1087.002': 'Account Discovery: Domain Account',
  T1095: 'Non-Application Layer Protocol',
  T1105: 'Ingress Tool Transfer',
  T1110: 'Brute Force',
  'T1110.003': 'Password Spraying',
  T1187: 'Forced Authentication',
  T1190: 'Exploit Public-Facing Application',
  T1207: 'Rogue Domain Controller',
  T1210: 'Exploitation of Remote Services',
  T1486: 'Data Encrypted for Impact',
  T1498: 'Network Denial of Service',
  'T1498.002': 'Reflection Amplification',
  'T1505.003': 'Web Shell',
  'T1557.001': 'LLMNR/NBT-NS Poisoning and SMB Relay',
  'T1557.002': 'ARP Cache Poisoning',
  'T1557.003': 'DHCP Spoofing',
  'T1558.003': 'Kerberoasting',
  'T1558.004': 'AS-REP Roasting',
  'T1568.002': 'Domain Generation Algorithms',
  'T1569.002': 'Service Execution',
  T1570: 'Lateral Tool Transfer',
  T1572: 'Protocol Tunneling',
  T1595: 'Active Scanning',
  'T1595.002': 'Vulnerability Scanning',
  'T1595.003': 'Wordlist Scanning',
};

/** By kind of finding, or by kind and stage. A kind that could be any of several techniques has none. */
const BY_KIND: Partial<Record<string, keyof typeof NAMES>> = {
  'account-enumeration': 'T1087.002',
  'address-conflict': 'T1557.002',
  'address-look-up': 'T1016',
  'address-sweep': 'T1018',
  'as-rep-roasting': 'T1558.004',
  'background-guessing': 'T1110',
  'background-injection': 'T1595.002',
  'background-scan': 'T1595',
  coercion: 'T1187',
  'content inbound-exploit': 'T1190',
  'distributed-scan': 'T1595',
  'dns-beacon': 'T1071.004',
  'dns-tunnel': 'T1071.004',
  download: 'T1105',
  'dumped-secrets': 'T1003',
  'failed-lookups': 'T1568.002',
  flood: 'T1498',
  guessing: 'T1110',
  'icmp-tunnel': 'T1095',
  injection: 'T1190',
  kerberoasting: 'T1558.003',
  'leak-by-ftp': 'T1048.003',
  'leak-by-http upload': 'T1041',
  'leak-by-mail': 'T1048',
  'name-poisoning': 'T1557.001',
  'netlogon-storm': 'T1210',
  'path-scan': 'T1595.003',
  'program-on-share': 'T1570',
  reflection: 'T1498.002',
  'remote-dcom': 'T1021.003',
  'remote-service': 'T1569.002',
  'remote-shell': 'T1021.006',
  'remote-task': 'T1053.005',
  'remote-wmi': 'T1047',
  replication: 'T1003.006',
  'rogue-controller': 'T1207',
  'rogue-dhcp': 'T1557.003',
  'scan inbound-scan': 'T1595',
  'scan outbound-scan': 'T1046',
  scripted: 'T1071.001',
  'share-damage': 'T1486',
  shell: 'T1059',
  spraying: 'T1110.003',
  'web-shell': 'T1505.003',
  'web-tunnel': 'T1572',
};

/** What a finding would be, if it is an attack. */
export function techniquesOf({ kind, stage }: Pick<Finding, 'kind' | 'stage'>): Technique[] {
  const id = BY_KIND[`${kind} ${stage}`] ?? BY_KIND[kind];
  return id ? [{ id, name: NAMES[id] }] : [];
}

export const describeTechniques = (techniques: Technique[]): string =>
  techniques.map(({ id, name }) => `${id} ${name}`).join('; ');
