import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { NewRule, Rule, RuleImport } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { formatBytes } from '@shared/base/units';
import { decodeStored } from '../../base/stored/stored-file';
import { fileFault, listFiles } from '../../ingest/files/files';
import type { InputFile } from '../../ingest/files/source';
import { unpack } from '../../ingest/files/unpack';
import { RULE_BOOK_FORMAT } from './rule-book';
import { readSnortRules, type RuleFile } from './snort/language/read-rules';

export interface RuleFiles extends Pick<RuleImport, 'unusable' | 'assumed' | 'warnings'> {
  rules: (NewRule & Partial<Rule>)[];
}

const MOST_BYTES = 200_000_000;

/** The texts within files, folders and archives. */
class TextGatherer {
  readonly files: RuleFile[] = [];
  readonly warnings: string[] = [];
  private bytes = 0;

  async add(file: InputFile, scratchFolder: string): Promise<void> {
    const { files, warnings, faults } = await unpack(file, { scratchFolder });
    if (files.length === 0 && !file.inFolder)
      throw faults[0] ?? new UserError(`${file.name}: it holds no files`);
    this.warnings.push(...warnings, ...faults.map(({ message }) => `${message}; skipped`));
    for (const { name, plainPath, inFolder } of files) {
      try {
        if ((this.bytes += (await stat(plainPath)).size) > MOST_BYTES)
          throw new UserError(`${name}: files of rules may have up to ${formatBytes(MOST_BYTES)} in all.`);
        const bytes = await readFile(plainPath);
        // Windows' editors and shells may save as UTF-16.
        const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(
          bytes,
        );
        this.files.push({
          name,
          text,
          set: file.inFolder ? dirname(file.path) : inFolder ? file.path : undefined,
        });
      } catch (error) {
        throw fileFault(name, error);
      }
    }
  }
}

/** A set may come with other JSON. */
const isBook = ({ text, set }: RuleFile): boolean =>
  (set === undefined ? /^\s*\{/ : /^\s*\{\s*"oddflow"/).test(text);

/** Reads rule books and sets of Snort rules, told apart by how they begin. */
export async function readRuleFiles(paths: string[]): Promise<RuleFiles> {
  const gatherer = new TextGatherer();
  const listed = listFiles(paths);
  const scratchFolder = await mkdtemp(join(tmpdir(), 'oddflow-'));
  try {
    for (const file of listed) await gatherer.add(file, scratchFolder);
  } finally {
    await rm(scratchFolder, { recursive: true, force: true });
  }
  const { files, warnings } = gatherer;
  const booked = files.filter(isBook).flatMap(({ name, text }) =>
    decodeStored(RULE_BOOK_FORMAT, Buffer.from(text), name).rules.map((rule) => ({
      ...rule,
      source: rule.source ?? name,
    })),
  );
  const { rules, unusable, assumed, foreign } = readSnortRules(files.filter((file) => !isBook(file)));
  const refusal = (name: string): string =>
    `${name}: this is no rule book, and holds no Snort or Suricata rule`;
  if (foreign.length === files.length) throw new UserError(refusal(listed[0].name));
  for (const { name, set } of foreign) if (set === undefined) warnings.push(`${refusal(name)}; skipped`);
  if (files.every((file) => !isBook(file)) && rules.length + unusable.length === 0)
    warnings.push(`${listed[0].name}: it holds no rule that is not commented out`);
  return { rules: [...booked, ...rules], unusable, assumed, warnings };
}
