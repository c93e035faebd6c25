import { z } from 'zod';
import { isTimeZone } from '@shared/base/time';
import {
  NO_CASEWORK,
  SUPPRESSION_KINDS,
  TARGET_KINDS,
  VERDICTS,
  type Casework,
  type Settings,
} from '@shared/case/casework';
import { NETWORK_NAME } from '@shared/case/network';
import type { Identity } from '@shared/findings/identity';
import { parseNetwork } from '@shared/network/addresses';
import type { StoredFormat } from '../../base/stored/stored-file';
import type { EvidenceFile } from '../../ingest/files/evidence';
import { MAPPING } from '../../ingest/tables/planning/saved-mappings';

export interface SavedCase {
  id: string;
  /** Seconds since 1970. */
  savedAt: number;
  files: EvidenceFile[];
  baselines: EvidenceFile[];
  settings: Settings;
  work: Casework;
  /** Of the findings that the work names, by their keys. */
  identities: Record<string, Identity>;
  /** Digests of the copies that were saved from this case or taken into it, which therefore bring nothing new. */
  copies: string[];
  /** The name of the case file that it came from. */
  origin?: string;
  /** Labels kept apart from the traffic. */
  truth?: EvidenceFile;
}

export function evidenceOf({
  files,
  baselines,
  truth,
}: Pick<SavedCase, 'files' | 'baselines' | 'truth'>): EvidenceFile[] {
  return [...files, ...baselines, ...(truth ? [truth] : [])];
}

const text = z.string();

/** It names a file in the data folder, so it must not be able to name any other. */
export const CASE_ID = z.uuid();

const EVIDENCE_FILE = z.object({
  name: text,
  path: text,
  bytes: z.number(),
  sha256: text,
  version: text.optional(),
});
const SEVERITY = z.enum(['high', 'medium', 'low']);

export const SETTINGS: z.ZodType<Settings> = z.object({
  timeZone: text.refine(isTimeZone),
  home: z.array(text.refine((block) => parseNetwork(block) !== null)),
  range: z.object({ start: z.number(), end: z.number() }).optional(),
  mappings: z.array(MAPPING),
  labelColumn: text.optional(),
  netflow: z.boolean().optional(),
  anomalyOnly: z.boolean().optional(),
  network: text.regex(NETWORK_NAME).optional(),
  parameters: z.record(text, z.looseObject({})),
});

export const CASEWORK: z.ZodType<Casework> = z.object({
  title: text,
  summary: text,
  thresholds: z.object({ overall: z.number().optional(), detectors: z.record(text, z.number()) }),
  annotations: z.array(
    z.object({
      kind: z.enum(TARGET_KINDS),
      key: text,
      title: text,
      filter: text,
      verdict: z.enum(VERDICTS).optional(),
      name: text.optional(),
      severity: SEVERITY.optional(),
      tags: z.array(text),
      note: text,
    }),
  ),
  pins: z.array(z.object({ id: text, view: text, caption: text, filter: text, svg: text })),
  suppressions: z.array(z.object({ id: text, kind: z.enum(SUPPRESSION_KINDS), value: text, reason: text })),
  ownFindings: z.array(z.object({ id: text, title: text, severity: SEVERITY, filter: text })).default([]),
  incidents: z.array(z.object({ id: text, title: text, findings: z.array(text) })).default([]),
  report: z
    .object({
      pseudonymise: z.boolean(),
      maskPasswords: z.boolean(),
      detailBenign: z.boolean(),
      words: z.record(text, z.boolean()),
    })
    .default(NO_CASEWORK.report),
});

const IDENTITY = z.object({
  kind: text,
  subject: text,
  behaviours: z.object({ count: z.number(), sample: z.array(z.number()) }),
});

const CASE: z.ZodType<SavedCase> = z.object({
  id: CASE_ID,
  savedAt: z.number(),
  files: z.array(EVIDENCE_FILE).min(1),
  baselines: z.array(EVIDENCE_FILE),
  settings: SETTINGS,
  work: CASEWORK,
  identities: z.record(text, IDENTITY).default({}),
  copies: z.array(text).default([]),
  origin: text.optional(),
  truth: EVIDENCE_FILE.optional(),
});

/** Version 1 knew a flow by its record and its file's name. The hash says which file that was, also after a renaming. */
function fromVersion1(saved: SavedCase): SavedCase {
  const annotations = saved.work.annotations.map((note) => {
    const [, record, name] = (note.kind === 'flow' && /^(\d+)@(.*)$/s.exec(note.key)) || [];
    const [file, namesake] = saved.files.filter((each) => each.name === name);
    return file?.sha256 && !namesake ? { ...note, key: `${record}@${file.sha256}` } : note;
  });
  return { ...saved, work: { ...saved.work, annotations } };
}

/** The notes of version 1 find their findings and flows once the traffic is analysed: see `follow-findings.ts`. */
export const CASE_FORMAT: StoredFormat<SavedCase> = {
  name: 'case',
  version: 2,
  schema: CASE,
  earlier: { 1: CASE.transform(fromVersion1) },
};
