import { Columns2, Eye, ListFilter } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatBits, formatCount, formatShare } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { api } from '../engine/connection';
import { FlowTable } from '../flows/flow-table';
import { useSummary, useTimeZone } from '../stores/case';
import { annotate } from '../stores/casework';
import { useKept } from '../stores/kept';
import { addClause, useFilter } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { Button } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Legend, Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { ClusterTimeline } from './cluster-timeline';
import styles from './clusters.module.css';
import { FeatureCharts } from './feature-charts';
import { HostGraphChart } from './host-graph';
import { ORIGIN, SERIES, targetOf, titleOf, useClusterParameters, type ShownCluster } from './standing';

type Tab = 'features' | 'hosts' | 'flows' | 'notes';

function Heading({ cluster, colour }: { cluster: ShownCluster; colour: string }): ReactElement {
  const { name, description, bits, known, odd, matching, flows } = cluster;
  const standing = known ? ' Known, so no evidence.' : odd ? ' It counts as evidence.' : '';
  return (
    <section className={styles.heading} style={{ borderColor: colour }}>
      <h3>{name ? `${name}: ${description}` : description}</h3>
      <p className="soft">
        {formatBits(bits)}: with all that is like it, {formatShare(2 ** -bits)} of the traffic.{standing}
        {matching < flows && ` The filter matches ${formatCount(matching)} of its flows.`}
      </p>
    </section>
  );
}

function Portrait({
  chosen,
  tab,
  filter,
}: {
  chosen: ShownCluster[];
  tab: Tab;
  filter: string;
}): ReactElement {
  const { span, flows } = useSummary();
  const zone = useTimeZone();
  const keys = chosen.map(({ key }) => key).join();
  const query = useEngine(() => api.clusterProfile(keys.split(','), filter), [keys, filter]);
  const titles = chosen.length > 1 ? chosen.map(({ id }) => `Cluster ${id}`) : ['This cluster'];
  return (
    <div className={styles.portrait}>
      {chosen.map((cluster, at) => (
        <Heading key={at} cluster={cluster} colour={SERIES[at]} />
      ))}
      {tab === 'features' && span && (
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
        {(profile) =>
          tab === 'features' ? (
            <FeatureCharts profile={profile} titles={titles} isSampled={flows > profile.sampled} />
          ) : (
            <>
              {profile.graphs.map((graph, at) => (
                <HostGraphChart key={at} graph={graph} colour={SERIES[at]} />
              ))}
              <small className="faint">
                Filled dots are inside hosts. Thicker lines carry more flows. A click opens the host.
              </small>
            </>
          )
        }
      </Loaded>
    </div>
  );
}

interface DetailProps {
  /** The selected cluster, and the one that it is compared with. */
  chosen: ShownCluster[];
  comparing: boolean;
  onCompare: () => void;
}

export function ClusterDetail({ chosen, comparing, onCompare }: DetailProps): ReactElement {
  const [cluster] = chosen;
  const [tab, setTab] = useKept<Tab>('cluster tab', 'features');
  const { provides } = useSummary();
  const { known } = useClusterParameters();
  const filter = useFilter(ORIGIN);
  const target = targetOf(cluster);
  const tabs = {
    features: 'Features',
    ...(provides.addresses && { hosts: 'Hosts' }),
    flows: 'Flows',
    notes: 'Notes',
  };

  function toggleKnown(): void {
    const others = known.filter((key) => key !== cluster.key);
    void attempt(
      api.changeParameters('cluster', { known: cluster.known ? others : [...others, cluster.key] }),
    );
  }

  return (
    <Panel
      title={`Cluster ${cluster.id}`}
      figure
      actions={<Segmented<Tab> label="Show" value={tab} options={tabs} onChange={setTab} />}
    >
      {comparing && chosen.length < 2 && (
        <p role="status" className={styles.notice}>
          Select another cluster to compare with this one.
        </p>
      )}
      {tab === 'flows' ? (
        <FlowTable filter={allOf(filter, target.filter)} />
      ) : tab === 'notes' ? (
        <div className={styles.portrait}>
          <Heading cluster={cluster} colour={SERIES[0]} />
          <AnnotationEditor key={cluster.key} target={target} />
        </div>
      ) : (
        <Portrait {...{ chosen, tab, filter }} />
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
          title="A known cluster is no evidence"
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
