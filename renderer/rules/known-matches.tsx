import { BookMarked } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, type ReactElement } from 'react';
import type { KnownSummary } from '@shared/api/rules';
import { formatCount, plural } from '@shared/base/units';
import type { RankedFinding } from '@shared/findings/ranking';
import { api } from '../engine/connection';
import { caseStore } from '../stores/case-store';
import { showView } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Button, Tip } from '../widgets/button';

/** `KnownMatches` asks once, for all the rows below it. */
const useKnownFindings = caseStore<{ findings?: KnownSummary['findings']; isOnly: boolean }>({
  isOnly: false,
});

/** The findings, or while the "known" button is pressed, those of them that rules cover. */
export function useKnownOnly(all: RankedFinding[]): RankedFinding[] {
  const { findings, isOnly } = useKnownFindings();
  return useMemo(() => {
    const known = all.filter(({ finding }) => findings?.[finding.key]);
    return isOnly && known.length > 0 ? known : all;
  }, [all, findings, isOnly]);
}

/** Quiet buttons in the header of the findings list: how many of them rules cover, and how many rules match at all. */
export function KnownMatches({ findings }: { findings: RankedFinding[] }): ReactElement | null {
  const { data: known, error } = useEngine(() => api.knownSummary(), []);
  const isOnly = useKnownFindings((state) => state.isOnly);
  // Before the paint, so that the rows' badges never disagree with the count.
  useLayoutEffect(() => useKnownFindings.setState({ findings: known?.findings }), [known]);
  useEffect(() => () => useKnownFindings.setState({ isOnly: false }), []);
  if (!error && !known?.rules) return null;
  const covered = findings.filter(({ finding }) => known?.findings[finding.key]).length;
  return (
    <>
      {covered > 0 && (
        <Tip text="List only the findings that your rules cover">
          <Button
            look="quiet"
            aria-pressed={isOnly}
            onClick={() => useKnownFindings.setState({ isOnly: !isOnly })}
          >
            {formatCount(covered)} known
          </Button>
        </Tip>
      )}
      <Tip
        text={
          known
            ? `${plural(known.rules, 'rule matches', 'rules match')} ${plural(known.flows, 'flow')}`
            : error
        }
      >
        <Button look="quiet" icon={BookMarked} onClick={() => showView('rules')}>
          {known ? plural(known.rules, 'rule') : 'Rules not applied'}
        </Button>
      </Tip>
    </>
  );
}

/** Marks a finding whose flows the rules cover. */
export function KnownBadge({ findingKey }: { findingKey: string }): ReactElement | null {
  const names = useKnownFindings(({ findings }) => findings?.[findingKey]);
  if (!names) return null;
  return (
    <span
      className="row"
      style={{ flex: 'none' }}
      title={`Matched by ${names.map((name) => `“${name}”`).join(', ')}`}
    >
      <Badge tone="accent">Known</Badge>
    </span>
  );
}
