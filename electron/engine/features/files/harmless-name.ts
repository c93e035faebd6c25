const LONGEST_NAME = 60;

/**
 * A name that no system runs, hides or takes for a path or a device, whatever the capture calls the file: it begins
 * with the hash, and has one dot.
 */
export function harmlessName(name: string, sha256: string): string {
  const plain = name.replace(/[^\p{L}\p{N}-]+/gu, '_').slice(-LONGEST_NAME);
  return `${sha256.slice(0, 8)}${plain && '-'}${plain}.sample`;
}
