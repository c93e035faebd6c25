import type { Traffic } from '@engine/traffic/traffic';

/** Captured text may hold escape sequences, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`oddflow: ${printable(message)}\n`);
}

export function warnOfInput({ health, files }: Traffic): void {
  health.warnings.forEach(warn);
  if (health.holdsNetflow)
    warn(
      `${files[0].name}: it holds NetFlow or IPFIX datagrams; read the flows that they report with --netflow`,
    );
}

/** One line that rewrites itself. Logs and pipes get none. */
export function showProgress(stage: string, done: number): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${stage} ${Math.round(100 * done)}%`);
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

/** Asks at the terminal, and shows nothing of what is typed. */
export async function askUnseen(question: string): Promise<string> {
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin, terminal: true });
  clearProgress();
  process.stderr.write(printable(question));
  const answer = await new Promise<string>((resolve) =>
    lines.on('line', resolve).on('close', () => resolve('')),
  );
  lines.close();
  process.stderr.write('\n');
  return answer;
}

/** Columns of numbers are set flush right. */
export function printTable(header: string[], rows: string[][]): void {
  const lines = [header, ...rows].map((row) => row.map(printable));
  const columns = header.map((_, column) => ({
    width: lines.reduce((widest, row) => Math.max(widest, row[column].length), 0),
    numeric: rows.every((row) => /^[\d.,%-]*$/.test(row[column])),
  }));
  for (const row of lines) {
    const cells = columns.map(({ width, numeric }, at) =>
      numeric ? row[at].padStart(width) : row[at].padEnd(width),
    );
    console.log(cells.join('  ').trimEnd());
  }
}
