import { ChevronsLeftRight, ChevronsRightLeft, Maximize } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import { formatCount, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { formatRate, orDash } from '@shared/methods/evaluation';
import type { NodeView, Study, Trace, TreeView } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Legend, Panel } from '../widgets/panel';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { Importance } from './importance';
import styles from './learn.module.css';
import { NodeDetail } from './node-detail';
import { PathDetail } from './path-detail';
import { TreeDiagram } from './tree-diagram';

type Leaf = NodeView & { place: number };

const OPEN_DEPTH = 3;
const SIDES = { rule: 'Rule', path: 'Flow’s path', features: 'Features' };

/** From the root to a node. A fork's "no" branch lies after the whole of its "yes" branch. */
function trailTo(nodes: NodeView[], node: number): number[] {
  const trail = [0];
  for (let place = 0, { fork } = nodes[0]; fork && place !== node; { fork } = nodes[place]) {
    trail.push((place = node < fork.no ? fork.yes : fork.no));
  }
  return trail;
}

function leafColumns({ classes, checkedOn }: TreeView): TableColumn<Leaf>[] {
  const right = ({ label, attacks, normals }: Leaf): number =>
    (label > 0 ? attacks : normals) / (attacks + normals);
  const checked: TableColumn<Leaf> = {
    title: checkedOn === 'held-out' ? 'Right, held out' : 'Right, training',
    width: 104,
    numeric: true,
    value: (leaf) => (Number.isNaN(right(leaf)) ? null : right(leaf)),
    cell: (leaf) => orDash(right(leaf), formatRate),
  };
  return [
    {
      title: 'Class',
      width: 150,
      value: ({ label }) => classes[label],
      cell: ({ label }) => (
        <span className={label > 0 ? styles.attack : 'soft'} title={classes[label]}>
          {classes[label]}
        </span>
      ),
    },
    { title: 'If', value: ({ conditions }) => allOf(...conditions) || 'always' },
    {
      title: 'Flows',
      width: 76,
      numeric: true,
      value: ({ flows }) => flows,
      cell: ({ flows }) => formatCount(flows),
    },
    ...(checkedOn === 'nothing' ? [] : [checked]),
  ];
}

function Explorer({ study, tree }: { study: Study; tree: TreeView }): ReactElement {
  const { nodes } = tree;
  const filter = useFilter();
  const leaves = useMemo(
    () =>
      nodes
        .flatMap((node, place) => (node.fork ? [] : { ...node, place }))
        .sort((a, b) => Math.sign(b.label) - Math.sign(a.label) || b.flows - a.flows),
    [nodes],
  );
  const [side, setSide] = useState<keyof typeof SIDES>('rule');
  const [chosen, setChosen] = useState(leaves[0].place);
  const [toggled, setToggled] = useState<Record<number, boolean>>({});
  const [isAllOpen, setAllOpen] = useState(false);
  const [fits, setFits] = useState(false);
  const [trace, setTrace] = useState<Trace>({ filter: '', place: 0 });
  const path = useEngine(
    () => (side === 'path' ? api.flowPath(study, { ...trace, filter: trace.filter || filter }) : null),
    [study, side, trace, filter],
  );

  const selected = side === 'path' && path.data ? path.data.leaf : chosen;
  const trail = trailTo(nodes, selected);
  const isOpen = (place: number): boolean =>
    trail.slice(0, -1).includes(place) ||
    (toggled[place] ?? (isAllOpen || trailTo(nodes, place).length <= OPEN_DEPTH));
  const open = new Set([...nodes.keys()].filter(isOpen));
  function select(node: number): void {
    setChosen(node);
    if (side === 'path') setSide('rule');
  }
  const columns = useMemo(() => leafColumns(tree), [tree]);
  const examples = tree.examples.reduce((sum, count) => sum + count, 0);

  return (
    <div className={styles.treeLayout}>
      <Panel
        title="Tree"
        note={`${plural(leaves.length, 'leaf', 'leaves')} from ${plural(examples, 'flow')} and ${plural(tree.features, 'feature')}`}
        figure
        actions={
          <>
            <Legend items={{ 'Attacks in training': 'var(--flagged)', Normal: 'var(--traffic)' }} />
            <IconButton
              icon={Maximize}
              label="Fit the tree in the panel"
              aria-pressed={fits}
              onClick={() => setFits(!fits)}
            />
            <IconButton
              icon={isAllOpen ? ChevronsRightLeft : ChevronsLeftRight}
              label={isAllOpen ? 'Fold the deep branches' : 'Unfold every branch'}
              onClick={() => (setAllOpen(!isAllOpen), setToggled({}))}
            />
          </>
        }
      >
        <TreeDiagram
          tree={tree}
          open={open}
          fits={fits}
          trail={trail}
          onSelect={select}
          onToggle={(node) => setToggled({ ...toggled, [node]: !open.has(node) })}
        />
      </Panel>
      <Panel
        title="Details"
        className={styles.side}
        actions={<Segmented label="Details" value={side} options={SIDES} onChange={setSide} />}
      >
        {side === 'rule' && (
          <NodeDetail
            study={study}
            tree={tree}
            trail={trail}
            onTrace={(flow) => (setTrace({ filter: `flow = ${flow}`, place: 0 }), setSide('path'))}
          />
        )}
        {side === 'path' && <PathDetail tree={tree} path={path} trace={trace} onTrace={setTrace} />}
        {side === 'features' && <Importance study={study} tree={tree} />}
      </Panel>
      <Panel
        title="Leaves as rules"
        note="Attacks first, then by the flows that they match"
        actions={<ExportRows label="rules" columns={columns} rows={leaves} />}
      >
        <Table
          label="Leaves"
          columns={columns}
          rows={leaves}
          isSelected={({ place }) => place === selected}
          onSelect={({ place }) => select(place)}
        />
      </Panel>
    </div>
  );
}

/** A different tree starts afresh, since its nodes have other places. */
export function TreeTab({ study, tree }: { study: Study; tree: TreeView }): ReactElement {
  return <Explorer key={tree.nodes.map(({ fork }) => fork?.question).join()} study={study} tree={tree} />;
}
