import { interpolateLab, piecewise, quantize } from 'd3';
import { useMemo } from 'react';
import { usePalette } from '../stores/theme';

export const SHADE_STEPS = 7;
/** A scale spans at least this much, so that nearly equal values look alike. */
const LEAST_RATIO = 10;

/** From the least value to the most. */
export interface Shades {
  succeeded: string[];
  failed: string[];
  /** For what is neither selected nor within the time being played. */
  unlit: string;
}

export function useShades(): Shades {
  const palette = usePalette();
  return useMemo(() => {
    const mix = (from: string, to: string, share: number): string =>
      interpolateLab(palette.color(from), palette.color(to))(share);
    const ramp = (...stops: string[]): string[] => quantize(piecewise(interpolateLab, stops), SHADE_STEPS);
    // Failures are mostly scanning, and stay grey so that warm colours are left to findings.
    return {
      succeeded: ramp(
        mix('series-1', 'surface', 0.78),
        mix('series-1', 'surface', 0.25),
        mix('series-1', 'text', 0.3),
      ),
      failed: ramp(
        mix('text-faint', 'surface', 0.86),
        mix('text-faint', 'surface', 0.35),
        palette.color('text-soft'),
      ),
      unlit: mix('text-faint', 'surface', 0.92),
    };
  }, [palette]);
}

/** Logarithmic, between the least and the most that is shown. */
export interface ShadeScale {
  least: number;
  most: number;
  stepOf: (value: number) => number;
}

export function shadeScale(values: number[]): ShadeScale {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  const least = values.reduce((a, b) => Math.min(a, b), Math.floor(most / LEAST_RATIO));
  const range = Math.log1p(most) - Math.log1p(least) || 1;
  const stepOf = (value: number): number =>
    Math.round(((SHADE_STEPS - 1) * (Math.log1p(value) - Math.log1p(least))) / range);
  return { least, most, stepOf };
}
