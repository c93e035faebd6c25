import { formatTime } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { openingAt, type Opening } from '@shared/filter/complete';
import {
  ALIASES,
  fieldsOf,
  operatorsOf,
  type Field,
  type Operator,
  type Vocabulary,
} from '@shared/filter/fields';
import type { Span } from '@shared/filter/tokens';
import { fieldName, quote } from '@shared/filter/write';
import { kindOfField } from '@shared/traffic/event-kinds';
import { api } from '../engine/connection';
import { useCase, useListedFindings } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { literal } from './clauses';

export interface Completion {
  text: string;
  about: string;
}

const MOST_SHOWN = 12;

const OPERATOR_WORDS: Record<Operator, string> = {
  '=': 'is',
  '!=': 'is not',
  '<': 'is less than',
  '<=': 'is at most',
  '>': 'is more than',
  '>=': 'is at least',
  in: 'is in a list or block: {a, b}',
  contains: 'holds this text',
  matches: 'matches a regular expression',
  under: 'is this domain or lies below it',
};
const JOINERS: Completion[] = [
  { text: 'and', about: 'Both must hold' },
  { text: 'or', about: 'Either may hold' },
];
const EXAMPLES: Partial<Record<Field['type'], string[]>> = {
  bytes: ['1kB', '1MB', '100MB'],
  seconds: ['100ms', '1min', '1h'],
};

/** Those that begin with what was typed, then those that hold it. */
function narrowed(completions: Completion[], typed: string): Completion[] {
  const placeIn = ({ text }: Completion): number => text.toLowerCase().indexOf(typed.toLowerCase());
  const once = completions.filter(
    ({ text }, at) => completions.findIndex((each) => each.text === text) === at,
  );
  return [...once.filter((each) => placeIn(each) === 0), ...once.filter((each) => placeIn(each) > 0)];
}

function useValues(opening: Opening | null, vocabulary: Vocabulary): Completion[] {
  const field = opening?.expects === 'value' ? opening.field : undefined;
  const [stored, typed] = [
    field && (field.either?.at(-1) ?? field.events?.[0] ?? field.name),
    opening?.typed ?? '',
  ];
  const seen = useEngine(() => (stored ? api.commonValues('', [stored], typed) : null), [stored, typed])
    .data?.[0];
  const status = useCase((state) => state.status);
  const detectors = useCase(({ results }) => results?.set.detectors);
  const findings = useListedFindings();
  if (!field) return [];

  const all = (texts: string[] | undefined, about: string): Completion[] =>
    (texts ?? []).map((text) => ({ text, about }));
  const span = status?.summary?.span;
  const moment = (seconds: number, about: string): Completion => ({
    text: quote(formatTime(seconds, vocabulary.timeZone)),
    about,
  });
  if (field.type === 'time')
    return span ? [moment(span.start, 'The first flow'), moment(span.end, 'The last packet')] : [];
  if (field.type === 'key' && field.name === 'detector')
    return (detectors ?? []).filter(({ ran }) => ran).map(({ id, title }) => ({ text: id, about: title }));
  if (field.type === 'key' && field.name === 'finding')
    return findings
      .slice(0, MOST_SHOWN)
      .map(({ finding }) => ({ text: quote(finding.key), about: finding.title }));
  return [
    ...all(field.type === 'address' ? status?.homeNetworks.slice(0, 3) : [], 'A home network'),
    ...(seen && seen.field === stored ? seen.values : []).map(({ value, flows }) => ({
      text: literal(field.name, value, vocabulary),
      about: plural(flows, kindOfField(stored ?? '') ? 'event' : 'flow'),
    })),
    ...all(Object.keys(field.choices ?? {}).filter(Boolean), ''),
    ...all(EXAMPLES[field.type], 'For example'),
  ];
}

/** What can be typed at the caret, and the span of the text that it would replace. */
export function useCompletions(
  text: string,
  caret: number,
  vocabulary: Vocabulary,
): { span: Span; completions: Completion[] } {
  const opening = openingAt(text, caret, vocabulary);
  let completions = useValues(opening, vocabulary);
  if (opening?.expects === 'joiner') completions = JOINERS;
  if (opening?.expects === 'operator')
    completions = operatorsOf(opening.field).map((operator) => ({
      text: operator,
      about: OPERATOR_WORDS[operator],
    }));
  if (opening?.expects === 'field') {
    // Other tools' spellings are for those who start to type one.
    const isOffered = (field: Field): boolean =>
      !ALIASES.includes(field) || field.name.startsWith(opening.typed.toLowerCase());
    const fields = fieldsOf(vocabulary).filter(isOffered);
    completions = [
      ...fields.map(({ name, about }) => ({ text: fieldName(name), about })),
      { text: 'not', about: 'What follows must not hold' },
    ];
  }
  return {
    span: opening?.span ?? { start: caret, end: caret },
    completions: narrowed(completions, opening?.typed ?? '').slice(0, MOST_SHOWN),
  };
}
