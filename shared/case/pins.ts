/** What a part of a pinned view can give away other than by its words. An element declares it with `data-reveals-…`. */
export const REVELATIONS = ['payload', 'addresses'] as const;
type Revelation = (typeof REVELATIONS)[number];

export const openingMark = (what: Revelation, frame: number[]): string =>
  `${what} ${frame.map(Math.round).join(' ')}`;
export const closingMark = (what: Revelation): string => `end of ${what}`;

/** Puts a plain box that says why in the place of each such part. */
export function withhold(svg: string, what: Revelation, why: string): string {
  const marks = new RegExp(`<!--(?:${what} (-?\\d+) (-?\\d+) (\\d+) (\\d+)|${closingMark(what)})-->`, 'g');
  let [kept, from, depth] = ['', 0, 0];
  for (const mark of svg.matchAll(marks)) {
    if (mark[1] === undefined) {
      if (--depth === 0) from = mark.index + mark[0].length;
    } else if (depth++ === 0) {
      const [x, y, width, height] = mark.slice(1).map(Number);
      kept += `${svg.slice(from, mark.index)}<svg x="${x}" y="${y}" width="${width}" height="${height}"><rect width="100%" height="100%" fill="#8884"/>`;
      kept += `<text x="50%" y="50%" text-anchor="middle" font-family="sans-serif" font-size="12" fill="#808899">${why}</text></svg>`;
    }
  }
  return depth === 0 ? kept + svg.slice(from) : '';
}

/** As an image, a drawing can run no script and load nothing. */
export function svgAddress(svg: string): string {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg.toWellFormed())}`;
}
