import { ChevronDown, ChevronUp, TriangleAlert } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import type { FindingSet, Histogram } from '@shared/findings/finding';
import {
  AUTOMATIC,
  listFindings,
  NOTHING_SUPPRESSED,
  rankFindings,
  type RankedFinding,
} from '@shared/findings/ranking';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { edit, setThreshold } from '../stores/casework';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Checkbox } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { DetectorSlider, ThresholdSlider } from '../widgets/threshold-slider';
import { ExaminedDialog } from './examined-dialog';
import styles from './findings.module.css';

const BINS = 80;

/** Bins widen with the bits, so that the slider is finest where most candidates are. */
function histogramOf(candidates: RankedFinding[], top: number): Histogram {
  const counts = new Array<number>(BINS).fill(0);
  for (const { bits } of candidates)
    counts[Math.min(BINS - 1, Math.floor(BINS * Math.sqrt(Math.max(0, bits) / top)))]++;
  return { counts, edges: Array.from({ length: BINS + 1 }, (_, bin) => top * (bin / BINS) ** 2) };
}

export function Thresholds({
  set,
  candidates,
  listed,
}: {
  set: FindingSet;
  candidates: RankedFinding[];
  listed: RankedFinding[];
}): ReactElement {
  const { overall, detectors } = useCase(({ work }) => work.thresholds);
  const [expanded, setExpanded] = useState(false);
  const top = useMemo(
    () =>
      Math.ceil(
        1.05 *
          Math.max(
            2 * set.automatic,
            1,
            ...rankFindings(set, AUTOMATIC, NOTHING_SUPPRESSED).map(({ bits }) => bits),
          ),
      ),
    [set],
  );
  // Those with something to say come first, in an order that stays put while a slider moves.
  const sliders = useMemo(() => {
    const heard = new Set(
      listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED).flatMap(({ evidence }) =>
        evidence.map(({ detector }) => detector),
      ),
    );
    return [...new Set([...heard, ...set.detectors.map(({ id }) => id)])];
  }, [set]);
  const flagged = listed.reduce((sum, { finding }) => sum + finding.flows, 0);
  const [isExplaining, setExplaining] = useState(false);
  const isGeneralOnly = useCase(({ status }) => !!status?.settings.anomalyOnly);
  const supportedBy = (id: string): number =>
    listed.filter(({ evidence }) => evidence.some(({ detector }) => detector === id)).length;
  const moved = overall !== undefined || Object.keys(detectors).length > 0;
  return (
    <Panel
      title="Thresholds"
      actions={
        <>
          <Checkbox
            label="General methods only"
            checked={isGeneralOnly}
            onChange={(anomalyOnly) => void attempt(api.changeSettings({ anomalyOnly }))}
          />
          <Button
            look="quiet"
            icon={set.examined.doubt ? TriangleAlert : undefined}
            onClick={() => setExplaining(true)}
          >
            What was examined
          </Button>
          {moved && (
            <Button
              look="quiet"
              onClick={() => edit('the reset of the thresholds', () => ({ thresholds: AUTOMATIC }))}
            >
              Reset all
            </Button>
          )}
          <Button
            look="quiet"
            icon={expanded ? ChevronDown : ChevronUp}
            aria-expanded={expanded}
            onClick={() => setExpanded(!expanded)}
          >
            Per detector
          </Button>
        </>
      }
    >
      <div className={styles.thresholds}>
        <ThresholdSlider
          label="Overall"
          hint="The bars count candidate findings by their bits of surprise. Dashes mark the automatic value."
          histogram={histogramOf(candidates, top)}
          unit="bits"
          value={overall}
          automatic={set.automatic}
          count={`${plural(listed.length, 'finding')} · ${plural(flagged, 'flow')} flagged`}
          onChange={(value) => setThreshold(null, value)}
        />
        {expanded &&
          sliders.map((id) => (
            <DetectorSlider key={id} id={id} height={36} count={plural(supportedBy(id), 'finding')} />
          ))}
      </div>
      {isExplaining && <ExaminedDialog set={set} onClose={() => setExplaining(false)} />}
    </Panel>
  );
}
