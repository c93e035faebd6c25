import type { CaptureLayout } from '../../../traffic/capture-layout';
import { CaptureRecord, Damage, type Container } from './container';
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

/** Looks at the packets in a capture's first bytes. `firstTime` is that of the first one that has a time, or 0. */
export function surveyHead(head: Uint8Array): { firstTime: number; packets: number } {
  const [container, view, record] = [containerFor(head), viewOf(head), new CaptureRecord()];
  const found = { firstTime: NaN, packets: 0 };
  try {
    for (let at = 0; container && at < head.length; found.packets += Number(record.isPacket)) {
      at += container.read(view, at, head.length, 0, record);
      if (Number.isNaN(found.firstTime)) found.firstTime = record.time;
    }
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
  }
  return { ...found, firstTime: found.firstTime || 0 };
}

/** The container of a file that was read before, ready to read any of its packets. */
export function reopenContainer(layout: CaptureLayout): Container {
  return layout.format === 'pcapng' ? new PcapngContainer(layout) : new PcapContainer(layout);
}
