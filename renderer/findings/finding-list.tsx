import { useVirtualizer } from '@tanstack/react-virtual';
import { StickyNote } from 'lucide-react';
import { memo, useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { formatNumber } from '@shared/base/units';
import { Sparkline } from '@shared/charts/sparkline';
import type { Finding } from '@shared/findings/finding';
import type { RankedFinding } from '@shared/findings/ranking';
import { KnownBadge } from '../rules/known-matches';
import { useAnnotation } from '../stores/casework';
import { setFocus } from '../stores/selection';
import { Badge, SeverityBadge, VerdictBadge } from '../widgets/badge';
import { stepOfKey } from '../widgets/keys';
import styles from './findings.module.css';

const ROW_HEIGHT = 52;

const idOf = ({ key }: Finding): string => `finding-${key}`;

const Row = memo(function Row({
  finding,
  bits,
  top,
  selected,
}: {
  finding: Finding;
  bits: number;
  top: number;
  selected: boolean;
}): ReactElement {
  const annotation = useAnnotation({ kind: 'finding', key: finding.key });
  return (
    <div
      id={idOf(finding)}
      role="option"
      aria-selected={selected}
      data-verdict={annotation?.verdict}
      className={styles.item}
      style={{ top, height: ROW_HEIGHT }}
      onClick={() => setFocus(finding.key)}
    >
      <SeverityBadge severity={finding.severity} />
      <div>
        <strong className="ellipsis" title={finding.title}>
          {finding.title}
        </strong>
        <div className="row" style={{ gap: 5 }}>
          <KnownBadge findingKey={finding.key} />
          {finding.inBaseline === 'running' && !annotation?.verdict && <Badge>Still running</Badge>}
          {annotation?.verdict && <VerdictBadge verdict={annotation.verdict} />}
          {annotation?.note && <StickyNote size={12} className="faint" aria-label="Has a note" />}
          <small className="ellipsis faint">{finding.why}</small>
        </div>
      </div>
      <Sparkline values={finding.activity} label="When it happened, across the whole capture" />
      <span className="number">
        {!finding.isOwn && <b>{formatNumber(bits)}</b>}{' '}
        <small className="faint">{finding.isOwn ? 'yours' : 'bits'}</small>
      </span>
    </div>
  );
});

export function FindingList({
  findings,
  selected,
}: {
  findings: RankedFinding[];
  selected?: RankedFinding;
}): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: findings.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const current = findings.findIndex(({ index }) => index === selected?.index);
  useEffect(() => {
    if (current >= 0) virtual.scrollToIndex(current);
  }, [current, virtual]);

  function onKeyDown(event: KeyboardEvent): void {
    const next = stepOfKey(event.key, current, findings.length);
    if (next === null) return;
    event.preventDefault();
    setFocus(findings[next].finding.key);
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label="Findings"
      aria-activedescendant={selected && idOf(selected.finding)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const { finding, bits } = findings[index];
          return (
            <Row key={finding.key} finding={finding} bits={bits} top={start} selected={index === current} />
          );
        })}
      </div>
    </div>
  );
}
