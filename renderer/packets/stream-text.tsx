import { Copy, MessageSquareOff } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { FlowDetail } from '@shared/api/packets';
import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { copyText } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Legend } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { endText } from './flow-target';
import styles from './packets.module.css';

const SIDES = { both: 'Both', originator: 'Originator', responder: 'Responder' };

/** What the two sides said, reassembled. */
export function StreamText({ detail: { flow, ends } }: { detail: FlowDetail }): ReactElement {
  const query = useEngine(() => api.flowStream(flow), [flow]);
  const [side, setSide] = useState<keyof typeof SIDES>('both');
  return (
    <Loaded query={query}>
      {({ turns, isCut }) => {
        if (turns.length === 0) {
          return (
            <Empty icon={MessageSquareOff} title="No content">
              Neither side sent data, or the capture kept only headers.
            </Empty>
          );
        }
        const shown = turns.filter(
          ({ fromResponder }) => side === 'both' || fromResponder === (side === 'responder'),
        );
        return (
          <>
            <div className={styles.stream} role="group" aria-label="Stream" data-reveals-payload tabIndex={0}>
              {shown.map(({ packet, frame, fromResponder, missing, text }) => (
                <div key={packet} className={styles.turn}>
                  <span className="faint number">
                    {frame} {fromResponder ? '←' : '→'}
                  </span>
                  <pre className={fromResponder ? styles.responder : styles.originator}>
                    {missing > 0 && <em>{plural(missing, 'byte')} not in the capture</em>}
                    <span>{text}</span>
                  </pre>
                </div>
              ))}
              {shown.length === 0 && <p className="faint padded">The {side} sent no data.</p>}
              {isCut && (
                <p className="faint padded">Only the start is shown. Export the flow for all of it.</p>
              )}
            </div>
            <footer className={styles.footer}>
              <Legend
                items={{
                  [`From ${endText(ends[0])}`]: 'var(--series-2)',
                  [`From ${endText(ends[1])}`]: 'var(--series-1)',
                }}
              />
              <span className="grow" />
              <Segmented label="Side" value={side} options={SIDES} onChange={setSide} />
              <IconButton
                icon={Copy}
                label="Copy the text"
                onClick={() => void copyText(shown.map(({ text }) => text).join(''), 'the stream')}
              />
            </footer>
          </>
        );
      }}
    </Loaded>
  );
}
