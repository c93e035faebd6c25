import type { Source } from '../files/source';
import { conversionOf, utf16Of } from './converting/convert';
import { isSyslog } from './planning/inner-logs';
import { findLayout } from './planning/layout';
import { readTables } from './read-tables';

function isTable(head: Buffer): boolean {
  const encoding = utf16Of(head);
  const text = encoding ? Buffer.from(new TextDecoder(encoding).decode(head)) : head;
  return conversionOf(text) !== undefined || findLayout(text) !== null || isSyslog(text);
}

export const tableSource: Source = {
  recognises: (head) => isTable(Buffer.from(head.buffer, head.byteOffset, head.length)),
  read: (files, options, work) => readTables(files, options, work),
};
