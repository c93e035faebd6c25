import type { ReactElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { formatTime } from '@shared/base/time';
import { svgAddress } from '@shared/case/pins';
import { IpSpaceChart } from '@shared/charts/ip-space-chart';
import { TimelineChart } from '@shared/charts/timeline-chart';
import tokens from '@shared/charts/tokens.css?raw';
import { HOW_TO_READ } from '../finding-facts';
import type { Report, ReportSection } from '../report';
import { hostsSection, indicatorsSection, notesSection } from '../tables';
import { Chronology } from './chronology';
import { FindingInFull, Ranking } from './findings';
import { Table, TrafficKey } from './parts';
import styles from './report.css?raw';

const PAGE_WIDTH = 720;
/** A shorter table is kept on one page with its heading. */
const LONG_TABLE = 12;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function Section({ section: { title, lead, table } }: { section: ReportSection }): ReactElement | null {
  if (table.rows.length === 0) return null;
  return (
    <section className={table.rows.length < LONG_TABLE ? 'whole' : undefined}>
      <h2>{title}</h2>
      <p className="soft">{lead}</p>
      <Table table={table} />
    </section>
  );
}

function Summary({
  report: { summary, conclusion, points, overview, caveats, timeline, timeZone },
}: {
  report: Report;
}): ReactElement {
  return (
    <section>
      <h2>Summary</h2>
      {summary && <p className="note">{summary}</p>}
      <p className="conclusion">{conclusion}</p>
      {points.length > 0 && (
        <ul>
          {points.map((point, at) => (
            <li key={at}>{point}</li>
          ))}
        </ul>
      )}
      <p className="soft">{overview}</p>
      {caveats.length > 0 && (
        <ul className="caveats">
          {caveats.map((caveat, at) => (
            <li key={at}>{caveat}</li>
          ))}
        </ul>
      )}
      {timeline && (
        <figure>
          <TimelineChart
            series={timeline.flows}
            measure="flows"
            range={timeline.range}
            zone={timeZone}
            width={PAGE_WIDTH}
            height={110}
          />
          <figcaption>
            Flows by the time they began ({timeZone}), on a square-root scale. <TrafficKey />
          </figcaption>
        </figure>
      )}
    </section>
  );
}

function Body({ report }: { report: Report }): ReactElement {
  const { title, createdAt, timeZone, figures, findings, ipSpace, pins, sections, appendix } = report;
  return (
    <body>
      <header>
        <p className="eyebrow">
          Oddflow · {formatTime(createdAt, timeZone, 'minute')} {timeZone}
        </p>
        <h1>{title}</h1>
        <dl className="figures">
          {figures.map(({ label, value }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </header>
      <Summary report={report} />
      <Section section={hostsSection(report)} />
      <Chronology report={report} />
      <Section section={indicatorsSection(report)} />
      {findings.length > 0 && (
        <section>
          <h2>Findings</h2>
          <p className="soft">{HOW_TO_READ}</p>
          <Ranking findings={findings} />
          {findings.map((finding) => (
            <FindingInFull key={finding.rank} finding={finding} zone={timeZone} />
          ))}
        </section>
      )}
      {ipSpace && (
        <section className="whole">
          <h2>IP map</h2>
          <figure>
            <div className="sides">
              {ipSpace.sides.map((side) => (
                <div key={side.title}>
                  <p className="soft">{side.title}</p>
                  <IpSpaceChart {...side} size={500} />
                </div>
              ))}
            </div>
            <figcaption>
              {ipSpace.caption} <TrafficKey />
            </figcaption>
          </figure>
        </section>
      )}
      {pins.length > 0 && (
        <section>
          <h2>Pinned views</h2>
          {pins.map(({ view, caption, filter, svg }, at) => (
            <figure key={at}>
              <img src={svgAddress(svg)} alt={view} />
              <figcaption>
                <b>{view}.</b> {caption}
                {filter && <div>Filter: {filter}</div>}
              </figcaption>
            </figure>
          ))}
        </section>
      )}
      {[notesSection(report), ...sections, ...appendix].map((section) => (
        <Section key={section.title} section={section} />
      ))}
    </body>
  );
}

/** One file with no script, which loads nothing. React escapes every text that goes into it. */
export function reportHtml(report: Report): string {
  return `<!doctype html>\n${renderToStaticMarkup(
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="generator" content="Oddflow" />
        <title>{report.title}</title>
        <style>{tokens + styles}</style>
      </head>
      <Body report={report} />
    </html>,
  )}\n`;
}
