import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import type { FlowPath, Trace, TreeView } from '@shared/methods/learning';
import { useTimeZone } from '../stores/case';
import { inspectFlow } from '../stores/selection';
import type { Query } from '../stores/use-engine';
import { IconButton } from '../widgets/button';
import { Facts } from '../widgets/panel';
import styles from './learn.module.css';

interface PathDetailProps {
  tree: TreeView;
  path: Query<FlowPath>;
  trace: Trace;
  onTrace: (trace: Trace) => void;
}

function Steps({ tree: { nodes, classes }, path }: { tree: TreeView; path: FlowPath }): ReactElement {
  const zone = useTimeZone();
  const { label } = nodes[path.leaf];
  return (
    <div className="grow scroll padded stack" style={{ gap: 12 }}>
      <button
        type="button"
        className="link"
        style={{ overflowWrap: 'anywhere' }}
        onClick={() => inspectFlow(path.flow)}
      >
        {path.text}
      </button>
      <Facts
        items={{
          Began: path.start !== null && formatTime(path.start, zone),
          'The tree says': <b className={label > 0 ? styles.attack : undefined}>{classes[label]}</b>,
          'Known to be': path.truth,
        }}
      />
      <ol className={styles.rule} aria-label="Path">
        {path.steps.map(({ node, value, answer }) => (
          <li key={node}>
            <span className="eyebrow">{answer ? 'yes' : 'no'}</span>
            <span>
              <code>{nodes[node].fork?.question}</code>
              <div className="faint">
                It is {value}. {nodes[node].fork?.about}
              </div>
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** Steps through the flows of a filter of its own, or else of the shared one. */
export function PathDetail({ tree, path: { data, error }, trace, onTrace }: PathDetailProps): ReactElement {
  const step = (by: number) => (): void => onTrace({ ...trace, place: (data?.place ?? 0) + by });
  return (
    <>
      <div className={`row ${styles.stepper}`}>
        <input
          className="grow mono"
          aria-label="Flows to trace"
          placeholder="Any, or: record = 120"
          spellCheck={false}
          value={trace.filter}
          onChange={({ target }) => onTrace({ filter: target.value, place: 0 })}
        />
        <output className="faint number">
          {data && `${formatCount(data.place + 1)} of ${formatCount(data.among)}`}
        </output>
        <span className="row" style={{ gap: 0 }}>
          <IconButton icon={ChevronLeft} label="Previous flow" disabled={!data} onClick={step(-1)} />
          <IconButton icon={ChevronRight} label="Next flow" disabled={!data} onClick={step(1)} />
        </span>
      </div>
      {data ? (
        <Steps tree={tree} path={data} />
      ) : (
        <p className="padded soft" role="status">
          {error ?? 'Tracing…'}
        </p>
      )}
    </>
  );
}
