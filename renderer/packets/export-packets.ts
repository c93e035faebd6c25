import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { attempt, copyText } from '../stores/toasts';

/** Saves the packets of the flows that a filter matches as pcapng, with the notes as comments. */
export function exportPackets(filter: string): void {
  void save(api.exportPackets(filter));
}

/** Copies a Wireshark display filter for the same flows: the exact one, where there is one. */
export async function copyWiresharkFilter(filter: string): Promise<void> {
  const made = await attempt(api.wiresharkFilter(filter));
  if (!made) return;
  const { byEnds, byFrames } = made;
  const copyEnds = (): Promise<void> =>
    copyText(byEnds, 'a Wireshark filter by addresses, ports and times, which may match other packets too');
  if (!byFrames) return copyEnds();
  const what = `a Wireshark filter for just these ${plural(byFrames.frames, 'frame')} of ${byFrames.file}`;
  return copyText(byFrames.text, what, { label: 'By addresses instead', run: copyEnds });
}
