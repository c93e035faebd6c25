import type { ReactElement } from 'react';
import type { AffectedFinding, SuppressionEffect } from '@shared/api/suppressions';
import { formatCount, formatShare } from '@shared/base/units';
import { SeverityBadge } from '../widgets/badge';

const MOST_SHOWN = 50;

function Group({
  title,
  findings,
  note,
}: {
  title: string;
  findings: AffectedFinding[];
  note?: (finding: AffectedFinding) => string;
}): ReactElement | null {
  if (findings.length === 0) return null;
  return (
    <section className="stack" style={{ flex: 'none', gap: 5 }} aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      <ul className="stack" style={{ gap: 5 }}>
        {findings.slice(0, MOST_SHOWN).map((finding) => (
          <li key={finding.key} className="row">
            <SeverityBadge severity={finding.severity} />
            <span className="grow ellipsis" title={finding.title}>
              {finding.title}
            </span>
            <span className="number faint">{note?.(finding)}</span>
          </li>
        ))}
        {findings.length > MOST_SHOWN && (
          <li className="faint">and {formatCount(findings.length - MOST_SHOWN)} more</li>
        )}
      </ul>
    </section>
  );
}

export function AffectedFindings({
  effect,
  byDetector,
}: {
  effect: SuppressionEffect;
  byDetector: boolean;
}): ReactElement {
  const whyKept = ({ share }: AffectedFinding): string =>
    byDetector ? 'has other evidence' : `${formatShare(share)} of its flows match`;
  return (
    <>
      <Group title="Hidden" findings={effect.hidden} />
      <Group title="Still listed" findings={effect.spared} note={whyKept} />
    </>
  );
}
