import { useEffect, useState } from 'react';
import type { Results } from '@shared/api/cases';
import { combineBits, type RankedFinding } from '@shared/findings/ranking';
import { setFocus, useSelection } from '../stores/selection';

/** Why a finding that a link asked for is not in the list. */
export type Absence = 'Suppressed' | 'Below the threshold' | 'Outside the filter';

export interface Choice {
  /** Undefined if the list is empty, or the case no longer has the finding that was asked for. */
  selected?: RankedFinding;
  absence?: Absence;
}

interface Lists {
  results: Results;
  candidates: RankedFinding[];
  listed: RankedFinding[];
  shown: RankedFinding[];
}

function askedFor(key: string, { results: { set, suppressed }, candidates, listed }: Lists): Choice {
  const index = set.findings.findIndex((finding) => finding.key === key);
  if (index < 0) return {};
  const isIt = (ranked: RankedFinding): boolean => ranked.index === index;
  const { evidence } = set.findings[index];
  const whole = { finding: set.findings[index], index, evidence, bits: combineBits(evidence) };
  const isSuppressed =
    suppressed.findings.includes(key) ||
    evidence.some(({ detector }) => suppressed.detectors.includes(detector));
  return {
    selected: candidates.find(isIt) ?? whole,
    absence: listed.some(isIt) ? 'Outside the filter' : isSuppressed ? 'Suppressed' : 'Below the threshold',
  };
}

/**
 * The finding in the pane. One that is suppressed or slid out of the list hands over to the next, and one that is
 * filtered out to the first. One that a link asks for is shown even if the list lacks it.
 */
export function useChoice(lists: Lists): Choice {
  const { shown } = lists;
  const asked = useSelection((state) => state.focus);
  const focus =
    asked && (lists.results.set.findings.find(({ formerKeys }) => formerKeys?.includes(asked))?.key ?? asked);
  const [seen, setSeen] = useState<{ key: string; place: number }>();
  const place = shown.findIndex(({ finding }) => finding.key === focus);
  if (focus !== null && place >= 0 && (seen?.key !== focus || seen.place !== place))
    setSeen({ key: focus, place });

  const hasLeft = place < 0 && seen?.key === focus;
  const isFilteredOut = lists.listed.some(({ finding }) => finding.key === focus);
  const heir = hasLeft ? (shown.at(isFilteredOut ? 0 : seen.place) ?? shown.at(-1)) : undefined;
  useEffect(() => {
    if (!hasLeft) return;
    setSeen(undefined);
    setFocus(heir?.finding.key ?? null);
  }, [hasLeft, heir]);

  if (focus === null || place >= 0) return { selected: shown.at(Math.max(0, place)) };
  return hasLeft ? { selected: heir } : askedFor(focus, lists);
}
