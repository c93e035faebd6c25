import clsx from 'clsx';
import { ChevronRight, ZoomIn } from 'lucide-react';
import { useState, type PointerEvent, type ReactElement } from 'react';
import type { MapQuery, PrefixNode } from '@shared/api/map';
import { plural } from '@shared/base/units';
import { registrationOf } from '@shared/network/address-registry';
import { formatBlock, isIpv4, networkCovers, networkOf, networks } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { useChoices, type Pane, type Target } from './choices';
import { OutcomeIcon, OutcomeLegend, outcomeOf } from './legend';
import styles from './map.module.css';
import { pickBlocks, usePickedBlocks } from './picks';
import { shadeScale, useShades } from './shades';
import { BlockTip } from './tips';

const ALL_IPV6 = '::/0';
/** Heights at which a node has room for its name, and for its figures too. */
const ROOM = { name: 15, figures: 48 };
/** The root is a narrow strip, as the path above the tree names it. */
const ROOT_WIDTH = 22;
const SUBNET_PREFIX = 64;

interface NodesProps {
  pane: Pane;
  nodes: PrefixNode[];
  zoomTo: (block: string) => void;
}

function Nodes({ pane, nodes, zoomTo }: NodesProps): ReactElement {
  const [measure, target] = [useChoices((now) => now.measure), useChoices((now) => now.target)];
  const [shades, picked] = [useShades(), usePickedBlocks(pane).map(formatBlock)];
  const shown = nodes.length > 1 ? nodes.slice(1) : nodes;
  const scale = shadeScale(shown.filter(({ flows }) => flows > 0).map((node) => node[measure]));
  const columns = Math.max(1, ...nodes.map(({ depth }) => depth));

  function nodeOf(node: PrefixNode, at: number, width: number, height: number): ReactElement {
    const [network] = networks(node.block);
    const isStrip = node.depth === 0 && nodes.length > 1;
    const columnWidth = (width - ROOT_WIDTH) / columns;
    const left = node.depth === 0 ? 0 : ROOT_WIDTH + (node.depth - 1) * columnWidth;
    const isLeaf = (nodes[at + 1]?.depth ?? 0) <= node.depth;
    const tall = (node.to - node.from) * height;
    const outcome = outcomeOf(node.flows, node.failures);
    const step = scale.stepOf(Math.max(scale.least, Math.min(scale.most, node[measure])));
    const shade =
      node.flows === 0 ? shades.unlit : shades[outcome === 'failed' ? 'failed' : 'succeeded'][step];
    const canZoom = node.depth > 0 && network.prefix < 128;
    const tip = (event: PointerEvent): void =>
      showTip(event, <BlockTip key={node.block} block={network} side={pane.side} />);
    return (
      <div
        key={node.block}
        className={clsx(styles.node, node.flows === 0 && 'faint')}
        style={{
          left,
          top: node.from * height,
          height: tall,
          width: isStrip ? ROOT_WIDTH : isLeaf ? width - left : columnWidth,
        }}
        data-found={(target && isLeaf && networkCovers(network, target.network)) || undefined}
        onPointerMove={tip}
        onPointerLeave={hideTip}
      >
        <i style={{ background: shade }} />
        <button
          type="button"
          aria-label={`${node.block}, ${plural(node.flows, 'flow')}`}
          aria-pressed={picked.includes(node.block)}
          onClick={() => pickBlocks(pane, [network])}
          onDoubleClick={() => canZoom && zoomTo(node.block)}
        >
          {!isStrip && tall >= ROOM.name && (
            <span className="row" style={{ gap: 4 }}>
              {node.flows > 0 && <OutcomeIcon outcome={outcome} />}
              <span className="ellipsis">{node.block}</span>
            </span>
          )}
          {!isStrip && tall >= ROOM.figures && (
            <>
              <span className="ellipsis soft">{registrationOf(network)?.name}</span>
              <span className="ellipsis soft">
                {network.prefix < 128 && `${plural(node.hosts, 'host')}, `}
                {plural(node.flows, 'flow')}
              </span>
            </>
          )}
        </button>
        {canZoom && (
          <button
            type="button"
            aria-label={`Zoom into ${node.block}`}
            onClick={() => zoomTo(node.block)}
            data-not-in-figure
          >
            {tall >= ROOM.name && <ZoomIn size={12} aria-hidden />}
          </button>
        )}
      </div>
    );
  }

  return (
    <>
      <Sized style={{ margin: '0 8px 8px' }}>
        {({ width, height }) => nodes.map((node, at) => nodeOf(node, at, width, height))}
      </Sized>
      <OutcomeLegend {...{ measure, scale }} />
    </>
  );
}

/** A host is shown among those of its subnet. */
function pathTo(target: Target | null, { side }: Pane): string[] {
  if (target?.realm !== side.realm || isIpv4(target.network.words)) return [ALL_IPV6];
  const { words, prefix } = target.network;
  return [...new Set([ALL_IPV6, formatBlock(networkOf(words, prefix === 128 ? SUBNET_PREFIX : prefix))])];
}

/** IPv6 as a tree that branches by hex digit, from left to right. */
export function PrefixTree({ pane, query }: { pane: Pane; query: MapQuery }): ReactElement {
  const target = useChoices((now) => now.target);
  const [zoomed, setZoomed] = useState<{ path: string[]; after: Target | null }>();
  const path = zoomed?.after === target ? zoomed.path : pathTo(target, pane);
  const setPath = (next: string[]): void => setZoomed({ path: next, after: target });
  const root = path[path.length - 1];
  const tree = useEngine(() => api.mapTree(query, pane.side, root), [query, pane.side, root]);
  const top = tree.data?.at(0)?.block;
  return (
    <div
      className="stack grow"
      style={{ gap: 0 }}
      data-reveals-addresses={pane.side.realm === 'home' || undefined}
    >
      <nav className={styles.path} aria-label={`Path in ${pane.title.toLowerCase()}`}>
        {path.map((block, at) => (
          <span key={block} className="row" style={{ gap: 2 }}>
            {at > 0 && <ChevronRight size={12} aria-hidden />}
            <button
              type="button"
              className={clsx('ellipsis', block !== root && 'link')}
              disabled={block === root}
              onClick={() => setPath(path.slice(0, at + 1))}
            >
              {at === 0 ? 'All addresses' : block}
            </button>
          </span>
        ))}
        {top && top !== root && <span className="ellipsis faint">&nbsp;within {top}</span>}
      </nav>
      <Loaded query={tree}>
        {(nodes) =>
          nodes.length > 0 ? (
            <Nodes {...{ pane, nodes }} zoomTo={(block) => setPath([...new Set([...path, block])])} />
          ) : (
            <Empty title="No IPv6 here">
              No flow that passes the filter has an IPv6 address on this side.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
