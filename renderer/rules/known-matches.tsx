import { BookMarked } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import { create } from 'zustand';
import type { KnownSummary } from '@shared/api/rules';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { showView } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Button, Tip } from '../widgets/button';

/** `KnownMatches` asks once, for all the rows below it. */
const useKnownFindings = create<{ findings?: KnownSummary['findings'] }>(() => ({}));

/** A quiet button in the header of the findings list ("3 known") that leads to the rules' matches. Null with none. */
export function KnownMatches(): ReactElement | null {
  const { data: known, error } = useEngine(() => api.knownSummary(), []);
  useEffect(() => useKnownFindings.setState({ findings: known?.findings }), [known]);
  if (!error && !known?.rules) return null;
  return (
    <Tip
      text={
        known ? `${plural(known.rules, 'rule matches', 'rules match')} ${plural(known.flows, 'flow')}` : error
      }
    >
      <Button look="quiet" icon={BookMarked} onClick={() => showView('rules')}>
        {known ? `${formatCount(known.rules)} known` : 'Rules not applied'}
      </Button>
    </Tip>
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
