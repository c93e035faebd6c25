import { memo, useEffect, useRef, type ReactElement } from 'react';
import type { StreamPart } from '@shared/api/streams';
import { plural } from '@shared/base/units';
import { runsOf, type Coding } from './codings';
import styles from './packets.module.css';

interface TurnsProps {
  parts: StreamPart[];
  coding: Coding;
  /** Places in the stream, each of `length` bytes, and the one that the search is at. */
  hits: number[];
  length: number;
  current?: number;
}

/** One page of a stream. */
export const StreamTurns = memo(function StreamTurns({
  parts,
  coding,
  hits,
  length,
  current,
}: TurnsProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(
    () => void scroller.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' }),
    [parts, coding, current],
  );
  return (
    <div
      ref={scroller}
      className={styles.stream}
      role="group"
      aria-label="Stream"
      data-reveals-payload
      tabIndex={0}
    >
      {parts.map(({ at, frame, fromResponder, skipped, missing, bytes }) => {
        const own = hits.filter((hit) => hit + length > at && hit < at + bytes.length).map((hit) => hit - at);
        return (
          <div key={at} className={styles.turn}>
            <span className="faint number">
              {frame} {fromResponder ? '←' : '→'}
            </span>
            <pre className={fromResponder ? styles.responder : styles.originator}>
              {missing > 0 && <em>{plural(missing, 'byte')} not in the capture</em>}
              {skipped > 0 && <em>Continued after {plural(skipped, 'byte')}</em>}
              <span>
                {runsOf(bytes, coding, own, length, skipped).map(({ text, hit }, place) =>
                  hit === undefined ? (
                    text
                  ) : (
                    <mark key={place} aria-current={at + hit === current || undefined}>
                      {text}
                    </mark>
                  ),
                )}
              </span>
            </pre>
          </div>
        );
      })}
    </div>
  );
});
