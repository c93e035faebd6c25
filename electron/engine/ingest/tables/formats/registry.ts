import { argus } from './argus';
import { awsVpc } from './aws-vpc';
import { cicFlowMeter } from './cic-flow-meter';
import type { TableFormat } from './format';
import { nfdump } from './nfdump';
import { nslKdd } from './nsl-kdd';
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
