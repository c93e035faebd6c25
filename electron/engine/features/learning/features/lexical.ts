import { sharedColumn } from '@shared/base/memory';
import type { Unit } from '@shared/base/units';
import type { NumericColumn } from '../../../mining/dataset';
import { entropy } from '../../../mining/trees/measures';
import { textAt, type TextDictionary } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';

type Measures = Record<string, { about: string; unit: Unit; of: (text: string) => number }>;

const count =
  (pattern: RegExp) =>
  (text: string): number =>
    text.match(pattern)?.length ?? 0;
const share =
  (pattern: RegExp) =>
  (text: string): number =>
    count(pattern)(text) / text.length;
const longest =
  (pattern: RegExp) =>
  (text: string): number =>
    (text.match(pattern) ?? []).reduce((most: number, run) => Math.max(most, run.length), 0);

function characterEntropy(text: string): number {
  const counts = new Map<string, number>();
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1);
  return entropy([...counts.values()]);
}

const OF_NAME: Measures = {
  name_length: { about: 'Characters in the domain name', unit: 'count', of: (text) => text.length },
  name_labels: { about: 'Dot-separated labels in the domain name', unit: 'count', of: count(/[^.]+/g) },
  name_longest_label: {
    about: 'Length of the longest label of the name',
    unit: 'count',
    of: longest(/[^.]+/g),
  },
  name_hyphens: { about: 'Hyphens in the domain name', unit: 'count', of: count(/-/g) },
  name_digit_share: { about: 'Share of digits in the domain name', unit: 'share', of: share(/\d/g) },
  name_vowel_share: { about: 'Share of vowels in the domain name', unit: 'share', of: share(/[aeiou]/g) },
  name_consonant_run: {
    about: 'Longest run of consonants in the name',
    unit: 'count',
    of: longest(/[b-df-hj-np-tv-xz]+/g),
  },
  name_entropy: { about: 'Entropy per character of the domain name', unit: 'bits', of: characterEntropy },
};

const OF_URL: Measures = {
  url_length: { about: 'Characters in the URL', unit: 'count', of: (text) => text.length },
  url_depth: {
    about: 'Segments in the path of the URL',
    unit: 'count',
    of: (text) => count(/[^/]+/g)(text.split('?')[0]),
  },
  url_parameters: { about: 'Query parameters in the URL', unit: 'count', of: count(/[?&][^?&]/g) },
  url_longest_token: {
    about: 'Longest run of letters and digits in the URL',
    unit: 'count',
    of: longest(/[a-z\d]+/gi),
  },
  url_escapes: { about: 'Percent escapes in the URL', unit: 'count', of: count(/%[\da-f]{2}/gi) },
  url_digit_share: { about: 'Share of digits in the URL', unit: 'share', of: share(/\d/g) },
  url_symbol_share: {
    about: 'Share of unusual symbols in the URL',
    unit: 'share',
    of: share(/[^\w/.?&=+-]/g),
  },
  url_entropy: { about: 'Entropy per character of the URL', unit: 'bits', of: characterEntropy },
};

export const LEXICAL_FEATURES: Measures = { ...OF_NAME, ...OF_URL };

function measureTexts(texts: TextDictionary, codes: Uint32Array, measures: Measures): NumericColumn[] {
  if (codes.every((code) => code === 0)) return [];
  const columns = Object.entries(measures).map(([name, { unit }]) => ({
    name,
    unit,
    values: sharedColumn(Float32Array, codes.length),
  }));
  const firstFlow = new Int32Array(texts.count).fill(-1);
  codes.forEach((code, flow) => {
    if (code === 0) return;
    if (firstFlow[code] >= 0)
      return columns.forEach(({ values }) => (values[flow] = values[firstFlow[code]]));
    firstFlow[code] = flow;
    const text = textAt(texts, code);
    for (const { name, values } of columns) values[flow] = measures[name].of(text);
  });
  return columns;
}

/** How each flow's domain name and URL are spelled; 0 for a flow without one. Left out if no flow has one. */
export function lexicalFeatures({ flows, texts }: Traffic): NumericColumn[] {
  return [...measureTexts(texts, flows.name, OF_NAME), ...measureTexts(texts, flows.url, OF_URL)];
}
