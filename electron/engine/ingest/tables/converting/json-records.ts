import { parseJsonLine } from '../cells/json';

const [QUOTE, BACKSLASH, LF, CR, SPACE, BRACKET, BRACKET_END, BRACE, BRACE_END] = Buffer.from('"\\\n\r []{}');
/** A comment or the fence of a code block may come first. */
const OPENING = /^\s*((\/\/|#|```)[^\n"[{]*\n\s*)*(\[\s*[{\]]|\{\s*")/;
const ADDRESS = /"(\d+\.\d+\.\d+\.\d+|[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]+)"/gi;

/** Finds the records in JSON that arrives in chunks. It only follows the nesting; each record is parsed later. */
export class JsonRecords {
  /** Per open level, whether it is an array. */
  private readonly levels: boolean[] = [];
  private inString = false;
  private escaped = false;
  /** The level of the open record, or -1. */
  private recordLevel = -1;
  private pieces: Buffer[] = [];

  /** Records are the outermost objects, or if `wrapped`, the outermost that stand in an array. */
  constructor(
    private readonly wrapped: boolean,
    private readonly onRecord: (record: Buffer) => void,
  ) {}

  get isCutShort(): boolean {
    return this.levels.length > 0;
  }

  get pendingBytes(): number {
    return this.pieces.reduce((sum, { length }) => sum + length, 0);
  }

  /** Line ends in `chunk` become spaces, so that each record is one line. */
  read(chunk: Buffer): void {
    const { levels } = this;
    let { inString, escaped } = this;
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === LF || byte === CR) chunk[at] = SPACE;
      if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (byte === QUOTE) inString = true;
      else if (byte === BRACE || byte === BRACKET) {
        if (byte === BRACE && this.recordLevel < 0 && (!this.wrapped || levels.at(-1)))
          [this.recordLevel, from] = [levels.length, at];
        levels.push(byte === BRACKET);
      } else if (byte === BRACE_END || byte === BRACKET_END) {
        levels.pop();
        if (levels.length !== this.recordLevel) continue;
        const last = chunk.subarray(from, at + 1);
        this.onRecord(this.pieces.length > 0 ? Buffer.concat([...this.pieces, last]) : last);
        [this.pieces, this.recordLevel] = [[], -1];
      }
    }
    if (this.recordLevel >= 0) this.pieces.push(chunk.subarray(from));
    Object.assign(this, { inString, escaped });
  }
}

/** How a file holds its records, if it is JSON that does not have one on each line. */
export function jsonShape(head: Buffer): 'series' | 'wrapped' | undefined {
  if (!OPENING.test(head.toString('utf8', 0, 1024))) return undefined;
  const outermost: Buffer[] = [];
  new JsonRecords(false, (record) => outermost.push(record)).read(Buffer.from(head));
  const isArray = head.indexOf(BRACKET) >= 0 && head.indexOf(BRACKET) < head.indexOf(BRACE);
  // Azure's records and the batches that CloudWatch sends through Firehose stand side by side, each with its list.
  if (isArray || head.includes('"flowTuples"') || head.includes('"logEvents"')) return 'wrapped';
  const lines = head
    .toString('utf8')
    .split('\n', 4)
    .map((line) => Buffer.from(line.trimEnd()));
  const wholeLines = lines.filter(
    (line) => line.at(-1) === BRACE_END && line[0] > SPACE && parseJsonLine(line, 0, line.length),
  );
  if (wholeLines.length > 1) return undefined;
  if (outermost.length > 1) return 'series';
  // A lone object with a list of objects holds the records, unless it names both ends itself.
  const [own, ...listed] = head.toString('utf8').split(/\[\s*\{/, 2);
  const isRecord = outermost.length === 1 && (listed.length === 0 || (own.match(ADDRESS)?.length ?? 0) >= 2);
  return !isRecord ? 'wrapped' : wholeLines.length === 1 ? undefined : 'series';
}
