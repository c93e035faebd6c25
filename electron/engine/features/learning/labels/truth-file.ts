import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { messageOf, UserError } from '@shared/base/errors';
import { formatCount, plural } from '@shared/base/units';
import { NORMAL_CLASS } from '@shared/methods/evaluation';
import { frameNumber } from '../../../traffic/packet-index';
import type { Traffic, TrafficFile } from '../../../traffic/traffic';
import { NORMAL, relabelled, UNLABELLED, withNormalFlows, type Labels } from './labels';

const RECORDS = z.array(z.number().int().positive());
const TRUTH = z.object({
  /** Which of several files the records count in. */
  file: z.string().optional(),
  incidents: z.record(z.string(), RECORDS),
  ignore: RECORDS.default([]),
});
type Truth = z.infer<typeof TRUTH>;

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

function parseTruth(path: string): Truth {
  try {
    const bytes = readFileSync(path);
    const plain = bytes.subarray(0, 2).equals(GZIP_MAGIC) ? gunzipSync(bytes) : bytes;
    return TRUTH.parse(JSON.parse(new TextDecoder().decode(plain)));
  } catch (error) {
    const cause =
      error instanceof z.ZodError || error instanceof SyntaxError
        ? 'this is not a truth file, which looks like {"incidents": {"name": [record, …]}, "ignore": [record, …]}.'
        : messageOf(error);
    throw new UserError(`${basename(path)}: ${cause}`);
  }
}

const NO_SUCH_RECORD = -2;

/** Per record of a file, its flow or -1. In a capture, any frame of a flow stands for it. */
function flowsOfRecords(traffic: Traffic, file: number): Int32Array {
  const { flows, packets, files } = traffic;
  const { firstPacket, packetCount } = files[file];
  const lastFrame = packetCount > 0 ? frameNumber(traffic, firstPacket + packetCount - 1) : 0;
  const last = flows.record.reduce((most, record) => Math.max(most, record), lastFrame);
  const flowOfRecord = new Int32Array(last + 1).fill(NO_SUCH_RECORD);
  for (let packet = firstPacket; packet < firstPacket + packetCount; packet++)
    flowOfRecord[frameNumber(traffic, packet)] = packets.flow[packet];
  flows.record.forEach((record, flow) => flows.file[flow] === file && (flowOfRecord[record] = flow));
  return flowOfRecord;
}

const stemOf = (name: string): string => basename(name).split('.')[0];

/** Why a truth file seems to be for other traffic than this file, if it does. */
function misfit(truth: Truth, { name, records }: TrafficFile): string | undefined {
  if (truth.file !== undefined && stemOf(truth.file) !== stemOf(name))
    return `it labels ${truth.file}, not ${name}; if that was renamed, change "file" in it`;
  const last = [truth.ignore, ...Object.values(truth.incidents)].flat().reduce((a, b) => Math.max(a, b), 0);
  return last > records
    ? `it lists record ${formatCount(last)}, but ${name} has only ${formatCount(records)}`
    : undefined;
}

/** Refuses a file that seems to be for other traffic. `readTruth` only warns of that, as a script may know better. */
export function checkTruth(path: string, traffic: Traffic): void {
  const cause = traffic.files.length === 1 && misfit(parseTruth(path), traffic.files[0]);
  if (cause) throw new UserError(`${basename(path)}: ${cause}.`);
  readTruth(path, traffic);
}

/** Every flow that the truth file does not list is normal. */
export function readTruth(path: string, traffic: Traffic): Labels {
  const { flows, files } = traffic;
  const truth = parseTruth(path);
  const name = basename(path);
  const file = files.length === 1 ? 0 : files.findIndex((candidate) => candidate.name === truth.file);
  if (file < 0)
    throw new UserError(`${name}: the case has several files, so "file" must name the one that it labels.`);

  const flowOfRecord = flowsOfRecords(traffic, file);
  const ofFlow = relabelled(flows.record, (_, flow) => (flows.file[flow] === file ? NORMAL : UNLABELLED));
  let [listed, strays] = [0, 0];
  const mark = (records: number[], label: number): void => {
    listed += records.length;
    for (const record of records) {
      const flow = flowOfRecord[record] ?? NO_SUCH_RECORD;
      if (flow === NO_SUCH_RECORD) strays++;
      // Where the frames of one flow disagree, the first decides.
      else if (flow >= 0 && (ofFlow[flow] === NORMAL || flows.record[flow] === record)) ofFlow[flow] = label;
    }
  };
  mark(truth.ignore, UNLABELLED);
  Object.values(truth.incidents).forEach((records, at) => mark(records, at + 1));
  if (listed > 0 && strays === listed)
    throw new UserError(`${name}: none of its records is in ${files[file].name}. Is it for another file?`);
  const doubt =
    strays > 0 ? `${plural(strays, 'listed record')} matched no flow` : misfit(truth, files[file]);
  return withNormalFlows({
    classes: [NORMAL_CLASS, ...Object.keys(truth.incidents)],
    ofFlow,
    areIncidents: true,
    warnings: doubt ? [`${name}: ${doubt}.`] : [],
  });
}
