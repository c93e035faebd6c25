import { ChevronDown, ChevronRight } from 'lucide-react';
import { useId, useEffect, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { PacketDetail, PacketPart } from '@shared/api/packets';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { HexDump } from '../widgets/hex-dump';
import { stepOfKey } from '../widgets/keys';
import { Loaded } from '../widgets/states';
import styles from './packets.module.css';

/** A line of the tree. Ids are the same from packet to packet, so a field stays chosen while stepping through. */
interface Line extends PacketPart {
  id: string;
  /** The id of its header, which for a header is its own. */
  layer: string;
  opens: boolean;
}

function linesOf({ layers }: PacketDetail): Line[] {
  return layers.flatMap(({ fields, ...header }, index) => {
    const layer = index === 0 ? 'frame' : `${index} ${header.name}`;
    return [
      { ...header, id: layer, layer, opens: fields.length > 0 },
      ...fields.map((field, at) => ({ ...field, id: `${layer} ${at}`, layer, opens: false })),
    ];
  });
}

function Dissection({ detail }: { detail: PacketDetail }): ReactElement {
  const [chosenId, setChosenId] = useState('');
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const activeId = useId();
  const lines = linesOf(detail);
  const innermost = lines.findLast((line) => line.opens)?.layer;
  const isOpen = (layer: string): boolean => toggled[layer] ?? layer === innermost;
  const setOpen = (layer: string, open: boolean): void => setToggled({ ...toggled, [layer]: open });
  const shown = lines.filter(({ id, layer }) => id === layer || isOpen(layer));
  const chosen = shown.find(({ id }) => id === chosenId);
  useEffect(
    () => void document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' }),
    [activeId, chosenId],
  );

  function pickByte(offset: number): void {
    const line = lines.findLast(({ start, end }) => offset >= start && offset < end);
    if (!line) return;
    setOpen(line.layer, true);
    setChosenId(line.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = stepOfKey(event.key, chosen ? shown.indexOf(chosen) : -1, shown.length);
    if (next !== null) setChosenId(shown[next].id);
    else if (chosen && (event.key === 'ArrowRight' || event.key === 'ArrowLeft')) {
      setOpen(chosen.layer, event.key === 'ArrowRight');
      if (event.key === 'ArrowLeft') setChosenId(chosen.layer);
    } else return;
    event.preventDefault();
  }

  return (
    <>
      <div
        className={styles.tree}
        role="tree"
        aria-label="Headers"
        aria-activedescendant={chosen && activeId}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {shown.map((line) => {
          const { id, layer, name, value, opens } = line;
          const Chevron = isOpen(layer) ? ChevronDown : ChevronRight;
          return (
            <div
              key={id}
              id={line === chosen ? activeId : undefined}
              role="treeitem"
              aria-level={id === layer ? 1 : 2}
              aria-expanded={opens ? isOpen(layer) : undefined}
              aria-selected={line === chosen}
              title={`${name} ${value}`}
              onClick={() => {
                setChosenId(id);
                if (opens) setOpen(layer, !isOpen(layer));
              }}
            >
              {opens && <Chevron size={12} aria-hidden />}
              <span>{name}</span>
              <span className="ellipsis">{value}</span>
            </div>
          );
        })}
      </div>
      <div className={styles.hex}>
        <HexDump label="Bytes" bytes={detail.bytes} marks={chosen ? [chosen] : []} onPick={pickByte} />
      </div>
    </>
  );
}

/** Decoded headers and bytes, each of which points at the other. */
export function PacketBytes({ packet }: { packet: number }): ReactElement {
  const query = useEngine(() => api.packetDetail(packet), [packet]);
  return (
    <div className={styles.bytes}>
      <Loaded query={query}>{(detail) => <Dissection detail={detail} />}</Loaded>
    </div>
  );
}
