import { ByteQueue } from '../../streams/byte-queue';
import type { PassingFile } from '../kit/passing-file';
import { declaredName } from './file-names';
import { headEnd, readHeaders } from './headers';

const MAX_HEAD_BYTES = 1 << 14;
const LINE_BREAK = Buffer.from('\r\n');

/** Finds the files of a form as it passes (RFC 7578). Its other fields, passwords among them, are left alone. */
export class FormFiles {
  private readonly delimiter: Buffer;
  private readonly unread = new ByteQueue();
  private isInHead = false;
  private file?: PassingFile;

  constructor(
    boundary: string,
    private readonly openFile: (name: string) => PassingFile,
  ) {
    this.delimiter = Buffer.from(`\r\n--${boundary}`);
    // The first delimiter has no line before it.
    this.unread.push(LINE_BREAK);
  }

  add(bytes: Buffer): void {
    const { unread } = this;
    unread.push(bytes);
    for (let used = 1; used > 0; unread.drop(used))
      used = this.isInHead ? this.readHead(unread.bytes) : this.readContent(unread.bytes);
  }

  gap(): void {
    this.file?.add(this.unread.bytes);
    this.file?.gap();
    this.unread.drop();
    this.isInHead = false;
  }

  end(): void {
    this.gap();
    this.file?.finish(false);
  }

  private readHead(bytes: Buffer): number {
    const end = headEnd(bytes, 0);
    if (end < 0 && bytes.length < MAX_HEAD_BYTES) return 0;
    this.isInHead = false;
    if (end < 0) return bytes.length;
    const name = declaredName(readHeaders(bytes, 0, end)['content-disposition']);
    if (name) this.file = this.openFile(name);
    return end;
  }

  private readContent(bytes: Buffer): number {
    const { delimiter, file } = this;
    const found = bytes.indexOf(delimiter);
    const end = found < 0 ? Math.max(0, bytes.length - delimiter.length + 1) : found;
    file?.add(bytes.subarray(0, end));
    if (found < 0) return end;
    file?.finish(true);
    this.file = undefined;
    this.isInHead = true;
    return end + delimiter.length;
  }
}
