import {
  Activity,
  useRef,
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { FlowInspector, useIsInspectorLarge } from '../packets/flow-inspector';
import { useKept } from '../stores/kept';
import { useSelection } from '../stores/selection';
import styles from './shell.module.css';

/** The inspector's share of the height. */
const SHARE = { least: 0.25, usual: 0.55, most: 0.8, step: 0.05 };

/** The view, and under or in place of it the flow that is being inspected. */
export function InspectorFrame({ children }: { children: ReactNode }): ReactElement {
  const inspected = useSelection((state) => state.inspected);
  const isLarge = useIsInspectorLarge() && inspected !== null;
  const [share, setShare] = useKept('inspector share', SHARE.usual);
  const pane = useRef<HTMLDivElement>(null);
  const resize = (wanted: number): void => setShare(Math.max(SHARE.least, Math.min(SHARE.most, wanted)));

  function onPointerMove({ currentTarget, pointerId, clientY }: PointerEvent): void {
    const room = pane.current?.parentElement?.getBoundingClientRect();
    if (room && currentTarget.hasPointerCapture(pointerId)) resize((room.bottom - clientY) / room.height);
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'ArrowUp') resize(share + SHARE.step);
    if (key === 'ArrowDown') resize(share - SHARE.step);
  }

  return (
    <>
      {/* Hidden so, the view keeps its place but takes no keys: no verdict goes to a finding that is out of sight. */}
      <Activity mode={isLarge ? 'hidden' : 'visible'}>{children}</Activity>
      {inspected !== null && (
        <div ref={pane} className={styles.inspector} style={{ height: `${isLarge ? 100 : 100 * share}%` }}>
          {!isLarge && (
            <div
              className={styles.divider}
              role="separator"
              aria-label="Height of the flow’s pane"
              aria-valuenow={Math.round(100 * share)}
              tabIndex={0}
              onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
              {...{ onPointerMove, onKeyDown }}
            />
          )}
          <FlowInspector flow={inspected} />
        </div>
      )}
    </>
  );
}
