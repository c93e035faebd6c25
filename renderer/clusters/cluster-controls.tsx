import { RotateCcw } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import {
  CLUSTER_DEFAULTS,
  CLUSTER_RANGES,
  type ClusterLevel,
  type ClusterParameters,
} from '@shared/methods/clusters';
import { api } from '../engine/connection';
import { attempt } from '../stores/toasts';
import { IconButton } from '../widgets/button';
import { Segmented, Slider } from '../widgets/fields';
import { DetectorSlider } from '../widgets/threshold-slider';
import styles from './clusters.module.css';
import { useClusterParameters } from './standing';

type Tuning = Omit<ClusterParameters, 'known'>;
type SliderName = keyof typeof CLUSTER_RANGES;

const SLIDERS: Record<SliderName, { label: string; hint: string }> = {
  k: { label: 'k', hint: 'Neighbours listed per flow' },
  eps: { label: 'Eps', hint: 'Shared neighbours per link' },
  minPts: { label: 'MinPts', hint: 'Linked flows that make a core' },
  prototypes: { label: 'Prototypes', hint: 'Every flow joins the nearest of so many' },
};

const tuningOf = ({ method, k, eps, minPts, prototypes }: ClusterParameters): Tuning => ({
  method,
  k,
  eps,
  minPts,
  prototypes,
});

function FlowTuning({ count }: { count?: string }): ReactElement {
  const saved = tuningOf(useClusterParameters());
  // The sliders move at once; the case's settings follow when the engine has taken the change.
  const [draft, setDraft] = useState<Tuning>();
  const tuning = draft ?? saved;

  function change(changes: Partial<Tuning>): void {
    const next = { ...tuning, ...changes };
    next.eps = Math.min(next.eps, next.k - 1);
    setDraft(next);
    void attempt(api.changeParameters('cluster', next));
  }

  const names: SliderName[] = tuning.method === 'snn' ? ['k', 'eps', 'minPts'] : ['prototypes'];
  const defaults = tuningOf(CLUSTER_DEFAULTS);
  return (
    <>
      <Segmented
        label="Method"
        value={tuning.method}
        options={{ snn: 'SNN', 'k-prototypes': 'k-prototypes' }}
        onChange={(method) => change({ method })}
      />
      {names.map((name) => (
        <div key={name} className={styles.slider}>
          <Slider
            label={SLIDERS[name].label}
            value={tuning[name]}
            {...CLUSTER_RANGES[name]}
            {...(name === 'eps' && { max: tuning.k - 1 })}
            onChange={(value) => change({ [name]: value })}
          />
          <small className="faint">{SLIDERS[name].hint}</small>
        </div>
      ))}
      <IconButton
        icon={RotateCcw}
        label="Restore the default clustering"
        disabled={JSON.stringify(tuning) === JSON.stringify(defaults)}
        onClick={() => change(defaults)}
      />
      <div className={styles.threshold}>
        <DetectorSlider id="cluster" count={count} height={34} />
      </div>
    </>
  );
}

const ABOUT = {
  behaviours:
    'A behaviour is one client, one party and one service. Those with like profiles form a cluster.',
  hosts:
    'Inside hosts that act alike form a peer group. One that outdoes its peers or is in a finding sits apart.',
};

interface ControlsProps {
  level: ClusterLevel;
  /** Missing where the input has only one level. */
  onLevel?: (level: ClusterLevel) => void;
  /** The clusters of flows that count as evidence. */
  count?: string;
}

export function ClusterControls({ level, onLevel, count }: ControlsProps): ReactElement {
  return (
    <div className={styles.controls} role="group" aria-label="Clustering" data-not-in-figure>
      {onLevel && (
        <Segmented<ClusterLevel>
          label="Cluster"
          value={level}
          options={{ behaviours: 'Behaviours', hosts: 'Hosts', flows: 'Flows' }}
          onChange={onLevel}
        />
      )}
      {level === 'flows' ? <FlowTuning count={count} /> : <span className="soft">{ABOUT[level]}</span>}
    </div>
  );
}
