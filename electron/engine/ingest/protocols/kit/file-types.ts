import { filetypemime } from 'magic-bytes.js';

/** How much of a file's start tells its type. */
export const HEAD_BYTES = 4096;

export function typeOfContent(head: Buffer): { type: string; mime: string } {
  const [mime = ''] = filetypemime(head);
  return { type: mime.startsWith('image/') ? 'image' : 'data', mime };
}
