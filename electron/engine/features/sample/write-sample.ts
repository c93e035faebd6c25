import { writeFileSync } from 'node:fs';
import { IGNORED, INCIDENTS } from './incidents';
import { ordinaryDay } from './office';
import { shopDay } from './shop';
import { Wire } from './wire';

/** Flows by their first frame number, as `oddflow evaluate --truth` reads them. */
interface SampleTruth {
  incidents: Record<string, number[]>;
  ignore: number[];
}

/** Writes a synthetic office day with planted incidents as a pcap. The same seed gives the same bytes. */
export function writeSample(path: string, seed = 1): SampleTruth {
  const wire = new Wire(seed);
  ordinaryDay(wire);
  shopDay(wire);
  for (const [name, plant] of Object.entries(INCIDENTS)) wire.labelled(name, () => plant(wire));
  const { pcap, labels } = wire.finish();
  writeFileSync(path, pcap);
  const { [IGNORED]: ignore, ...incidents } = labels;
  return { incidents, ignore };
}
