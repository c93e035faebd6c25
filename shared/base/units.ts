/** 44,097. Not by Intl, which takes 20 ms to start on each thread. */
export function formatCount(value: number): string {
  const digits = String(Math.round(Math.abs(value))).replace('Infinity', '∞');
  return (value < 0 ? '-' : '') + digits.replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** 0.042, 4.2, 42, 4,200 */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 10 ? formatCount(value) : String(Number(value.toPrecision(2)));
}

/** "1 flow", "2,000 flows" */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

function scaled(value: number, units: readonly string[]): string {
  const step = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log10(value / 0.9995) / 3)));
  return formatNumber(value / 1000 ** step) + units[step];
}

/** 4.2k, for axes and tight cells. */
export function formatCompact(value: number): string {
  return (value < 0 ? '-' : '') + scaled(Math.abs(value), ['', 'k', 'M', 'G', 'T']);
}

/** 1.4 GB, in powers of 1000. */
export function formatBytes(bytes: number): string {
  return scaled(bytes, [' B', ' kB', ' MB', ' GB', ' TB']);
}

/** 20 ms, 20 s, 5 min, 24 h, 3 days */
export function formatDuration(seconds: number): string {
  if (seconds === 0) return '0 s';
  if (seconds < 1) return `${formatNumber(seconds * 1000)} ms`;
  if (seconds < 120) return `${formatNumber(seconds)} s`;
  if (seconds < 2 * 3600) return `${formatNumber(seconds / 60)} min`;
  if (seconds < 4 * 86400) return `${formatNumber(seconds / 3600)} h`;
  return `${formatNumber(seconds / 86400)} days`;
}

/** Never rounds to 0% or 100% what is not. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0001) return '<0.01%';
  if (share > 0.99 && share < 1) return `${Math.floor(share * 1000) / 10}%`;
  return `${formatNumber(share * 100)}%`;
}

export function formatBits(bits: number): string {
  const amount = formatNumber(Math.round(bits * 10) / 10);
  return `${amount} ${amount === '1' ? 'bit' : 'bits'}`;
}

export type Unit = 'count' | 'number' | 'bytes' | 'seconds' | 'share' | 'bits';

export const FORMAT: Readonly<Record<Unit, (value: number) => string>> = {
  count: formatCount,
  number: formatNumber,
  bytes: formatBytes,
  seconds: formatDuration,
  share: formatShare,
  bits: formatBits,
};

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
