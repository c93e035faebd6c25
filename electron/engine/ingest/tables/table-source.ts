import type { Source } from '../files/source';
import { findLayout } from './planning/layout';
import { readTables } from './read-tables';

export const tableSource: Source = {
  recognises: (head) => findLayout(Buffer.from(head.buffer, head.byteOffset, head.length)) !== null,
  read: (files, options, work) => readTables(files, options, work),
};
