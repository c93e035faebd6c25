import clsx from 'clsx';
import type { ReactElement } from 'react';
import { capitalised } from '@shared/base/units';
import type { ReportTable } from '../report';

/** Cells up to this length, such as addresses and times, are never broken. */
const SHORT = 24;

/** A severity or a verdict. */
export function Badge({ word }: { word: string }): ReactElement {
  return <span className={`badge ${word}`}>{capitalised(word)}</span>;
}

export function Table({ table: { header, rows, numeric = [] } }: { table: ReportTable }): ReactElement {
  const classOf = (cell: string, at: number): string | undefined =>
    clsx(
      numeric.includes(at) && 'number',
      cell.length <= SHORT && 'short',
      (header[at] === 'SHA-256' || header[at] === 'Indicator') && 'hash',
      cell === 'Attack' && 'attack',
    ) || undefined;
  return (
    <table>
      <thead>
        <tr>
          {header.map((title, at) => (
            <th key={at} className={numeric.includes(at) ? 'number' : undefined}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, line) => (
          <tr key={line}>
            {row.map((cell, at) => (
              <td key={at} className={classOf(cell, at)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Particulars({ lines }: { lines: string[] }): ReactElement | null {
  if (lines.length === 0) return null;
  return (
    <ul className="particulars">
      {lines.map((line, at) => (
        <li key={at}>{line}</li>
      ))}
    </ul>
  );
}

export function TrafficKey(): ReactElement {
  return (
    <>
      <i className="swatch" style={{ background: 'var(--traffic)' }} />
      All traffic. <i className="swatch" style={{ background: 'var(--flagged)' }} />
      In a finding.
    </>
  );
}
