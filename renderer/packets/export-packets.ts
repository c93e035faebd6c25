import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { attempt, copyText } from '../stores/toasts';

/** Saves the packets of the flows that a filter matches as pcapng, with the notes as comments. */
export function exportPackets(filter: string): void {
  void save(api.exportPackets(filter));
}

/** Copies a Wireshark display filter for the same flows. */
export function copyWiresharkFilter(filter: string): void {
  void attempt(
    api.wiresharkFilter(filter).then(({ text, isExact }) => {
      const caveat = isExact ? '' : ' for what these flows share, which may match others too';
      return copyText(text, `a Wireshark filter${caveat}`);
    }),
  );
}
