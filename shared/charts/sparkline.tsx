import type { ReactElement } from 'react';
import { largest } from '../base/statistics';
import { barsPath } from './bars';

interface SparklineProps {
  values: readonly number[];
  /** For those who cannot see it. */
  label: string;
  width?: number;
  height?: number;
  color?: string;
}

export function Sparkline({
  values,
  label,
  width = 96,
  height = 20,
  color = 'var(--flagged)',
}: SparklineProps): ReactElement {
  const top = largest(values);
  return (
    <svg width={width} height={height} role="img" aria-label={label} style={{ flex: 'none' }}>
      <path d={`M0,${height - 0.5}H${width}`} stroke="var(--line-strong)" />
      <path d={barsPath(values, width, height, (value) => (height * value) / top)} fill={color} />
    </svg>
  );
}
