import { filetypemime } from 'magic-bytes.js';
import { kindOfMediaType } from '../../../network/media-types';
import { hasWord, uint16 } from './bytes';
import { mediaTypeOfText } from './text-types';

/** Just small enough for Node's pool of buffers. */
const HEAD_BYTES = 4000;
/** A disc image says what it is only after 16 sectors, which are nearly always empty (ECMA-119). */
const DISC_MARK = { at: 16 * 2048 + 1, word: 'CD001' };

/** How much of a file's start tells its type, by its first byte. */
export const headBytesFor = (first: number): number =>
  first === 0 ? DISC_MARK.at + DISC_MARK.word.length : HEAD_BYTES;

const UNKNOWN = 'application/octet-stream';
const ZIP = 'PK\x03\x04';

/** What the library lacks, or cannot tell apart. */
const STARTS: [start: string, mediaType: string][] = [
  ['\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', 'application/x-cfb'],
  ['L\0\0\0\x01\x14\x02\0', 'application/x-ms-shortcut'],
  ['MSCF\0\0\0\0', 'application/vnd.ms-cab-compressed'],
  ['\xfd7zXZ\0', 'application/x-xz'],
  ['\x28\xb5\x2f\xfd', 'application/zstd'],
  ['!<arch>\n', 'application/x-archive'],
  ['\xed\xab\xee\xdb', 'application/x-rpm'],
  ['dex\n0', 'application/x-dex'],
  ['\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d', 'application/onenote'],
  ['\x7fELF', 'application/x-executable'],
  ['\xce\xfa\xed\xfe', 'application/x-mach-binary'],
  ['\xcf\xfa\xed\xfe', 'application/x-mach-binary'],
  ['\xca\xfe\xba\xbe\0\0\0\x02', 'application/x-mach-binary'],
  ['\xca\xfe\xba\xbe', 'application/java-vm'],
  ['\x1f\x9d', 'application/x-compress'],
  ['%PDF-', 'application/pdf'],
  ['{\\rt', 'application/rtf'],
];

/** By the names of a zip file's first members. */
const ZIPPED: [member: RegExp, mediaType: string][] = [
  [/AndroidManifest\.xml|classes\.dex/, 'application/vnd.android.package-archive'],
  [/META-INF\/MANIFEST\.MF|WEB-INF\//, 'application/java-archive'],
  [/\[Content_Types\]\.xml|_rels\/\.rels/, 'application/vnd.openxmlformats-officedocument'],
  [/mimetypeapplication\/vnd\.oasis\.opendocument/, 'application/vnd.oasis.opendocument'],
];

/** Two letters alone begin one in 65,536 encrypted bodies, so the header must point at its PE signature. */
function isWindowsProgram(head: Buffer): boolean {
  const POINTER_AT = 0x3c;
  if (!hasWord(head, 0, head.length, 'MZ') || head.length < POINTER_AT + 4) return false;
  const at = head.readUInt32LE(POINTER_AT);
  return hasWord(head, at, head.length, 'PE\0\0') || (at + 4 > head.length && at < 1 << 16);
}

const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 26);

/** The text, if it is any. Windows' scripts are often UTF-16. */
function textIn(head: Buffer): string | undefined {
  if (uint16(head, 0) === 0xfffe) return head.toString('utf16le', 2);
  // C programs tend to send their terminator along.
  for (let at = 0; at < head.length - 1; at++) if (isControl(head[at])) return undefined;
  return head.toString('latin1', hasWord(head, 0, head.length, '\xef\xbb\xbf') ? 3 : 0);
}

function mediaTypeOf(head: Buffer): string {
  if (head.length === 0) return UNKNOWN;
  for (const [start, mediaType] of STARTS) if (hasWord(head, 0, head.length, start)) return mediaType;
  if (hasWord(head, DISC_MARK.at, head.length, DISC_MARK.word)) return 'application/x-iso9660-image';
  if (isWindowsProgram(head)) return 'application/x-dosexec';
  if (hasWord(head, 0, head.length, ZIP)) {
    const names = head.toString('latin1');
    return ZIPPED.find(([member]) => member.test(names))?.[1] ?? 'application/zip';
  }
  const text = textIn(head);
  if (text !== undefined) return mediaTypeOfText(text);
  // A server runs such a file whatever picture it begins with.
  if (head.includes('<?php')) return 'text/x-php';
  return filetypemime(head).find((guess) => !/^text|json|xml$/.test(guess)) ?? UNKNOWN;
}

export function typeOfContent(head: Buffer): { type: string; mime: string } {
  const mime = mediaTypeOf(head);
  return { type: kindOfMediaType(mime), mime };
}
