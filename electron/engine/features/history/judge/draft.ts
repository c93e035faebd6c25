import { plural } from '@shared/base/units';
import type { Alarm, Member } from '@shared/case/network';
import { allOf, quote } from '@shared/filter/write';
import type { Severity } from '@shared/findings/finding';
import { CONVINCING_BITS, FAINT_BITS, NOTABLE_BITS, SERIOUS_BITS } from '@shared/findings/ranking';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { clue, totalBits, type Clue } from '../../../detect/kit/define';
import { PORT_TRAITS } from '../../../detect/kit/setting';
import { USUAL } from '../../../detect/kit/usual';
import { serviceWords } from '../../../detect/kit/words';
import { domainOf, isAddressText } from '../../../network/domains';
import { kindOfPort, portOf, protoOf } from '../../../network/ports';
import { isWellKnown } from '../../../network/well-known';
import { ANY_SERVICE, type SummaryRow } from '../summary/rows';

export const memberOf = ({ client, party, service }: Member): Member => ({ client, party, service });

export const isVendor = (party: string): boolean => !isAddressText(party) && isWellKnown(domainOf(party));

/** "example.org (203.0.113.5)", or the address alone. */
export const partyWords = ({ party, server }: SummaryRow, isDirect = true): string =>
  party === server || !isDirect ? party : `${party} (${server})`;

export function serviceFilter(service: number): string {
  if (service === ANY_SERVICE) return '';
  const [proto, port] = [protoOf(service), portOf(service)];
  return allOf(proto !== ABSENT && `proto = ${protocolName(proto)}`, port !== ABSENT && `dport = ${port}`);
}

export function filterOf({ client, party, service }: Member): string {
  const target = isAddressText(party) ? `dst = ${party}` : `party = ${quote(party)}`;
  return allOf(client && `src = ${client}`, party && target, serviceFilter(service));
}

export const searchClue = (hosts: number): Clue =>
  clue(-Math.log2(Math.max(1, hosts)) / 2, () => `Among ${plural(hosts, 'host')}, some stand out by chance.`);

/** What its party and its port say of an outbound behaviour, where `clients` of the `hosts` call that party. */
export function partyClues({ party, service }: Member, clients: number, hosts: number): Clue[] {
  const trait = PORT_TRAITS[kindOfPort(service)];
  return [
    clients <= 1
      ? clue(hosts > 1 ? USUAL.traits.lonely : 0, () => `No other host here calls ${party}.`)
      : clue(-Math.log2(clients), () => `${plural(clients, 'host')} here call ${party}.`),
    clue(
      isVendor(party) ? 0 : USUAL.traits.obscure,
      () => `${party} is not known as a large vendor or web service.`,
    ),
    clue(
      trait ? USUAL.traits[trait] : 0,
      () => `Little that leaves a network goes to ${serviceWords(service)}.`,
    ),
    searchClue(hosts),
  ];
}

/** A finding that summaries alone give. `began` is the place of the first compared day that has a part in it. */
export interface Found extends Alarm {
  began?: number;
  trend?: number[];
}

/** By the same steps as a case's findings. `stake` is what it deserves if the evidence convinces. */
function severityAt(stake: Severity, bits: number): Severity {
  if (stake === 'high' && bits >= SERIOUS_BITS) return bits >= CONVINCING_BITS ? 'high' : 'medium';
  return bits >= NOTABLE_BITS ? stake : 'low';
}

/** The finding, if its clues are enough to list it. */
export function weighed(
  clues: Clue[],
  describe: () => Omit<Found, 'bits' | 'reasons' | 'detectors'>,
): Found[] {
  const bits = totalBits(clues);
  if (bits < FAINT_BITS) return [];
  const rounded = (value: number): number => Math.round(10 * value) / 10;
  const found = describe();
  const reasons = clues
    .filter((reason) => reason.bits !== 0)
    .sort((a, b) => b.bits - a.bits)
    .map((reason) => ({ text: reason.text(), bits: rounded(reason.bits) }));
  return [
    {
      ...found,
      severity: severityAt(found.severity, bits),
      bits: rounded(bits),
      reasons,
      detectors: [found.kind],
    },
  ];
}
