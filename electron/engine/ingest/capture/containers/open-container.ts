import type { CaptureLayout } from '../../../traffic/capture-layout';
import type { Container } from './container';
import { isPcap, PcapContainer } from './pcap';
import { isPcapng, PcapngContainer } from './pcapng';

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The container for a file that starts with `head`, or null if it is no capture. */
export function containerFor(head: Uint8Array): Container | null {
  if (head.length < 4) return null;
  const view = viewOf(head);
  return isPcap(view) ? new PcapContainer() : isPcapng(view) ? new PcapngContainer() : null;
}

/** The container of a file that was read before, ready to read any of its packets. */
export function reopenContainer(layout: CaptureLayout): Container {
  return layout.format === 'pcapng' ? new PcapngContainer(layout) : new PcapContainer(layout);
}
