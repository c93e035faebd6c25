import { ChartSpline, FileCheck } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import { formatCount, plural } from '@shared/base/units';
import {
  figuresOf,
  type Bars,
  type Cell,
  type Evaluation,
  type Figures,
  type Confusion,
} from '@shared/methods/evaluation';
import type { Study } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { Cautions } from '../learn/cautions';
import { choose, pickTruth, showPicked, useChoices, useHasLabels, useStudy } from '../learn/study';
import { TrainingBar } from '../learn/training-bar';
import { useCase } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Checkbox } from '../widgets/fields';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Empty, Failure, Loading } from '../widgets/states';
import { View } from '../widgets/view';
import { CurveChart } from './curve-chart';
import styles from './evaluate.module.css';
import { OperatingPoint } from './operating-point';
import { RecallTable } from './recall-table';
import { ScorerTable } from './scorer-table';

/** Verdicts are no test: they are given with the whole case in view. */
const SOURCES = { none: 'Nothing', labels: 'The earlier part', file: 'Another file' };
const MOST_SHARE = 0.9;

interface Measured {
  study: Study;
  bars: Bars;
  evaluation: Evaluation;
  tallies: Record<string, Confusion>;
}

function Results({ study, bars, evaluation, tallies }: Measured): ReactElement {
  const chosen = useChoices((state) => state.scorer) ?? (study.teacher ? 'hybrid' : 'combined');
  const [isLog, setLog] = useState(false);
  // A slow detector may end between the two questions to the engine.
  const scorers = evaluation.scorers.filter(({ id }) => id in tallies);
  const scorer = scorers.find(({ id }) => id === chosen) ?? scorers[0];
  const figures: Record<string, Figures> = Object.fromEntries(
    scorers.map(({ id }) => [id, figuresOf(evaluation, tallies[id])]),
  );
  const show = (name: string, cell: Omit<Cell, 'scorer'>): void =>
    void showPicked(`${scorer.title}: ${name}`, {
      kind: 'cell',
      study,
      bars,
      cell: { ...cell, scorer: scorer.id },
    });
  const chart = {
    evaluation,
    scorer,
    figures: figures[scorer.id],
    onSelect: (id: string) => choose({ scorer: id }),
  };
  return (
    <div className={styles.layout}>
      <Found>{`${scorer.title} catches ${formatCount(chart.figures.incidentsCaught)} of ${plural(evaluation.incidents.length, 'incident')}, and flags ${plural(chart.figures.falseAlarms, 'normal flow')}.`}</Found>
      <Panel
        title="ROC"
        note={scorer.title}
        figure
        actions={<Checkbox label="Log scale" checked={isLog} onChange={setLog} />}
      >
        <CurveChart kind="roc" isLog={isLog} {...chart} />
      </Panel>
      <Panel title="Precision and recall" note={scorer.title} figure>
        <CurveChart kind="precision" {...chart} />
      </Panel>
      <OperatingPoint
        evaluation={evaluation}
        scorer={scorer}
        tally={tallies[scorer.id]}
        figures={figures[scorer.id]}
        onShow={show}
      />
      <ScorerTable
        scorers={scorers}
        abstentions={evaluation.abstentions}
        figures={figures}
        selected={scorer.id}
      />
      <RecallTable
        evaluation={evaluation}
        tally={tallies[scorer.id]}
        figures={figures[scorer.id]}
        onShow={show}
      />
    </div>
  );
}

function Labelled(): ReactElement {
  const { source: chosen, budget } = useChoices();
  const source = chosen === 'labels' || chosen === 'file' ? chosen : 'none';
  const study = useStudy(source, MOST_SHARE);
  const results = useCase((state) => state.results);
  const thresholds = useCase(({ work }) => work.thresholds);
  // Curves do not depend on thresholds, so a dragged slider asks only for new tallies.
  const evaluate = useMemo(() => {
    let asked: Promise<Evaluation> | undefined;
    return results && (() => (asked ??= api.evaluation(study)));
  }, [study, results]);
  const { data, error, loading } = useEngine(() => {
    const bars = { thresholds, budget };
    return (
      evaluate &&
      evaluate().then(async (evaluation) => ({
        study,
        bars,
        evaluation,
        tallies: await api.tallies(study, bars),
      }))
    );
  }, [evaluate, study, thresholds, budget]);
  return (
    <>
      <TrainingBar
        study={study}
        sources={SOURCES}
        source={source}
        mostShare={MOST_SHARE}
        busy={loading && !!data && data.study !== study}
      />
      {error ? (
        <Failure message={error} />
      ) : data ? (
        <>
          <Cautions study={data.study} warnings={data.evaluation.warnings} />
          <Results {...data} />
        </>
      ) : (
        <Loading text={results ? 'Measuring' : 'Running the detectors'} />
      )}
    </>
  );
}

export function EvaluateView(): ReactElement {
  const hasLabels = useHasLabels();
  return (
    <View
      title="Evaluate"
      hint="How each detector does against the labels, whatever the filter. Click a count of errors to see its flows."
    >
      {hasLabels ? (
        <Labelled />
      ) : (
        <Empty
          icon={ChartSpline}
          title="This case has no labels"
          actions={
            <Button look="primary" icon={FileCheck} onClick={pickTruth}>
              Choose a truth file…
            </Button>
          }
        >
          Detectors are measured against a label column, or a truth file that lists the records of each
          incident: <code>{'{"incidents": {"scan": [12, 13]}, "ignore": []}'}</code>
        </Empty>
      )}
    </View>
  );
}
