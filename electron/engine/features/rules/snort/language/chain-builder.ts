import { UserError } from '@shared/base/errors';
import {
  baseOf,
  BUFFER_KEYWORDS,
  CASELESS_BUFFERS,
  CONTENT_MODIFIERS,
  FIELD,
  PAYLOAD,
  SNORT_HEADER,
  TRANSFORMS,
} from './buffers';
import { numberOf, numberTest, type AmountReader } from './numbers';
import { listOf, Unsupported } from './options';
import { ContentBuilder, MODIFIERS } from './parse-content';
import { parsePcre } from './pcre';
import { byteExtract, byteJump, byteTest, isDataAt, lengthProbe } from './probes';
import type { Chain, Dialect, Step } from './signature';

const MOST_STEPS = 64;
const HEADER_BUFFERS = { snort2: SNORT_HEADER, snort3: 'http.header.raw', suricata: 'http.header' };

/** One choice of a buffer. The cursor starts afresh in each. */
interface Selection {
  buffer: string;
}

/** Older keywords that are a content and its buffer at once. */
const CONTENT_KEYWORDS = new Map([
  ['uricontent', 'http.uri'],
  ['filename', 'file.name'],
  ['tls.subject', 'tls.cert_subject'],
  ['tls.issuerdn', 'tls.cert_issuer'],
  ['tls.fingerprint', 'tls.cert_fingerprint'],
]);

/** Sorts the options that look into buffers by their buffer, which each language says in its own way. */
export class ChainBuilder {
  private readonly entries: { selection: Selection; step: Step | ContentBuilder }[] = [];
  /** The latest of each buffer, for options that name theirs. */
  private readonly selections = new Map<string, Selection>();
  private readonly variables: string[] = [];
  private sticky = this.selectionOf(PAYLOAD);
  private lastContent?: { selection: Selection; step: ContentBuilder };
  /** The last content or pattern since a buffer was chosen. What is relative goes on in its buffer. */
  private lastMatch?: { selection: Selection };

  constructor(private readonly dialect: Dialect) {}

  private readonly amountOf: AmountReader = (text, what) =>
    this.variables.includes(text) ? text : numberOf(text, what);

  /** False for an option of another kind. */
  add(name: string, value: string): boolean {
    const buffer = BUFFER_KEYWORDS.get(name);
    if (name === 'content' || CONTENT_KEYWORDS.has(name)) this.addContent(value, CONTENT_KEYWORDS.get(name));
    else if (MODIFIERS.has(name)) this.contentBefore(name).step.modify(name, value);
    else if (buffer) this.choose(name, value, buffer);
    else if (TRANSFORMS.has(name)) this.sticky.buffer += `|${name}`;
    else if (name === 'pcre') {
      const { pattern, buffer: flagged } = parsePcre(value);
      this.lastMatch = this.addStep(pattern, flagged);
    } else return this.addProbe(name, value);
    return true;
  }

  finish(): Chain[] {
    if (this.entries.length > MOST_STEPS)
      throw new UserError(`It has more than ${MOST_STEPS} contents and tests.`);
    const chains = new Map<Selection, Chain>();
    for (const { selection, step } of this.entries) {
      const buffer = (selection.buffer === 'http.header' && HEADER_BUFFERS[this.dialect]) || selection.buffer;
      const chain = chains.get(selection) ?? { buffer, steps: [] };
      chains.set(selection, chain);
      const ignoresCase = CASELESS_BUFFERS.includes(baseOf(chain.buffer));
      chain.steps.push(step instanceof ContentBuilder ? step.finish(ignoresCase) : step);
    }
    return [...chains.values()];
  }

  private addProbe(name: string, value: string): boolean {
    const { dialect, amountOf } = this;
    const [size, word] = listOf(value);
    if (name === 'byte_test') this.addStep(byteTest(value, amountOf));
    else if (name === 'byte_jump') this.addStep(byteJump(value, amountOf));
    else if (name === 'isdataat') this.addStep(isDataAt(value, dialect, amountOf));
    else if (name === 'byte_extract')
      this.variables.push(this.addStep(byteExtract(value, amountOf)).step.name);
    else if (name === 'bsize' || name === 'bufferlen')
      this.addStep(lengthProbe(numberTest(size, name), word === 'relative'));
    else if (name === 'urilen') {
      const isRaw = word ? word === 'raw' : dialect !== 'suricata';
      this.addStep(
        lengthProbe(numberTest(size, name, dialect === 'snort2')),
        isRaw ? 'http.uri.raw' : 'http.uri',
      );
    } else return false;
    return true;
  }

  private addContent(value: string, buffer?: string): void {
    const step = new ContentBuilder(value, this.dialect, this.amountOf);
    this.lastContent = { selection: buffer ? this.selectionOf(buffer) : this.sticky, step };
    this.lastMatch = this.lastContent;
    this.entries.push(this.lastContent);
  }

  private addStep<Kind extends Step>(step: Kind, buffer?: string): { selection: Selection; step: Kind } {
    const implied = (step.relative && this.lastMatch?.selection) || this.sticky;
    const entry = { selection: buffer ? this.selectionOf(buffer) : implied, step };
    this.entries.push(entry);
    return entry;
  }

  private choose(keyword: string, value: string, buffer: string): void {
    const [, field] = (/^http_(raw_)?header$/.test(keyword) && /^field\s+([\w-]+)$/.exec(value)) || [];
    const isPart = /^http_(raw_)?uri$/.test(keyword) && TRANSFORMS.has(`uri ${value}`);
    if (value !== '' && !field && !isPart) throw new Unsupported([`${keyword}:${value}`]);
    if (CONTENT_MODIFIERS.has(keyword) && this.dialect !== 'snort3') {
      this.contentBefore(keyword).selection = this.selectionOf(buffer);
      return;
    }
    this.sticky = {
      buffer: field ? FIELD + field.toLowerCase() : isPart ? `${buffer}|uri ${value}` : buffer,
    };
    this.selections.set(this.sticky.buffer, this.sticky);
    this.lastMatch = undefined;
  }

  private contentBefore(name: string): { selection: Selection; step: ContentBuilder } {
    if (!this.lastContent) throw new UserError(`Its ${name} follows no content.`);
    return this.lastContent;
  }

  private selectionOf(buffer: string): Selection {
    const selection = this.selections.get(buffer) ?? { buffer };
    this.selections.set(buffer, selection);
    return selection;
  }
}
