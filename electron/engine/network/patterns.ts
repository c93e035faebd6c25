/** One pattern that matches whatever any of these does. A text is a pattern's source. */
export const anyOf = (...patterns: (RegExp | string)[]): RegExp =>
  new RegExp(patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|'));

/** The source of a pattern for any of these words. */
export const words = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;
