/** STIX 2.1: https://docs.oasis-open.org/cti/stix/v2.1/stix-v2.1.html */
import { randomUUID } from 'node:crypto';
import type { Technique } from '@shared/findings/techniques';
import type { Indicator, Report } from '../report';

const OBJECT_PATHS: Record<Indicator['type'], string> = {
  ipv4: 'ipv4-addr:value',
  ipv6: 'ipv6-addr:value',
  domain: 'domain-name:value',
  url: 'url:value',
  sha256: "file:hashes.'SHA-256'",
};

/** `created` and `modified` must be precise to the millisecond. */
const timestamp = (seconds: number): string => new Date(seconds * 1000).toISOString();

/** Of a pattern's string, only the apostrophe and the backslash are escaped. */
const patternOf = ({ type, value }: Indicator): string =>
  `[${OBJECT_PATHS[type]} = '${value.replace(/['\\]/g, '\\$&')}']`;

export function indicatorsStix({ title, createdAt, indicators, findings }: Report): string {
  const created = timestamp(createdAt);
  const objects: { id: string }[] = [];
  function add(type: string, properties: object): string {
    const common = { type, spec_version: '2.1', id: `${type}--${randomUUID()}`, created, modified: created };
    objects.push({ ...common, ...properties });
    return common.id;
  }

  const attackPatterns = new Map<string, string>();
  function attackPattern({ id, name }: Technique): string {
    const reference = {
      source_name: 'mitre-attack',
      external_id: id,
      url: `https://attack.mitre.org/techniques/${id.replace('.', '/')}/`,
    };
    const known = attackPatterns.get(id) ?? add('attack-pattern', { name, external_references: [reference] });
    attackPatterns.set(id, known);
    return known;
  }

  for (const indicator of indicators) {
    const { value, about, confirmed, span, techniques } = indicator;
    const id = add('indicator', {
      name: value,
      description: [about, ...indicator.findings.map((rank) => findings[rank - 1].title)]
        .map((text) => `${text}.`)
        .join(' '),
      indicator_types: [confirmed ? 'malicious-activity' : 'anomalous-activity'],
      pattern: patternOf(indicator),
      pattern_type: 'stix',
      valid_from: span ? timestamp(span.start) : created,
    });
    for (const technique of techniques)
      add('relationship', {
        relationship_type: 'indicates',
        source_ref: id,
        target_ref: attackPattern(technique),
      });
  }
  // A list may not be empty, so without indicators there is no report, and the bundle has no objects.
  if (objects.length > 0)
    add('report', {
      name: title,
      report_types: ['indicator'],
      published: created,
      object_refs: objects.map(({ id }) => id),
    });
  const bundle = {
    type: 'bundle',
    id: `bundle--${randomUUID()}`,
    objects: objects.length > 0 ? objects : undefined,
  };
  return `${JSON.stringify(bundle, null, 1)}\n`;
}
