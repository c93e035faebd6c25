import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import { formatDuration } from '@shared/base/units';
import { describeTechniques } from '@shared/findings/techniques';
import { chronologyLead, JUST_BEFORE, leftOut } from '../finding-facts';
import type { Report, ReportStep } from '../report';
import { Badge, Particulars } from './parts';

function Step({ step, zone }: { step: ReportStep; zone: string }): ReactElement {
  const { span, title, rank, severity, verdict, note, particulars, before, techniques } = step;
  const [day, clock] = span ? formatTime(span.start, zone).split(' ') : [];
  return (
    <li>
      {span && (
        <time>
          <b>{clock}</b>
          {day}
          {span.end - span.start >= 1 && <span>for {formatDuration(span.end - span.start)}</span>}
        </time>
      )}
      <div className={`step at-${severity}`}>
        <p className="what">{title}</p>
        <p className="marks">
          {rank && (
            <>
              <a className="badge" href={`#finding-${rank}`}>
                Finding {rank}
              </a>
              <Badge word={severity} />
            </>
          )}
          {verdict && <span className={`badge ${verdict}`}>Verdict: {verdict}</span>}
          {techniques.length > 0 && <small>ATT&CK {describeTechniques(techniques)}</small>}
        </p>
        <Particulars lines={particulars} />
        {before.length > 0 && <h4>{JUST_BEFORE}</h4>}
        <Particulars lines={before} />
        {note && <p className="note">{note}</p>}
      </div>
    </li>
  );
}

export function Chronology({ report }: { report: Report }): ReactElement | null {
  if (report.incidents.length === 0) return null;
  return (
    <section>
      <h2>What happened</h2>
      <p className="soft">{chronologyLead(report)}</p>
      {report.incidents.map(({ title, steps, left }, at) => (
        <div key={at} className="incident">
          {title && <h3>{title}</h3>}
          <ol>
            {steps.map((step, place) => (
              <Step key={place} step={step} zone={report.timeZone} />
            ))}
          </ol>
          {left > 0 && <p className="soft">{leftOut(left)}</p>}
        </div>
      ))}
    </section>
  );
}
