import { BellOff } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import { hiddenWords } from '@shared/case/suppressions';
import type { Finding } from '@shared/findings/finding';
import { hiddenFindings } from '@shared/findings/ranking';
import { useCase } from '../stores/case';
import { showView } from '../stores/selection';
import { Button } from '../widgets/button';

export function useHiddenFindings(): Finding[] {
  const results = useCase((state) => state.results);
  const thresholds = useCase(({ work }) => work.thresholds);
  return useMemo(
    () => (results ? hiddenFindings(results.set, thresholds, results.suppressed) : []),
    [results, thresholds],
  );
}

/** Says what the list leaves out. A suppressed detector is named even while it hides nothing, as it lowers other findings. */
export function HiddenNotice(): ReactElement | null {
  const hidden = useHiddenFindings();
  const detectors = useCase(({ results }) => results?.suppressed.detectors.length ?? 0);
  if (hidden.length + detectors === 0) return null;
  return (
    <Button look="quiet" icon={BellOff} onClick={() => showView('suppressions')}>
      {hidden.length > 0 ? hiddenWords(hidden) : plural(detectors, 'detector')} suppressed
    </Button>
  );
}
