import { Boxes } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { ClusterOverview as Overview } from '@shared/api/clusters';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useFilter, useInspectorFollows, useSelection } from '../stores/selection';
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

function Panels({
  overview: { layout, noise },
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
      <Found>{`The flows fall into ${plural(matching.length, 'cluster')}, and findings lie in ${formatCount(matching.filter(({ flagged }) => flagged > 0).length)} of them.`}</Found>
      <ClusterList clusters={matching} total={clusters.length} selected={selected} />
      <Panel
        title="Overview"
        note={`${noise > 0 ? `${plural(noise, 'flow')} of noise` : 'No noise'}${unplaced > 0 ? `; ${formatCount(unplaced)} clusters not drawn` : ''}`}
        figure
      >
        <Sized>{(size) => <ClusterOverview {...{ layout, clusters, chosen, size }} />}</Sized>
      </Panel>
      {selected ? (
        <ClusterDetail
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
  const query = useEngine(() => api.clusterOverview(filter), [filter]);
  const clusters = useShownClusters(query.data?.clusters ?? NONE);
  return (
    <>
      <ClusterControls count={plural(clusters.filter(({ odd }) => odd).length, 'cluster')} />
      <Loaded query={query}>
        {(overview) =>
          clusters.length > 0 ? (
            <Panels {...{ overview, clusters }} />
          ) : (
            <Empty icon={Boxes} title="No clusters">
              No flows are alike enough to form one. Lower MinPts or Eps, or try k-prototypes.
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
      hint="Each bubble is a group of flows that are alike, and lies near groups like it. Small groups unlike all others are the surprising ones."
    >
      <AfterDetector id="cluster">
        <Clusters />
      </AfterDetector>
    </View>
  );
}
