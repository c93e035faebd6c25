import type { Redactions } from '@shared/api/reports';
import type { Casework, ReportChoices } from '@shared/case/casework';
import { derived } from '../../../base/derived';
import type { Runner } from '../../../base/pool/runner';
import { maskUris } from '../../../network/masking';
import type { Traffic } from '../../../traffic/traffic';
import type { Analysis } from '../../kit/analysis';
import type { Report } from '../report';
import { secretMasker } from './held-secrets';
import { Pseudonyms, WITHHELD } from './pseudonyms';

/** Fields that hold one of our own fixed words, on which the writers rely. */
const KEYWORD_FIELDS = ['severity', 'verdict', 'kind', 'type', 'unit', 'scale', 'detector', 'timeZone'];
const XML_ESCAPES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** Rewrites the words of a drawing. A changed line loses its set length, which would stretch it. */
function rewriteSvg(svg: string, rewrite: (text: string) => string): string {
  return svg
    .replace(/ (?:aria-[a-z]+|data-[\w-]+|title)="[^"]*"/g, '')
    .replace(/(<[^<>]*>)([^<>]+)(?=<)/g, (whole, tag: string, escaped: string) => {
      const text = escaped.replace(/&(?:lt|gt|amp);/g, (entity) => XML_ESCAPES[entity]);
      const rewritten = rewrite(text);
      return rewritten === text
        ? whole
        : tag.replace(/ textLength="[^"]*"/, '') +
            rewritten.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    });
}

/** A pinned finding quotes what it saw, and a quotation may run over several lines. */
function withoutQuotations(svg: string): string {
  let isQuoting = false;
  return rewriteSvg(svg, (line) => {
    const whole = isQuoting ? `“${line}` : line;
    isQuoting = /[“‹][^”›]*$/.test(whole);
    return whole.replace(/“[^”]*”*|‹[^›]*›*/g, WITHHELD);
  });
}

/** Every text of the report passes through here, so that a field added later cannot be forgotten. */
function rewriteTexts(report: Report, rewrite: (text: string) => string): Report {
  return JSON.parse(JSON.stringify(report), (field, value: unknown) => {
    if (typeof value !== 'string' || KEYWORD_FIELDS.includes(field)) return value;
    return field === 'svg' ? rewriteSvg(value, rewrite) : rewrite(value);
  }) as Report;
}

/** All that the analyst wrote in words. */
function proseOf({
  title,
  summary,
  annotations,
  pins,
  suppressions,
  ownFindings,
  incidents,
}: Casework): Set<string> {
  const texts = [
    title,
    summary,
    ...annotations.flatMap(({ name = '', note, tags }) => [name, note, ...tags]),
    ...pins.map(({ caption }) => caption),
    ...suppressions.map(({ reason }) => reason),
    ...[...ownFindings, ...incidents].map((each) => each.title),
  ];
  return new Set(texts.filter(Boolean));
}

const maskerOf = derived(async (traffic: Traffic, runner: Runner) =>
  secretMasker(await runner.run('reports', 'secrets', traffic)),
);

/**
 * What Oddflow wrote has the values of its URLs masked. What the analyst wrote stays whole, but for the secrets that
 * the capture holds.
 */
export async function redact(
  analysis: Analysis,
  report: Report,
  { maskPasswords, pseudonymise, words }: ReportChoices,
): Promise<{ report: Report; redactions: Redactions }> {
  const { traffic, work, runner } = analysis;
  const prose = proseOf(work);
  const couldHoldSecrets = maskPasswords && traffic.provides.payload && prose.size + work.pins.length > 0;
  const maskSecrets = couldHoldSecrets ? await maskerOf(traffic, runner) : undefined;
  const pseudonyms = pseudonymise ? new Pseudonyms(analysis, words) : undefined;
  let maskedTexts = 0;

  const rewritten = new Map<string, string>();
  function rewrite(text: string): string {
    const isProse = prose.has(text);
    const plain = maskPasswords && !isProse ? maskUris(text) : text;
    const masked = maskSecrets?.(plain) ?? plain;
    if (isProse && masked !== text) maskedTexts++;
    return (isProse ? pseudonyms?.applyToProse(masked) : pseudonyms?.apply(masked)) ?? masked;
  }
  const pins = report.pins.map((pin) => (pseudonymise ? { ...pin, svg: withoutQuotations(pin.svg) } : pin));
  const redacted = rewriteTexts({ ...report, pins }, (text) => {
    if (!rewritten.has(text)) rewritten.set(text, rewrite(text));
    return rewritten.get(text) ?? '';
  });
  // An indicator is of use only as it is.
  const indicators = redacted.indicators.filter(({ value }, at) => value === report.indicators[at].value);
  return {
    report: { ...redacted, indicators },
    redactions: {
      replacements: pseudonyms?.replacements ?? [],
      doubts: pseudonyms?.doubts ?? [],
      maskedTexts,
    },
  };
}
