import { writeFileSync } from 'node:fs';
import { parseNetwork, IPV4_PREFIX } from '@shared/network/addresses';

/** A value of the MaxMind DB format: a text under 29 bytes, a 32-bit number, or a map of these. */
function encode(value): Buffer {
  if (typeof value === 'string') return Buffer.from([0x40 | Buffer.byteLength(value), ...Buffer.from(value)]);
  if (typeof value === 'number') return Buffer.from([0xc4, value >>> 24, value >>> 16, value >>> 8, value]);
  const entries = Object.entries(value);
  // Longer keys take a second byte for their length.
  const key = (text) =>
    text.length < 29 ? encode(text) : Buffer.from([0x5d, text.length - 29, ...Buffer.from(text)]);
  return Buffer.concat([
    Buffer.from([0xe0 | entries.length]),
    ...entries.flatMap(([name, each]) => [key(name), encode(each)]),
  ]);
}

/** An MMDB file of IPv4 alone, built on 2024-05-01: `{ '192.0.2.0/24': record }`, with disjoint blocks. */
export function writeMmdb(path: string, records: Record<string, object>): string {
  type Pointer = { node: number } | { offset: number } | undefined;
  const nodes: Pointer[][] = [[undefined, undefined]];
  let data = Buffer.alloc(0);
  for (const [block, record] of Object.entries(records)) {
    const { words, prefix } = parseNetwork(block)!;
    const bit = (depth) => (words[3] >>> (31 - depth)) & 1;
    const last = prefix - IPV4_PREFIX - 1;
    let node = 0;
    for (let depth = 0; depth < last; depth++) {
      nodes[node][bit(depth)] ??= { node: nodes.push([undefined, undefined]) - 1 };
      node = (nodes[node][bit(depth)] as { node: number }).node;
    }
    nodes[node][bit(last)] = { offset: data.length };
    data = Buffer.concat([data, encode(record)]);
  }
  const tree = Buffer.alloc(6 * nodes.length + 16);
  nodes.flat().forEach((pointer, at) => {
    const value = !pointer
      ? nodes.length
      : 'node' in pointer
        ? pointer.node
        : nodes.length + 16 + pointer.offset;
    tree.writeUIntBE(value, 3 * at, 3);
  });
  const metadata = encode({
    node_count: nodes.length,
    record_size: 24,
    ip_version: 4,
    database_type: 'Test-DB',
    build_epoch: Date.UTC(2024, 4, 1) / 1000,
  });
  writeFileSync(
    path,
    Buffer.concat([tree, data, Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1'), metadata]),
  );
  return path;
}
