import { Boxes } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { ClusterOverview as Overview } from '@shared/api/clusters';
import { formatCount, plural } from '@shared/base/units';
import { levelOfKey, type ClusterLevel } from '@shared/methods/clusters';
import { api } from '../engine/connection';
import { useSummary } from '../stores/case';
import { useKept } from '../stores/kept';
import { setFocus, useFilter, useInspectorFollows, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { AfterDetector, Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { ClusterControls } from './cluster-controls';
import { ClusterDetail } from './cluster-detail';
import { ClusterList } from './cluster-list';
import { ClusterOverview } from './cluster-overview';
import styles from './clusters.module.css';
import { ORIGIN, useShownClusters, type ShownCluster } from './standing';

function foundIn(level: ClusterLevel, clusters: ShownCluster[]): string {
  const flagged = formatCount(clusters.filter(({ finding }) => finding).length);
  if (level !== 'hosts')
    return `The ${level} fall into ${plural(clusters.length, 'cluster')}, and findings lie in ${flagged} of them.`;
  const groups = plural(new Set(clusters.map(({ island }) => island)).size, 'peer group');
  const apart = clusters.filter(({ isApart }) => isApart).length;
  return `The hosts form ${groups}, and ${apart === 0 ? 'no host' : plural(apart, 'host')} ${apart > 1 ? 'sit' : 'sits'} apart.`;
}

function Panels({
  overview: { level, layout, noise },
  clusters,
}: {
  overview: Overview;
  clusters: ShownCluster[];
}): ReactElement {
  const focus = useSelection((state) => state.focus);
  const [comparedKey, setComparedKey] = useState<string>();
  const matching = useMemo(() => clusters.filter((cluster) => cluster.matching > 0), [clusters]);
  const selected = matching.find(({ key }) => key === focus) ?? matching.at(0);
  useInspectorFollows(selected?.key);
  const compared = matching.find(({ key }) => key === comparedKey);
  const chosen = [...new Set([selected, compared])].filter((cluster) => cluster !== undefined);
  const unplaced = clusters.length - layout.bubbles.length;
  return (
    <div className={styles.layout}>
      <Found>{foundIn(level, matching)}</Found>
      <ClusterList clusters={matching} total={clusters.length} selected={selected} />
      <Panel
        title="Overview"
        note={[
          level === 'flows'
            ? noise > 0
              ? `${plural(noise, 'flow')} of noise`
              : 'No noise'
            : `Sized by ${level === 'hosts' ? 'hosts' : 'flows'}`,
          ...(unplaced > 0 ? [`${formatCount(unplaced)} not drawn`] : []),
        ].join('; ')}
        figure
      >
        <Sized>
          {(size) => <ClusterOverview key={level} {...{ level, layout, clusters, chosen, size }} />}
        </Sized>
      </Panel>
      {selected ? (
        <ClusterDetail
          level={level}
          chosen={chosen}
          comparing={!!compared}
          onCompare={() => setComparedKey(compared ? undefined : selected.key)}
        />
      ) : (
        <Panel title="Cluster">
          <Empty title="No cluster selected">Its features, hosts and flows appear here.</Empty>
        </Panel>
      )}
    </div>
  );
}

const NONE: Overview['clusters'] = [];

function Clusters(): ReactElement {
  const filter = useFilter(ORIGIN);
  const { provides } = useSummary();
  const focus = useSelection((state) => state.focus);
  const [picked, setPicked] = useKept<ClusterLevel>('cluster level', 'behaviours');
  // A note or a pin leads here with a cluster of any level.
  const level = !provides.addresses ? 'flows' : focus ? levelOfKey(focus) : picked;
  const onLevel = (next: ClusterLevel): void => (setPicked(next), setFocus(null));
  const query = useEngine(() => api.clusterOverview(level, filter), [level, filter]);
  const clusters = useShownClusters(query.data?.clusters ?? NONE);
  return (
    <>
      <ClusterControls
        level={level}
        onLevel={provides.addresses ? onLevel : undefined}
        count={plural(clusters.filter(({ odd }) => odd).length, 'cluster')}
      />
      <Loaded query={query}>
        {(overview) =>
          clusters.length > 0 ? (
            <Panels {...{ overview, clusters }} />
          ) : (
            <Empty icon={Boxes} title="No clusters">
              {overview.level === 'hosts'
                ? 'No address lies in the home networks.'
                : 'No flows are alike enough to form one. Lower MinPts or Eps, or try k-prototypes.'}
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export function ClustersView(): ReactElement {
  return (
    <View
      title="Clusters"
      hint="Each bubble is a group that acts alike, in the colour of its gravest finding. Click one, or lasso several."
    >
      <AfterDetector id="cluster">
        <Clusters />
      </AfterDetector>
    </View>
  );
}
