import { sharedColumn } from '@shared/base/memory';

/** A `Set` takes about this many bits for each number. */
const BITS_PER_ENTRY = 256;

/** Collects flows in any order. Most rules match few, so it takes a bit per flow only once that is smaller. */
export class FlowSet {
  size = 0;
  private readonly few = new Set<number>();
  private bits?: Uint8Array;

  constructor(private readonly count: number) {}

  has(flow: number): boolean {
    return this.bits ? (this.bits[flow >>> 3] & (1 << (flow & 7))) !== 0 : this.few.has(flow);
  }

  add(flow: number): void {
    if (this.has(flow)) return;
    this.size++;
    if (this.bits) return void (this.bits[flow >>> 3] |= 1 << (flow & 7));
    this.few.add(flow);
    if (this.size * BITS_PER_ENTRY < this.count) return;
    this.bits = new Uint8Array(Math.ceil(this.count / 8));
    this.size = 0;
    for (const each of this.few) this.add(each);
    this.few.clear();
  }

  /** Ascending, in shared memory. */
  toColumn(): Uint32Array {
    const flows = sharedColumn(Uint32Array, this.size);
    flows.set([...this.few].sort((a, b) => a - b));
    if (this.bits) for (let flow = 0, at = 0; at < this.size; flow++) if (this.has(flow)) flows[at++] = flow;
    return flows;
  }
}

/** Both ascend. */
export function intersect(flows: Uint32Array, others: Uint32Array): Uint32Array {
  let at = 0;
  return flows.filter((flow) => {
    // Galloping keeps a short list cheap against a long one.
    for (let stride = 1; others[at] < flow; stride = others[at + 2 * stride] < flow ? 2 * stride : 1)
      at += stride;
    return others[at] === flow;
  });
}
