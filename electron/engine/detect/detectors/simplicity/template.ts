import { distance } from 'fastest-levenshtein';

/** Longer texts are cut, which bounds the cost of a distance and lets it fit a byte. */
const LONGEST_INFO = 160;

/** The only words that a template keeps, so that a saved model quotes nothing that was sent. */
const STOCK_WORDS = new Set(
  `SYN ACK FIN RST PSH URG ECE CWR Seq Ack Win Len MSS WS SACK PERM TSval TSecr TCP segment of a reassembled PDU
   Standard query response A AAAA PTR CNAME GET POST HTTP OK Request Response Client Server Hello Application Data
   Encrypted packet len Protected Payload Echo ping request reply id seq ttl NTP Version client server
   established closed reset no answer rejected open seen midway by originator responder`.split(/\s+/),
);

/** Numbers differ from packet to packet and say nothing of their kind. */
export function maskNumbers(info: string): string {
  return info.slice(0, LONGEST_INFO).replace(/0x[\da-f]+|\d+/gi, '#');
}

function skeletonOf(info: string): string {
  return maskNumbers(info)
    .replace(/\p{L}+/gu, (word) => (STOCK_WORDS.has(word) ? word : '*'))
    .replace(/\S*\*\S*(?: \S*\*\S*)*/g, '*');
}

/** The commonest form of these Info texts; of equally common ones, the first to get there. */
export function templateOf(infos: string[]): string {
  const counts = new Map<string, number>();
  let [commonest, most] = ['', 0];
  for (const skeleton of infos.map(skeletonOf)) {
    const count = (counts.get(skeleton) ?? 0) + 1;
    counts.set(skeleton, count);
    if (count > most) [commonest, most] = [skeleton, count];
  }
  return commonest;
}

export function distanceToTemplate(info: string, template: string): number {
  return distance(maskNumbers(info), template);
}
