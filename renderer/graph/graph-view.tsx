import { CircleCheck, FilterX } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { Graph, GraphNode, GraphPart, GraphQuery } from '@shared/api/graph';
import { sumOf } from '@shared/base/statistics';
import { plural } from '@shared/base/units';
import { findingsOn } from '@shared/findings/gravity';
import { api } from '../engine/connection';
import { useKept } from '../stores/kept';
import { useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Segmented } from '../widgets/fields';
import { Found } from '../widgets/found';
import { Legend, Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { GraphChart } from './graph-chart';
import styles from './graph.module.css';
import { ROW_HEIGHT, untangled } from './layout';
import { filterTo, FindingKey, findPart, PartDetail } from './part-detail';

const GRAINS = { fit: 'Fit', fine: 'More rows' };
const FINE_ROWS = 80;
/** What the rest of the window takes of its height, about. */
const OTHER_ROWS = 15;
const COLOURS = {
  High: 'var(--high)',
  Medium: 'var(--medium)',
  Low: 'var(--low)',
  'No finding': 'var(--traffic)',
};

const membersOf = (nodes: GraphNode[]): number => sumOf(nodes, ({ members }) => members);

function gistOf({ clients, parties, edges }: Graph): string {
  const { length } = findingsOn(edges);
  const talk = `${plural(membersOf(clients), 'host calls', 'hosts call')} ${plural(membersOf(parties), 'party', 'parties')}`;
  return `${talk}, with ${length > 0 ? plural(length, 'finding') : 'no finding'} between them.`;
}

function AllFindings({ graph }: { graph: Graph }): ReactElement {
  const findings = findingsOn(graph.edges);
  return (
    <Panel title="Findings on the lines" className={styles.side}>
      {findings.length > 0 ? (
        <div className={styles.detail}>
          <FindingKey findings={findings} />
        </div>
      ) : (
        <Empty icon={CircleCheck} title="None in this selection">
          Click a host or a line to see what it holds.
        </Empty>
      )}
    </Panel>
  );
}

function Talkers({ rows }: { rows: number }): ReactElement {
  const filter = useFilter();
  const asked = useMemo((): GraphQuery => ({ filter, rows }), [filter, rows]);
  // The query comes back with its graph, since only that one knows the nodes' keys.
  const answer = useEngine(async () => ({ query: asked, graph: untangled(await api.graph(asked)) }), [asked]);
  const [picked, setPicked] = useState<GraphPart>();
  return (
    <Loaded query={answer}>
      {({ query, graph }) => {
        if (graph.edges.length === 0)
          return (
            <Empty icon={FilterX} title="Nobody talks here">
              No flow that passes the filter has two addresses.
            </Empty>
          );
        const found = picked && findPart(graph, picked);
        return (
          <div className="row grow" style={{ alignItems: 'stretch' }} aria-busy={answer.loading}>
            <Found>{gistOf(graph)}</Found>
            <Panel title="Who talks to whom" className="grow" figure>
              <Sized>
                {(size) => (
                  <GraphChart
                    {...{ graph, size }}
                    picked={found && picked}
                    onPick={(part) =>
                      setPicked(
                        part.client === picked?.client && part.party === picked?.party ? undefined : part,
                      )
                    }
                    onOpen={(part) => (setPicked(undefined), filterTo(query, graph, part))}
                  />
                )}
              </Sized>
              <footer className={styles.legend}>
                <Legend items={COLOURS} />
                <span className="grow ellipsis number">
                  Thicker: more flows. Dashed: all failed. A square is several.
                </span>
              </footer>
            </Panel>
            {found ? (
              <PartDetail
                {...{ query, graph, ...found }}
                part={picked}
                onClose={() => setPicked(undefined)}
              />
            ) : (
              <AllFindings graph={graph} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

export function GraphView(): ReactElement {
  const [grain, setGrain] = useKept<keyof typeof GRAINS>('graph grain', 'fit');
  return (
    <View
      title="Graph"
      hint="Clients on the left, whom they called on the right. Click a host, a group or a line; double-click to open it up."
      needs="addresses"
      actions={<Segmented label="Detail" value={grain} options={GRAINS} onChange={setGrain} />}
    >
      <Talkers rows={grain === 'fine' ? FINE_ROWS : Math.floor(innerHeight / ROW_HEIGHT) - OTHER_ROWS} />
    </View>
  );
}
