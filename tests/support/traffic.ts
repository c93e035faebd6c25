import { AddressBookBuilder } from '@engine/traffic/address-book';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { noEvents } from '@engine/traffic/events/event-tables';
import { createFlowTable } from '@engine/traffic/flow-table';
import { TextDictionaryBuilder } from '@engine/traffic/text-dictionary';
import type { Traffic } from '@engine/traffic/traffic';
import { parseAddress } from '@shared/network/addresses';
import { ABSENT, ICMP, STATE, TCP } from '@shared/network/protocols';

export const EPOCH = 1_700_000_000;

/** Any flow column; addresses, texts and the state are given as text, and `start` in seconds from EPOCH. */
export type FlowSpec = { src: string; dst: string; start: number } & Record<string, string | number>;

/** Traffic as a flow log would give it. Unsaid columns are those of a small, successful HTTPS flow. */
export function trafficOf(specs: FlowSpec[]): Traffic {
  const addresses = new AddressBookBuilder();
  const texts = new TextDictionaryBuilder();
  const flows = createFlowTable(specs.length);
  const encode = (column, value) => {
    if (typeof value === 'number') return column === 'start' ? EPOCH + value : value;
    if (column === 'src' || column === 'dst') return addresses.add(...parseAddress(value)!);
    return column === 'state' ? (STATE[value] ?? 0) : texts.add(value);
  };
  let [packetCount, end] = [0, 0];
  for (const spec of specs.toSorted((a, b) => a.start - b.start)) {
    const row = flows.count++;
    const ports =
      spec.proto === ICMP ? { sport: ABSENT, dport: ABSENT } : { sport: 32768 + (row % 28000), dport: 443 };
    const volumes = { srcPackets: 8, dstPackets: 9, srcBytes: 900, dstBytes: 5000 };
    const usual = {
      record: row + 1,
      duration: 0.5,
      proto: TCP,
      state: 'SF',
      icmpType: ABSENT,
      icmpCode: ABSENT,
    };
    for (const [column, value] of Object.entries({ ...usual, ...ports, ...volumes, ...spec })) {
      flows[column][row] = encode(column, value);
    }
    packetCount += flows.srcPackets[row] + flows.dstPackets[row];
    end = Math.max(end, flows.start[row] + flows.duration[row]);
  }
  const [bytes, words, reals] = [new Uint8Array(), new Uint32Array(), new Float64Array()];
  return {
    files: [
      {
        name: 'test',
        path: '',
        plainPath: '',
        bytes: 0,
        format: 'test',
        records: flows.count,
        firstPacket: 0,
        packetCount: 0,
      },
    ],
    flows,
    events: noEvents(),
    addresses: addresses.finish(),
    texts: texts.finish(),
    packets: {
      count: 0,
      flow: new Int32Array(),
      time: reals,
      length: words,
      fromResponder: bytes,
      tcpFlags: bytes,
      offset: words,
      protocol: words,
      info: words,
    },
    packetCount,
    span: flows.count ? { start: flows.start[0], end } : null,
    table: null,
    hostNames: { address: words, name: words },
    alerts: [],
    provides: {
      addresses: true,
      ports: true,
      sizes: true,
      times: true,
      states: true,
      packets: false,
      payload: false,
      labels: specs.some((spec) => spec.label),
    },
    health: {
      skipped: {},
      malformed: {},
      warnings: [],
      cutPackets: 0,
      duplicatePackets: 0,
      clockPrecision: 1e-6,
    },
  };
}

export const sceneOf = (specs: FlowSpec[], home = ['10.0.0.0/8']) => buildScene(trafficOf(specs), home);
