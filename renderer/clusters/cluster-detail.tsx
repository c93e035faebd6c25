import { Columns2, Eye, ListFilter, X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatBits, formatCount, formatShare } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { ClusterLevel } from '@shared/methods/clusters';
import { api } from '../engine/connection';
import { FlowTable } from '../flows/flow-table';
import { useSummary, useTimeZone } from '../stores/case';
import { annotate } from '../stores/casework';
import { useKept } from '../stores/kept';
import { addClause, showView, useFilter } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { SeverityBadge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Legend, Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { Members, type Step } from './cluster-members';
import { ClusterTimeline } from './cluster-timeline';
import styles from './clusters.module.css';
import { FeatureCharts } from './feature-charts';
import { HostGraphChart } from './host-graph';
import { ORIGIN, SERIES, targetOf, titleOf, useClusterParameters, type ShownCluster } from './standing';

type Tab = 'features' | 'hosts' | 'behaviours' | 'flows' | 'notes';

const TITLES: Record<ClusterLevel, string> = {
  behaviours: 'Cluster',
  hosts: 'Host cluster',
  flows: 'Flow cluster',
};

function Heading({ cluster, colour }: { cluster: ShownCluster; colour: string }): ReactElement {
  const { name, description, evidence, known, odd, matching, flows, flagged, finding } = cluster;
  const share =
    flagged === 0 ? 'none is' : flagged === flows ? 'all are' : `${formatShare(flagged / flows)} are`;
  return (
    <section className={styles.heading} style={{ borderColor: colour }}>
      <h3>{name ? `${name}: ${description}` : description}</h3>
      <p className="soft">
        {flows === 1
          ? `Its flow scores ${formatBits(evidence)}, and is in ${flagged === 0 ? 'no' : 'a'} finding.`
          : `Its flows score ${formatBits(evidence)} on average, and ${share} in a finding.`}
        {known && ' It is marked as known.'}
        {odd && ' It counts as evidence, being small and unlike the rest.'}
        {matching < flows && ` The filter matches ${formatCount(matching)} of its flows.`}
      </p>
      {finding && (
        <p className="row" style={{ alignItems: 'baseline', marginTop: 4 }}>
          <SeverityBadge severity={finding.severity} />
          <button type="button" className="link" onClick={() => showView('findings', finding.key)}>
            {finding.title}
          </button>
        </p>
      )}
    </section>
  );
}

function Portrait({
  level,
  chosen,
  filter,
}: {
  level: ClusterLevel;
  chosen: ShownCluster[];
  filter: string;
}): ReactElement {
  const { span, flows } = useSummary();
  const zone = useTimeZone();
  const keys = chosen.map(({ key }) => key).join();
  const query = useEngine(() => api.clusterProfile(level, keys.split(','), filter), [level, keys, filter]);
  const titles = chosen.length > 1 ? chosen.map(({ id }) => `Cluster ${id}`) : ['This cluster'];
  return (
    <div className={styles.portrait}>
      {chosen.map((cluster, at) => (
        <Heading key={at} cluster={cluster} colour={SERIES[at]} />
      ))}
      {span && (
        <section className="stack" style={{ gap: 2 }}>
          <div className="row" style={{ justifyContent: 'space-between' }}>
            <h3 className="eyebrow">Flows over time, {zone}</h3>
            <Legend items={{ Flagged: 'var(--flagged)' }} />
          </div>
          {chosen.map((cluster, at) => (
            <ClusterTimeline
              key={at}
              filter={allOf(filter, targetOf(cluster).filter)}
              span={span}
              colour={SERIES[at]}
            />
          ))}
        </section>
      )}
      <Loaded query={query.data?.keys.length === chosen.length ? query : { ...query, data: undefined }}>
        {(profile) => (
          <>
            {profile.graphs.map((graph, at) => (
              <HostGraphChart key={at} graph={graph} colour={SERIES[at]} />
            ))}
            <FeatureCharts profile={profile} titles={titles} isSampled={flows > profile.sampled} />
          </>
        )}
      </Loaded>
    </div>
  );
}

interface DetailProps {
  level: ClusterLevel;
  /** The selected cluster, and the one that it is compared with. */
  chosen: ShownCluster[];
  comparing: boolean;
  onCompare: () => void;
}

export function ClusterDetail({ level, chosen, comparing, onCompare }: DetailProps): ReactElement {
  const [cluster] = chosen;
  const [tab, setTab] = useKept<Tab>('cluster tab', 'features');
  const { provides } = useSummary();
  const { known } = useClusterParameters();
  const filter = useFilter(ORIGIN);
  const target = targetOf(cluster);
  const tabs = {
    features: 'Features',
    ...(provides.addresses && { hosts: 'Hosts', behaviours: 'Behaviours' }),
    flows: 'Flows',
    notes: 'Notes',
  };
  const [drill, setDrill] = useState({ key: cluster.key, steps: [] as Step[] });
  const steps = drill.key === cluster.key && (tab === 'behaviours' || tab === 'flows') ? drill.steps : [];
  const setSteps = (next: Step[]): void => setDrill({ key: cluster.key, steps: next });
  const narrowed = allOf(filter, ...steps.map((step) => step.filter));

  function show(next: Tab): void {
    setSteps(steps.filter(({ of }) => next === 'flows' || (next === 'behaviours' && of === 'hosts')));
    setTab(next);
  }

  function stepDown(step: Step): void {
    setSteps([...steps, step]);
    setTab(step.of === 'hosts' ? 'behaviours' : 'flows');
  }

  function toggleKnown(): void {
    const others = known.filter((key) => key !== cluster.key);
    void attempt(
      api.changeParameters('cluster', { known: cluster.known ? others : [...others, cluster.key] }),
    );
  }

  return (
    <Panel title={`${provides.addresses ? TITLES[level] : 'Cluster'} ${cluster.id}`} figure>
      <div className={styles.tabs} data-not-in-figure>
        <Segmented<Tab> label="Show" value={tab} options={tabs} onChange={show} />
        {steps.map((step) => (
          <Button
            key={step.filter}
            icon={X}
            title="Show all again"
            onClick={() => setSteps(steps.filter((other) => other !== step))}
          >
            {step.label}
          </Button>
        ))}
      </div>
      {comparing && chosen.length < 2 && (
        <p role="status" className={styles.notice}>
          Select another cluster to compare with this one.
        </p>
      )}
      {tab === 'flows' ? (
        <FlowTable filter={allOf(narrowed, target.filter)} />
      ) : tab === 'hosts' || tab === 'behaviours' ? (
        <Members level={level} clusterKey={cluster.key} filter={narrowed} of={tab} onStep={stepDown} />
      ) : tab === 'notes' ? (
        <div className={styles.portrait}>
          <Heading cluster={cluster} colour={SERIES[0]} />
          <AnnotationEditor key={cluster.key} target={target} />
        </div>
      ) : (
        <Portrait {...{ level, chosen, filter }} />
      )}
      <footer className={styles.footer} data-not-in-figure>
        <input
          aria-label="Name of the cluster"
          placeholder="Name it"
          value={cluster.name ?? ''}
          onChange={(event) => annotate(target, { name: event.target.value })}
        />
        <Button
          icon={Eye}
          aria-pressed={cluster.known}
          title={`A known cluster goes to the end of the list${level === 'flows' ? ', and is no evidence' : ''}`}
          onClick={toggleKnown}
        >
          Known
        </Button>
        <Button icon={Columns2} aria-pressed={comparing} onClick={onCompare}>
          Compare
        </Button>
        <Button
          icon={ListFilter}
          title="Filter every view to this cluster"
          onClick={() =>
            addClause({ text: target.filter, label: `Cluster: ${titleOf(cluster)}`, origin: ORIGIN })
          }
        >
          Filter
        </Button>
      </footer>
    </Panel>
  );
}
