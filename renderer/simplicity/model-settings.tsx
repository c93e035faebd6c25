import { useEffect, useState, type ReactElement } from 'react';
import type { SimplicityOverview } from '@shared/api/simplicity';
import { formatCount, plural } from '@shared/base/units';
import { SIMPLICITY_DEFAULTS, type Field, type SimplicityParameters } from '@shared/methods/simplicity';
import { api } from '../engine/connection';
import { useParameters } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Select, Slider } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import styles from './simplicity.module.css';
import { nounOf } from './wording';

const CONTEXTS: Record<string, string> = {
  protocol: 'Protocol',
  source: 'Source',
  destination: 'Destination',
  port: 'Port',
  'protocol+source': 'Protocol + source',
  'protocol+destination': 'Protocol + destination',
  'protocol+port': 'Protocol + port',
  'source+destination': 'Source + destination',
  'k-prototypes': 'k-prototypes',
  none: 'None',
};

function contextOf(choice: string): SimplicityParameters['context'] {
  if (choice === 'k-prototypes') return choice;
  return choice === 'none' ? [] : (choice.split('+') as Field[]);
}

function provenanceOf({ baseline, events, kind, leftOut }: SimplicityOverview): string {
  const own = `Learned from these ${plural(events, nounOf(kind))}`;
  const source = {
    used: 'Learned from the baseline.',
    none: `${own}.`,
    unsuitable: `${own}: the baseline is another kind of input.`,
  }[baseline];
  return leftOut === 0 ? source : `${source} ${formatCount(leftOut)} outside any flow are left out.`;
}

export function ModelSettings({
  overview,
  onChange,
}: {
  overview: SimplicityOverview;
  onChange: () => void;
}): ReactElement {
  const saved = JSON.stringify({
    ...SIMPLICITY_DEFAULTS,
    ...useParameters<SimplicityParameters>('simplicity'),
  });
  // A dragged slider must not wait for the engine's echo.
  const [draft, setDraft] = useState<SimplicityParameters | null>(null);
  useEffect(() => setDraft((last) => (JSON.stringify(last) === saved ? null : last)), [saved]);
  const parameters = draft ?? (JSON.parse(saved) as SimplicityParameters);
  const { context, prototypes, intervalWidth, memoryDepth, rankBy } = parameters;

  function change(changes: Partial<SimplicityParameters>): void {
    onChange();
    setDraft({ ...parameters, ...changes });
    void attempt(api.changeParameters('simplicity', changes));
  }

  const isDefault = JSON.stringify(parameters) === JSON.stringify(SIMPLICITY_DEFAULTS);
  const reset = (
    <Button look="quiet" onClick={() => change(SIMPLICITY_DEFAULTS)}>
      Reset
    </Button>
  );
  return (
    <Panel title="Model" className={styles.fixed} actions={!isDefault && reset}>
      <div className={styles.settings}>
        <Select
          label="Context"
          value={Array.isArray(context) ? context.join('+') || 'none' : context}
          options={CONTEXTS}
          onChange={(choice) => change({ context: contextOf(choice) })}
        />
        {context === 'k-prototypes' && (
          <Slider
            label="Prototypes"
            min={2}
            max={24}
            value={prototypes}
            onChange={(count) => change({ prototypes: count })}
          />
        )}
        <Select
          label="Rank by"
          value={rankBy}
          options={{ conversations: 'Conversations', events: overview.kind === 'flow' ? 'Flows' : 'Packets' }}
          onChange={(choice) => change({ rankBy: choice })}
        />
        <Slider
          label="Interval width"
          min={0.05}
          max={2}
          step={0.05}
          value={intervalWidth}
          format={(width) => `${width} σ`}
          onChange={(width) => change({ intervalWidth: width })}
        />
        <Slider
          label="Memory depth"
          min={0}
          max={14}
          value={Math.log2(memoryDepth)}
          format={(power) => formatCount(2 ** power)}
          onChange={(power) => change({ memoryDepth: 2 ** power })}
        />
        <p className="faint">{provenanceOf(overview)}</p>
      </div>
    </Panel>
  );
}
