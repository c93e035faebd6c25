import type { DurationUnit, MappedField } from '@shared/traffic/table-mapping';
import { nameKey } from '../cells/cells';
import { zoneNamed } from '../cells/times';
import { durationUnitNamed, sizeOfUnit } from '../cells/units';
import { inEnglish } from './foreign-names';

const SOURCE = '(src|source|orig|origin|originator|client|cli|sender|from|initiator|local|fwd|s)';
const DESTINATION = '(dst|dest|destination|resp|responder|server|srv|receiver|to|target|remote|bwd|d|r)';
const PACKETS = '(packets?|pkts?)(sum|total|count|deltacount|totalcount)?';
const BYTES = '(ip)?(bytes?|byts|octets?)(sum|total|count|deltacount|totalcount)?';

const address = (side: string): string =>
  `(id|ip|ipv[46]|l3)?${side}(endpoint)?(ips?|ipv[46]|host|h)?(a|addr|address)?|(ip)?(addr|address|host)(ip)?${side}`;
const port = (side: string): string =>
  `(id|l4|tcp|udp)?${side}(transport|endpoint)?(port|prt|pt|p)(number|num|no)?|port${side}`;
// NetFlow's IN_BYTES and the "bytes out" of firewalls both mean what the source sent.
const sent = (what: string): string =>
  `(total)?(${SOURCE}|in|sent|tx|upload(ed)?|request|(client)?outbound)${what}|${what}(${SOURCE}|out|sent|tx|up|uploaded|toserver|fromclient|srctode?st)`;
const received = (what: string): string =>
  `(total)?(${DESTINATION}|out|rcvd|recv|received|rx|download(ed)?|response|reply|(client)?inbound)${what}|${what}(${DESTINATION}|in|rcvd|recv|received|rx|down|downloaded|returned|toclient|fromserver|de?sttosrc)`;
/** These words mean bytes only beside a plain word for the direction: "rdata" is no response's size. */
const amount = (before: string, after: string): string =>
  `(${before})(data|traffic|volume)(bytes)?|(data|traffic|volume)(${before}|${after})(bytes)?`;
const TIME_SUFFIX = '(date)?(time|timestamp|ts)?(utc|gmt|epoch|ms|(milli|micro|nano)?seconds)?';

/** Per field, patterns of column names, best first. A total comes before its parts: "bytes" is not "byte" and "s". */
export const NAMES: Record<Exclude<MappedField, 'label'>, string[]> = {
  // Check Point's "origin" is the gateway that logged.
  src: [address('(src|source)'), address(SOURCE)],
  dst: [address('(dst|dest|destination)'), address(DESTINATION)],
  sport: [port(SOURCE)],
  dport: [port(DESTINATION), '(service)?port'],
  proto: [
    '(network)?transport',
    '(ip|l4|network|connectioninfo)?(proto|protocol|pr|prot|transport)(identifier|id|num|number|name|type)?',
    'proto(col)?port|portproto(col)?',
  ],
  start: [
    `(flow|session|event)?(start|begin|first(seen|switched)?)${TIME_SUFFIX}|(date|time)(start|first|firstseen|flowstart)|stime|firstpacketsecond`,
    `(event|receive|generated?|log|unix|utc|epoch|dev|realtime)?${TIME_SUFFIX}(generated)?`,
    'syslogtime',
  ],
  date: ['date|day'],
  end: [
    `(flow|session|event)?(end|stop|last(seen|switched)?)${TIME_SUFFIX}|(date|time)(end|last|lastseen)|[el]time`,
  ],
  duration: [
    '(flow|session|event|conn|connection)?(duration|dur|td|elapsed(time)?)(in)?(s|secs?|[mun]s|msec|(milli|micro|nano)?seconds)?',
  ],
  packets: [`(total|tot|num|n|network|traffic)?${PACKETS}`],
  srcPackets: [sent(PACKETS)],
  dstPackets: [received(PACKETS)],
  bytes: [
    `(total|tot|num|n|network|traffic)?${BYTES}`,
    '(packet|pkt|frame|ip)?(length|len|size)',
    '(total)?(traffic|volume)(bytes)?',
  ],
  srcBytes: [sent(BYTES), 'sent|uploaded', amount('sent|upload(ed)?', 'out|up')],
  dstBytes: [received(BYTES), 'rcvd|received|downloaded', amount('received|download(ed)?', 'in|down')],
  state: ['(conn|connection)?state'],
  flags: ['(tcp)?(flags|flg|controlbits)'],
  action: ['(event|fw|firewall|device|(accesscontrol)?rule)?(action|act|verdict|disposition|decision)'],
  service: ['service|app|application|appproto|applicationname'],
  name: ['servername|sni|domain|query|httphost'],
};

/** A column's name, and the unit or zone that it states for its values. */
export interface ColumnName {
  key: string;
  /** Bytes per unit. */
  scale?: number;
  durationUnit?: DurationUnit;
  timeZone?: string;
}

const NOTE = /[([]([^()[\]]*)[)\]]$/;

/** The columns in which log services keep a whole line. */
export const isMessageColumn = (name: string): boolean =>
  /^(raw|rawlog|(syslog|full)?message|msg|log|line|original|textpayload)$/.test(
    nameKey(name.replace(/^.*\./, '')),
  );

export function readName(given: string): ColumnName {
  const name = inEnglish(given);
  const note = NOTE.exec(name)?.[1].trim().replace(/^in /i, '') ?? '';
  const timeZone = zoneNamed(note);
  // Notes such as "(local)" or "(hh:mm:ss)" say nothing that the values do not.
  if (timeZone || /^(local( time)?|epoch|unix|[hms:.]{5,}|[ymd/.-]{8}.*)$/i.test(note))
    return { key: nameKey(name.replace(NOTE, '')), timeZone: timeZone || undefined };

  const words = name.split(/[^\p{L}\p{N}]+|(?<=[a-z]{2})(?=[A-Z])/u).filter(Boolean);
  const without = (at: number, instead = ''): string =>
    nameKey(
      [
        ...words.slice(0, words[at - 1]?.toLowerCase() === 'in' && !note && words.length > 3 ? at - 1 : at),
        instead,
        ...words.slice(at + 1),
      ].join(''),
    );
  const last = words.length - 1;
  const durationUnit = last > 0 ? durationUnitNamed(words[last]) : undefined;
  if (durationUnit && /dur|elapsed|time/i.test(name) && !/[^\s_]\/\w+\W*$/.test(name))
    return { key: without(last).replace(/in$/, ''), durationUnit };
  const unit = words.findLastIndex((word) =>
    /^([kmgt]i?|kilo|mega|giga)(b|bytes?|bits?)$|^bits$/i.test(word),
  );
  if (unit >= 0)
    return {
      key: without(unit, /byte|octet/i.test(without(unit)) ? '' : 'bytes'),
      scale: sizeOfUnit(words[unit]),
    };
  if (sizeOfUnit(note) === 1 && /byte|octet|packet|pkt/i.test(name.replace(NOTE, '')))
    return { key: nameKey(name.replace(NOTE, '')) };
  const key = nameKey(note === 'B' ? name.replace(NOTE, 'bytes') : name);
  const stuck = /(?:dur|duration|td|time|elapsed)(?:in)?([mun]s|msec|(?:milli|micro|nano)seconds)$/.exec(
    key,
  )?.[1];
  return { key, durationUnit: stuck ? durationUnitNamed(stuck) : undefined };
}
