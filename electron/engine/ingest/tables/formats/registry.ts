import { nameKey } from '../cells/cells';
import { type TableFormat } from '../rows/format';
import { argus } from './argus';
import { awsVpc } from './aws-vpc';
import { azure } from './azure';
import { cef, fortiGateCef } from './cef';
import { cicFlowMeter } from './cic-flow-meter';
import { fortiGate, juniper, paloAlto } from './firewalls';
import { googleVpc } from './google-vpc';
import { nfdump } from './nfdump';
import { nslKdd } from './nsl-kdd';
import { iptables, pfSense, windowsFirewall } from './packet-filters';
import { silk } from './silk';
import { suricata } from './suricata';
import { tshark } from './tshark';
import { unswNb15 } from './unsw-nb15';
import { wireshark } from './wireshark';
import { zeek } from './zeek';

/** The first that matches a header applies. */
export const FORMATS: readonly TableFormat[] = [
  zeek,
  suricata,
  nfdump,
  awsVpc,
  googleVpc,
  azure,
  fortiGateCef,
  cef,
  juniper,
  paloAlto,
  fortiGate,
  iptables,
  pfSense,
  windowsFirewall,
  argus,
  silk,
  cicFlowMeter,
  unswNb15,
  tshark,
  wireshark,
  nslKdd,
];

export function formatNamed(name: string | undefined): TableFormat | undefined {
  return FORMATS.find((format) => format.name === name);
}

/** The format of a table with these columns, and with lines of this syntax or this byte between cells. */
export function formatWith(names: readonly string[], syntax: string | number): TableFormat | undefined {
  const keys = new Set(names.map(nameKey));
  const has = (spellings: string[] = []): boolean => spellings.some((name) => keys.has(nameKey(name)));
  const possible = FORMATS.filter((format) => (format.syntax ?? syntax) === syntax);
  return (
    possible.find(({ telltales, columns }) => has(columns.src) && has(columns.dst) && has(telltales)) ??
    possible.find((format) => format.claims?.(keys))
  );
}
