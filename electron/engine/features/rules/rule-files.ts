import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { NewRule, Rule, RuleImport } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { formatBytes } from '@shared/base/units';
import { decodeStored } from '../../base/stored/stored-file';
import { fileFault } from '../../ingest/files/files';
import { RULE_BOOK_FORMAT } from './rule-book';
import { readSnortRules } from './snort/read-rules';

interface RuleFiles extends Pick<RuleImport, 'unusable' | 'assumed'> {
  rules: (NewRule & Partial<Rule>)[];
}

const LARGEST_FILE = 100_000_000;

async function readText(path: string): Promise<{ name: string; text: string }> {
  const name = basename(path);
  try {
    if ((await stat(path)).size > LARGEST_FILE)
      throw new UserError(`${name}: a file of rules may have up to ${formatBytes(LARGEST_FILE)}.`);
    const bytes = await readFile(path);
    // Windows' editors and shells may save as UTF-16.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return { name, text: new TextDecoder(encoding).decode(bytes) };
  } catch (error) {
    throw error instanceof UserError ? error : fileFault(name, error);
  }
}

/** Reads rule books and Snort files, told apart by how they begin. */
export async function readRuleFiles(paths: string[]): Promise<RuleFiles> {
  const files = await Promise.all(paths.map(readText));
  const isBook = ({ text }: { text: string }): boolean => /^\s*\{/.test(text);
  const booked = files.filter(isBook).flatMap(({ name, text }) =>
    decodeStored(RULE_BOOK_FORMAT, Buffer.from(text), name).rules.map((rule) => ({
      ...rule,
      source: rule.source ?? name,
    })),
  );
  const snort = readSnortRules(files.filter((file) => !isBook(file)));
  return { ...snort, rules: [...booked, ...snort.rules] };
}
