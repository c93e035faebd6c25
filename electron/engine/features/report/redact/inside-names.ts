import type { Scene } from '../../../traffic/behaviours/scene';
import { findText, textAt } from '../../../traffic/text-dictionary';

/** Every name that the traffic gives to an inside host, in lower case. */
export function insideHostNames({ traffic: { hostNames, texts, flows }, inside }: Scene): Set<string> {
  const codes = new Set(hostNames.name.filter((_, at) => inside[hostNames.address[at]]));
  // A name that is asked of an inside server is that server's, unless it is a name server.
  const dns = findText(texts, 'dns');
  for (let flow = 0; flow < flows.count; flow++) {
    const isLookUp = flows.service[flow] === dns || flows.dport[flow] === 53;
    if (flows.name[flow] !== 0 && inside[flows.dst[flow]] && !isLookUp) codes.add(flows.name[flow]);
  }
  return new Set([...codes].map((code) => textAt(texts, code).toLowerCase()));
}
