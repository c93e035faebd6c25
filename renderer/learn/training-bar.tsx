import { FileCheck, FileInput, SlidersHorizontal, X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { FileHandle } from '@shared/base/handles';
import { formatShare } from '@shared/base/units';
import type { Study } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { withFiles } from '../stores/actions';
import { useSummary } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button, IconButton } from '../widgets/button';
import { Segmented, Slider } from '../widgets/fields';
import { Spinner } from '../widgets/states';
import styles from './learn.module.css';
import { choose, pickTrainingFile, pickTruth, useChoices, useTruth, type Source } from './study';
import { TreeSettingsDialog } from './tree-settings';

interface TrainingBarProps {
  study: Study;
  sources: Partial<Record<Source | 'none', string>>;
  source: Source | 'none';
  /** The largest share of the case's own flows that may train. */
  mostShare: number;
  busy: boolean;
}

function TruthButton({
  label,
  file,
  pick,
  drop,
}: {
  label: string;
  file?: FileHandle;
  pick: () => unknown;
  drop: () => void;
}): ReactElement {
  return (
    <span className="row" style={{ gap: 0 }}>
      <Button look="quiet" icon={FileCheck} onClick={pick} title={label}>
        <span className={`ellipsis ${styles.fileName}`}>{file?.name ?? `${label}…`}</span>
      </Button>
      {file && <IconButton icon={X} label={`Stop using ${file.name}`} onClick={drop} />}
    </span>
  );
}

/** What the tree learns from and how, for the Learn and Evaluate views alike. */
export function TrainingBar({ study, sources, source, mostShare, busy }: TrainingBarProps): ReactElement {
  const truth = useTruth();
  const { share, file, fileTruth } = useChoices();
  const { provides } = useSummary();
  const [isSetting, setSetting] = useState(false);
  const pickFileTruth = (): unknown =>
    withFiles({ title: 'Choose a truth file for the training data', choose: 'file' }, ([picked]) =>
      choose({ fileTruth: picked }),
    );
  return (
    <div className={`row wrap ${styles.bar}`} data-not-in-figure>
      <span className="soft">Train on</span>
      <Segmented
        label="Train on"
        value={source}
        options={sources}
        onChange={(next) => (next === 'file' && !file ? void pickTrainingFile() : choose({ source: next }))}
      />
      {source === 'labels' && (
        <Slider
          label={provides.times ? 'Earliest' : 'First'}
          value={Math.min(share, mostShare)}
          min={0.1}
          max={mostShare}
          step={0.05}
          format={(value) => (value < 1 ? formatShare(value) : 'all')}
          onChange={(value) => choose({ share: value })}
        />
      )}
      {source === 'file' && file && (
        <>
          <Button look="quiet" icon={FileInput} onClick={pickTrainingFile} title="Choose other training data">
            <span className={`ellipsis ${styles.fileName}`}>{file.name}</span>
          </Button>
          <TruthButton
            label="Its truth file"
            file={fileTruth}
            pick={pickFileTruth}
            drop={() => choose({ fileTruth: undefined })}
          />
        </>
      )}
      {source !== 'none' && (
        <Button look="quiet" icon={SlidersHorizontal} onClick={() => setSetting(true)}>
          Tree settings
        </Button>
      )}
      <span className="grow" aria-busy={busy}>
        {busy && <Spinner />}
      </span>
      {source !== 'verdicts' && (
        <TruthButton
          label="Truth file"
          file={truth}
          pick={pickTruth}
          drop={() => attempt(api.setTruth(null))}
        />
      )}
      {isSetting && <TreeSettingsDialog tree={study.tree} onClose={() => setSetting(false)} />}
    </div>
  );
}
