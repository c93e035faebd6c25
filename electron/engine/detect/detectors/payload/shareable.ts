import ipaddr from 'ipaddr.js';
import type { SummaryPreview } from '@shared/case/baselines';
import { CONVINCING_BITS } from '@shared/findings/ranking';
import { networkContains, networks, parseAddress } from '@shared/network/addresses';
import { tallyValues } from '../../../base/columns/rows';
import { openPackets } from '../../../ingest/capture/packet-store';
import { maskWithin, percentDecoded, readsAsCode } from '../../../network/masking';
import type { Scene } from '../../../traffic/behaviours/scene';
import { textAt } from '../../../traffic/text-dictionary';
import { address } from '../../kit/words';
import { abnormalFragments, normalContent } from './abnormal';
import { MessageReader } from './messages';
import { isOnCode } from './quote';
import { sampleMessages } from './sample';
import type { BloomFilter } from './sensors/bloom-filter';
import type { Remark } from './sensors/sensor';
import type { Watched } from './watch';

const LOCAL_RANGES = [
  'private',
  'uniqueLocal',
  'linkLocal',
  'loopback',
  'carrierGradeNat',
  'multicast',
  'broadcast',
  'unspecified',
];
const ADDRESS_IN_TEXT = /\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}(?::[\da-f]{0,4}){2,7}/g;
/** Shorter host names, such as "www", are everyone's. */
const SHORTEST_NAME = 4;

/** A private address is some site's own, even where it lies in no home network. */
export function isForeign(scene: Scene, code: number): boolean {
  return (
    code !== 0 && !scene.inside[code] && !LOCAL_RANGES.includes(ipaddr.parse(address(scene, code)).range())
  );
}

/** Tells whether a text names an inside host, by address or by a name that the traffic gives it. */
function insiderTest(scene: Scene, services: Watched[]): (text: string) => boolean {
  const { hostNames, flows, texts } = scene.traffic;
  const home = networks(...scene.homeNetworks);
  const codes = new Set(
    services.flatMap(({ service }) => tallyValues(service.flows, flows.name, 20).commonest),
  );
  hostNames.name.forEach((name, at) => scene.inside[hostNames.address[at]] && codes.add(name));
  const names = [...codes]
    .map((code) => textAt(texts, code).toLowerCase())
    .filter(({ length }) => length >= SHORTEST_NAME);
  return (raw) => {
    const text = percentDecoded(percentDecoded(raw)).toLowerCase();
    const addresses = (text.match(ADDRESS_IN_TEXT) ?? []).map(parseAddress);
    return (
      names.some((name) => text.includes(name)) ||
      addresses.some((words) => words && home.some((network) => networkContains(network, words)))
    );
  };
}

/**
 * Of a request, only a field that holds code is offered, or else its path. Whatever a report would mask in a
 * fragment rules it out, since a filter of n-grams can be chained back into text.
 */
function offerable(message: Buffer, remarks: Remark[], normal: BloomFilter, http: boolean): string[] {
  const pathEnd = message.toString('latin1').search(/[?;#\r\n]| HTTP\//);
  const shown = remarks.filter((remark) => !http || remark.end <= pathEnd || isOnCode(message, remark));
  return abnormalFragments(message, shown, normal)
    .map((part) => part.toString('latin1'))
    .filter((text) => {
      const decoded = percentDecoded(percentDecoded(text));
      return maskWithin(decoded) === decoded;
    });
}

/** The abnormal parts of uncleared alerts from outside, strongest first. Only code is suggested. */
export function shareableFragments(scene: Scene, services: Watched[]): SummaryPreview['fragments'] {
  const { traffic } = scene;
  const namesInsider = insiderTest(scene, services);
  const found = new Map<string, { messages: number; bits: number }>();
  const packets = openPackets(traffic);
  try {
    for (const { service, report, notes } of services) {
      const alerts = notes.filter(
        ({ state, flow }) => state === 'alert' && isForeign(scene, traffic.flows.src[flow]),
      );
      if (alerts.length === 0) continue;
      const reader = new MessageReader(traffic, packets, report.http, service.flows.length);
      const candidates = new Set(
        notes
          .filter(({ state, thrownOut }) => state !== 'normal' || thrownOut)
          .map(({ flow }) => traffic.flows.src[flow]),
      );
      const { sample } = sampleMessages(reader, service, report.http);
      const normal = normalContent(
        sample.filter(({ flow }) => !candidates.has(traffic.flows.src[flow])).map(({ bytes }) => bytes),
      );
      for (const alert of alerts) {
        const bytes = reader.fetch(alert);
        // What other sites reported is theirs to share: passing it on would count it twice.
        const remarks = alert.remarks.filter(
          ({ site, start, end }) => !site && !namesInsider(bytes.toString('latin1', start, end)),
        );
        for (const text of offerable(bytes, remarks, normal, report.http)) {
          if (namesInsider(text)) continue;
          const { messages, bits } = found.get(text) ?? { messages: 0, bits: 0 };
          found.set(text, { messages: messages + 1, bits: Math.max(bits, alert.bits) });
        }
      }
    }
  } finally {
    packets.close();
  }
  return [...found]
    .sort(([, a], [, b]) => b.bits - a.bits)
    .map(([text, { messages, bits }]) => ({
      text,
      messages,
      suggested: bits >= CONVINCING_BITS && readsAsCode(percentDecoded(text)),
    }));
}
