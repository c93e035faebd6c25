import type { Top } from '@shared/api/hosts';

/** Of the codes below `count` that weigh more than 0, the heaviest; ties in order of code. Linear in `count`. */
export function heaviest(count: number, weightOf: (code: number) => number, limit: number): Top<number> {
  let kept: { code: number; weight: number }[] = [];
  let [total, bar] = [0, 0];
  const cut = (): typeof kept => kept.sort((a, b) => b.weight - a.weight || a.code - b.code).slice(0, limit);
  for (let code = 0; code < count; code++) {
    const weight = weightOf(code);
    if (weight > 0) total++;
    if (!(weight > bar) || kept.push({ code, weight }) < 2 * limit) continue;
    kept = cut();
    bar = kept[limit - 1].weight;
  }
  return { total, rows: cut().map(({ code }) => code) };
}

export function mapTop<From, To>({ total, rows }: Top<From>, convert: (row: From) => To): Top<To> {
  return { total, rows: rows.map((row) => convert(row)) };
}
