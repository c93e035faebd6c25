import { FIELDS, type Dimension } from '@shared/methods/simplicity';
import { membersOf } from '../../../base/columns/groups';
import { addressText } from '../../../traffic/address-book';
import { KEY_SIZE, PORT, PROTOCOL } from './channels';
import type { SimplicityDetail } from './detail';

export function valueLabel({ events, learned }: SimplicityDetail, field: number, value: number): string {
  if (field === PROTOCOL) return events.protocols[value].name;
  if (value === 0) return 'none';
  return field === PORT ? String(value - 1) : addressText(learned.addresses, value);
}

const PREFIXES = ['from ', 'to ', 'port ', ''];
const READING_ORDER = FIELDS.map((_, field) => (field + PROTOCOL) % KEY_SIZE);

/** "dns", "tcp from 10.0.0.7", "prototype 3 (dns, port 53)" */
export function contextLabel(detail: SimplicityDetail, context: number): string {
  const { parameters, prototypes, events } = detail;
  const words = (field: number, value: number): string => PREFIXES[field] + valueLabel(detail, field, value);
  if (parameters.context === 'k-prototypes') {
    const commonest = (field: number): string =>
      words(field, prototypes.values[prototypes.offsets[KEY_SIZE * context + field]]);
    return `prototype ${context + 1} (${commonest(PROTOCOL)}, ${commonest(PORT)})`;
  }
  const [channel] = membersOf(prototypes.contexts.judged, context);
  const parts = READING_ORDER.filter((field) => !varies(detail, FIELDS[field])).map((field) =>
    words(field, events.channels.keys[KEY_SIZE * channel + field]),
  );
  return parts.join(' ') || 'all traffic';
}

/** A field that makes the context has one value in it, and never costs anything. */
export function varies({ parameters: { context } }: SimplicityDetail, dimension: Dimension): boolean {
  return context === 'k-prototypes' || !(context as Dimension[]).includes(dimension);
}
