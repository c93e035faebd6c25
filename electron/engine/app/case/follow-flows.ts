import type { Annotation, Casework } from '@shared/case/casework';
import { quote } from '@shared/filter/write';
import type { EvidenceFile } from '../../ingest/files/evidence';
import { endsOfFlow, flowKey, flowsOfKeys } from '../../traffic/flow-identity';
import type { Traffic } from '../../traffic/traffic';

const recordOf = ({ filter }: Annotation): number => Number(/record = (\d+)$/.exec(filter)?.[1]);

/**
 * Brings the notes on flows up to date with traffic that was read anew. A flow is found by its content. If its time
 * was corrected, its record and its ends tell; if the note is of version 1, its record and its file.
 */
export function followFlows(work: Casework, traffic: Traffic, evidence: EvidenceFile[]): Casework {
  const notes = work.annotations.filter(({ kind }) => kind === 'flow');
  if (notes.length === 0) return work;
  const { flows, files } = traffic;
  const found = flowsOfKeys(
    traffic,
    notes.map(({ key }) => key),
  );

  const lost = new Map<number, string[]>();
  for (const note of notes.filter(({ key }) => !found.has(key)))
    lost.set(recordOf(note), [...(lost.get(recordOf(note)) ?? []), note.key]);
  const fileNames = files.map(({ name, path }) => [
    name,
    evidence.find((file) => file.path === path)?.sha256,
  ]);
  for (let flow = 0; lost.size > 0 && flow < flows.count; flow++) {
    for (const key of lost.get(flows.record[flow]) ?? []) {
      const file = /^\d+@(.*)$/s.exec(key)?.[1];
      const isIt = file
        ? fileNames[flows.file[flow]].includes(file)
        : key.split('/')[1] === endsOfFlow(traffic, flow);
      if (isIt && !found.has(key)) found.set(key, flow);
    }
  }

  const taken = new Set(notes.map(({ key }) => key));
  const annotations = work.annotations.map((note) => {
    const flow = note.kind === 'flow' ? found.get(note.key) : undefined;
    if (flow === undefined) return note;
    const key = flowKey(traffic, flow);
    const filter = `file = ${quote(files[flows.file[flow]].name)} and record = ${flows.record[flow]}`;
    const isCurrent = key === note.key ? filter === note.filter : taken.has(key);
    return isCurrent ? note : { ...note, key, filter };
  });
  return annotations.every((note, at) => note === work.annotations[at]) ? work : { ...work, annotations };
}
