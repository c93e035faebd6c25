import type { EventKind } from '@shared/methods/simplicity';
import {
  ACK,
  FIN,
  protocolName,
  PSH,
  RST,
  STATE_NAMES,
  SYN,
  TCP,
  URG,
  type StateName,
} from '@shared/network/protocols';
import { openPackets, type PacketStore } from '../../../ingest/capture/packet-store';
import { findText, textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';

/** Gives the rows of any input the Protocol and Info columns of a packet list. */
export interface EventReader {
  /** Asked once of every event, in order, before anything else is. Above zero, a text code; see `protocolText`. */
  protocol(event: number, flow: number): number;
  info(event: number, flow: number): string;
  /** Events of one protocol with the same key have the same Info. -1 promises nothing. */
  infoKey(event: number, flow: number): number;
  close(): void;
}

/** Stands for an IP protocol, ABSENT included, among text codes. */
const transportCode = (proto: number): number => -1 - proto;
export const LOWEST_PROTOCOL_CODE = transportCode(255);

export function protocolText({ texts }: Traffic, code: number): string {
  return code > 0 ? textAt(texts, code).toLowerCase() : protocolName(-1 - code) || 'ip';
}

export function eventKind({ packets }: Traffic): EventKind {
  if (packets.count === 0) return 'flow';
  return packets.info.length > 0 ? 'listed packet' : 'packet';
}

const STATE_WORDS: Record<StateName | '', string> = {
  '': '',
  S0: 'no answer',
  S1: 'established, open',
  SF: 'established, closed',
  REJ: 'rejected',
  S2: 'established, closed by originator',
  S3: 'established, closed by responder',
  RSTO: 'established, reset by originator',
  RSTR: 'established, reset by responder',
  RSTOS0: 'no answer, reset by originator',
  RSTRH: 'seen midway, reset by responder',
  SH: 'no answer, closed by originator',
  SHR: 'seen midway, closed by responder',
  OTH: 'seen midway',
};

function flowReader({ flows, texts }: Traffic): EventReader {
  const { service, proto, state, name, url } = flows;
  const subject = (flow: number): number => url[flow] || name[flow];
  return {
    protocol: (flow) => service[flow] || transportCode(proto[flow]),
    info: (flow) => `${STATE_WORDS[STATE_NAMES[state[flow]]]} ${textAt(texts, subject(flow))}`.trim(),
    infoKey: (flow) => subject(flow) * STATE_NAMES.length + state[flow],
    close: () => {},
  };
}

function listReader({ packets, flows, texts }: Traffic): EventReader {
  return {
    protocol: (event, flow) => packets.protocol[event] || transportCode(flows.proto[flow]),
    info: (event) => textAt(texts, packets.info[event]),
    infoKey: () => -1,
    close: () => {},
  };
}

/** Ethernet, IPv6 and the longest TCP header together are shorter than this. */
const SURELY_DATA_BYTES = 128;
/** Their commands and replies are lines of text, which Wireshark also shows as Info. */
const LINE_SERVICES = ['ftp', 'smtp', 'pop3', 'imap', 'irc'];
const LONGEST_LINE_PACKET = 200;
const FLAG_NAMES = Object.entries({ FIN, SYN, RST, PSH, ACK, URG });

/** What is said, by the originator and by the responder: first with the flow's name, and later without. */
const PHRASES: Partial<Record<string, string[]>> = {
  dns: ['Standard query', 'Standard query response', 'Standard query', 'Standard query response'],
  tls: ['Client Hello', 'Server Hello', 'Application Data', 'Application Data'],
  quic: ['Client Hello', 'Server Hello', 'Protected Payload', 'Protected Payload'],
};
const PLAIN_PHRASES = ['Request', 'Response', 'Data', 'Data'];
const FIRST_HEADER_KEY = PLAIN_PHRASES.length;
const FIRST_SUBJECT_KEY = FIRST_HEADER_KEY + 256;

/** As in Wireshark, a TCP segment without data belongs to TCP and not to the service. */
function hasService({ packets, flows }: Traffic, event: number, flow: number): boolean {
  return (
    flows.service[flow] !== 0 &&
    (flows.proto[flow] !== TCP ||
      (packets.tcpFlags[event] & PSH) !== 0 ||
      packets.length[event] > SURELY_DATA_BYTES)
  );
}

/** Info comes from what reading already decoded, so that only lines of text are fetched from the file. */
function captureReader(traffic: Traffic, openings: Uint32Array): EventReader {
  const { packets, flows, texts } = traffic;
  const { fromResponder, tcpFlags, length } = packets;
  const { service, proto, url, name } = flows;
  const speaksLines = new Uint8Array(texts.count);
  if (traffic.provides.payload) for (const text of LINE_SERVICES) speaksLines[findText(texts, text)] = 1;
  let store: PacketStore | undefined;

  const isLine = (event: number, flow: number): boolean =>
    speaksLines[service[flow]] === 1 && length[event] <= LONGEST_LINE_PACKET;
  const phraseOf = (event: number, flow: number): number =>
    fromResponder[event] + (openings[2 * flow + fromResponder[event]] === event + 1 ? 0 : 2);
  const subjectOf = (phrase: number, flow: number): number => (phrase === 0 ? url[flow] || name[flow] : 0);

  function headerInfo(event: number, flow: number): string {
    if (proto[flow] !== TCP) return fromResponder[event] ? 'Response' : 'Request';
    const set = FLAG_NAMES.filter(([, bit]) => tcpFlags[event] & bit);
    return `[${set.map(([flag]) => flag).join(', ')}]`;
  }

  function lineInfo(event: number): string {
    store ??= openPackets(traffic);
    const [line] = /^[ -~]*(?=\r?\n)/.exec(Buffer.from(store.payload(event)).toString('latin1')) ?? [];
    return line === undefined ? 'Data' : `${PLAIN_PHRASES[fromResponder[event]]}: ${line}`;
  }

  return {
    protocol(event, flow) {
      if (!hasService(traffic, event, flow)) return transportCode(proto[flow]);
      openings[2 * flow + fromResponder[event]] ||= event + 1;
      return service[flow];
    },
    info(event, flow) {
      if (!hasService(traffic, event, flow)) return headerInfo(event, flow);
      if (isLine(event, flow)) return lineInfo(event);
      const phrase = phraseOf(event, flow);
      const phrases = PHRASES[textAt(texts, service[flow])] ?? PLAIN_PHRASES;
      return `${phrases[phrase]} ${textAt(texts, subjectOf(phrase, flow))}`.trim();
    },
    infoKey(event, flow) {
      if (!hasService(traffic, event, flow))
        return FIRST_HEADER_KEY + (proto[flow] === TCP ? tcpFlags[event] : fromResponder[event]);
      if (isLine(event, flow)) return -1;
      const phrase = phraseOf(event, flow);
      const subject = subjectOf(phrase, flow);
      return subject === 0 ? phrase : FIRST_SUBJECT_KEY + subject;
    },
    close: () => store?.close(),
  };
}

export function openEvents(traffic: Traffic, openings: Uint32Array): EventReader {
  const kind = eventKind(traffic);
  if (kind === 'packet') return captureReader(traffic, openings);
  return kind === 'flow' ? flowReader(traffic) : listReader(traffic);
}
