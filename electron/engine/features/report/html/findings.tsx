import { Fragment, type ReactElement } from 'react';
import { formatBits, formatCount, formatNumber } from '@shared/base/units';
import { ComparisonChart } from '@shared/charts/comparison-chart';
import { Sparkline } from '@shared/charts/sparkline';
import { signedBits } from '@shared/findings/reasons';
import { factsOf } from '../finding-facts';
import type { ReportFinding } from '../report';
import { Badge, Particulars, Table } from './parts';

export function Ranking({ findings }: { findings: ReportFinding[] }): ReactElement {
  const judged = findings.some(({ verdict }) => verdict);
  return (
    <table className="ranking">
      <thead>
        <tr>
          <th className="number">#</th>
          <th>Severity</th>
          <th>Finding</th>
          <th>When</th>
          <th className="number">Flows</th>
          <th className="number">Bits</th>
          {judged && <th>Verdict</th>}
        </tr>
      </thead>
      <tbody>
        {findings.map(({ rank, severity, title, activity, flows, bits, verdict, note, tags, detail }) => (
          <tr key={rank}>
            <td className="number">{rank}</td>
            <td>
              <Badge word={severity} />
            </td>
            <td>
              {detail ? (
                <a href={`#finding-${rank}`}>{title}</a>
              ) : (
                <>
                  {title}
                  <small>{[note, ...tags].filter(Boolean).join(' · ')}</small>
                </>
              )}
            </td>
            <td width={84}>
              <Sparkline values={activity} width={72} height={14} label="Activity over the whole time" />
            </td>
            <td className="number">{formatCount(flows)}</td>
            <td className="number">{bits === null ? '–' : formatNumber(bits)}</td>
            {judged && <td>{verdict && <Badge word={verdict} />}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function FindingInFull({
  finding,
  zone,
}: {
  finding: ReportFinding;
  zone: string;
}): ReactElement | null {
  const {
    rank,
    title,
    why,
    severity,
    bits,
    verdict,
    tags,
    note,
    reasons,
    comparison,
    couldAlsoBe,
    checkNext,
    detail,
  } = finding;
  if (!detail) return null;
  return (
    <article className="finding" id={`finding-${rank}`}>
      <header>
        <div className="marks">
          <span className="badge rank">Finding {rank}</span>
          <Badge word={severity} />
          <span className="badge">{bits === null ? 'Made by the analyst' : formatBits(bits)}</span>
          {verdict && <span className={`badge ${verdict}`}>Verdict: {verdict}</span>}
          {tags.map((tag) => (
            <span key={tag} className="badge">
              {tag}
            </span>
          ))}
        </div>
        <h3>{title}</h3>
        <p>{why}</p>
      </header>

      {note && (
        <p className="note">
          <b>Analyst’s note.</b> {note}
        </p>
      )}
      {bits !== null && (
        <div className="columns">
          <div>
            <h4>Why, in bits</h4>
            <dl className="pairs reasons">
              {reasons.map((reason, at) => (
                <Fragment key={at}>
                  <dt className={reason.counts && reason.bits > 0 ? 'adds' : undefined}>
                    {signedBits(reason)}
                  </dt>
                  <dd>{reason.text}</dd>
                </Fragment>
              ))}
            </dl>
            <h4>Check next</h4>
            <ul>
              {checkNext.map((step, at) => (
                <li key={at}>{step}</li>
              ))}
            </ul>
          </div>
          <div>
            {comparison && (
              <>
                <h4>Against comparable traffic</h4>
                <ComparisonChart comparison={comparison} width={290} height={124} />
              </>
            )}
            <h4>Could also be</h4>
            <p>{couldAlsoBe}</p>
          </div>
        </div>
      )}
      <div className="evidence">
        <h4>Evidence for finding {rank}</h4>
        <dl className="pairs">
          {factsOf(finding, zone).map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
        <Particulars lines={detail.particulars} />
        {detail.examples.rows.length > 0 && <Table table={detail.examples} />}
        {detail.excerpt && <pre>{detail.excerpt}</pre>}
      </div>
    </article>
  );
}
