/** The fields that detectors, findings and the analyst's work add to those of the traffic. */
import type { Annotation } from '@shared/case/casework';
import { SCORE_PREFIX, SEVERITY_CODES } from '@shared/filter/fields';
import { shown } from '@shared/filter/values';
import type { RankedFinding } from '@shared/findings/ranking';
import { derived } from '../../base/derived';
import { hasRun } from '../../detect/kit/detector';
import { keysOf, points, type Lookup, type Meaning } from '../../store/catalogue';
import { storedField, type Field, type Fields } from '../../traffic/fields/field';
import type { Traffic } from '../../traffic/traffic';
import { flaggingOf, type Analysis } from './analysis';
import { flowsOfKeys } from '../../traffic/flow-identity';

type Results = Omit<Analysis, 'store'>;

const NEVER: Field = { type: 'flag', at: () => 0 };
const NOTHING: Field = { type: 'number', at: () => NaN };

/** Of ranks and groups, which count from 1. */
export const ordinal = (column: Uint16Array | Int32Array): Field => ({
  type: 'number',
  at: (flow) => column[flow] || NaN,
  inputs: [column],
});

export function resultFields({ outcomes, findings, ranks, suppressing }: Results): Fields {
  const fields: Record<string, Field> = {
    score: findings ? storedField('number', findings.flowScores) : NOTHING,
    finding: ordinal(ranks),
    suppressed: suppressing.flows ? storedField('flag', suppressing.flows) : NEVER,
  };
  for (const [id, outcome] of Object.entries(outcomes))
    if (hasRun(outcome)) fields[SCORE_PREFIX + id] = storedField('number', outcome.flowScores);
  return fields;
}

const markedFlows = derived((traffic: Traffic, annotations: Annotation[]): Uint32Array => {
  const keys = annotations.filter(({ kind }) => kind === 'flow').map(({ key }) => key);
  return Uint32Array.from(flowsOfKeys(traffic, keys).values()).sort();
});

/** The flows whose field has one of the values that `find` gives for the keys. */
function amongKeys(
  keys: string[],
  find: (key: string) => number | undefined,
  among: (values: number[]) => Meaning[],
  doubt: (key: string) => string,
): Meaning[] {
  const unknown = keys.filter((key) => find(key) === undefined);
  return [...among(keys.flatMap((key) => find(key) ?? [])), ...unknown.map((key) => ({ doubt: doubt(key) }))];
}

export function resultLookups(results: Results): Record<string, Lookup> {
  const { traffic, findings, listed, suppressing, work } = results;
  // By place in the set rather than by rank, so that a slider loads no column.
  const inFindings = (places: number[]): Meaning[] =>
    findings
      ? [
          {
            name: 'finding place',
            field: storedField('number', findings.findingOfFlow),
            intervals: points(places),
          },
          ...[...(findings.ownFlows ?? [])]
            .filter(([place]) => places.includes(place))
            .map(([, flows]) => ({ flows })),
        ]
      : [{ doubt: 'The findings are not ready yet.' }];
  const inListed = (isWanted: (ranked: RankedFinding) => boolean): Meaning[] =>
    inFindings(listed.filter(isWanted).map(({ index }) => index));

  function flaggedBy(id: string): Meaning {
    const flagging = flaggingOf(results, id);
    if (!flagging) return { doubt: `The detector ${shown(id)} has not run.` };
    if (suppressing.detectors.includes(id)) return { doubt: `The detector ${shown(id)} is suppressed.` };
    const intervals = [{ low: flagging.bar, high: Infinity }];
    return { name: SCORE_PREFIX + id, field: storedField('number', flagging.scores), intervals };
  }

  return {
    flagged: () => inListed(() => true),
    marked: () => [{ flows: markedFlows(traffic, work.annotations) }],
    detector: (condition) => keysOf(condition).map(flaggedBy),
    severity(condition) {
      const wanted = condition.kind === 'numbers' ? condition.intervals.map(({ low }) => low) : [];
      return inListed(({ finding }) => wanted.includes(SEVERITY_CODES[finding.severity]));
    },
    finding(condition) {
      const all = findings?.set.findings ?? [];
      const places = new Map([
        ...all.flatMap(({ formerKeys = [] }, place) => formerKeys.map((key) => [key, place] as const)),
        ...all.map(({ key }, place) => [key, place] as const),
      ]);
      const placeOf = (key: string): number | undefined =>
        places.get(key) ?? (/^\d+$/.test(key) ? listed[Number(key) - 1]?.index : undefined);
      return amongKeys(keysOf(condition), placeOf, inFindings, (key) => `There is no finding ${shown(key)}.`);
    },
  };
}
