import { z } from 'zod';
import { isTimeZone } from '@shared/base/time';
import {
  SUPPRESSION_KINDS,
  TARGET_KINDS,
  VERDICTS,
  type Casework,
  type Settings,
} from '@shared/case/casework';
import { parseNetwork } from '@shared/network/addresses';
import type { StoredFormat } from '../../base/stored/stored-file';
import { MAPPING } from '../../ingest/tables/planning/saved-mappings';
import type { EvidenceFile } from './evidence';

export interface SavedCase {
  id: string;
  /** Seconds since 1970. */
  savedAt: number;
  files: EvidenceFile[];
  baselines: EvidenceFile[];
  settings: Settings;
  work: Casework;
}

const text = z.string();

/** It names a file in the data folder, so it must not be able to name any other. */
export const CASE_ID = z.uuid();

const EVIDENCE_FILE = z.object({ name: text, path: text, bytes: z.number(), sha256: text });

export const SETTINGS: z.ZodType<Settings> = z.object({
  timeZone: text.refine(isTimeZone),
  home: z.array(text.refine((block) => parseNetwork(block) !== null)),
  range: z.object({ start: z.number(), end: z.number() }).optional(),
  mappings: z.array(MAPPING),
  labelColumn: text.optional(),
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
      tags: z.array(text),
      note: text,
    }),
  ),
  pins: z.array(z.object({ id: text, view: text, caption: text, filter: text, svg: text })),
  suppressions: z.array(z.object({ id: text, kind: z.enum(SUPPRESSION_KINDS), value: text, reason: text })),
});

export const CASE_FORMAT: StoredFormat<SavedCase> = {
  name: 'case',
  version: 1,
  schema: z.object({
    id: CASE_ID,
    savedAt: z.number(),
    files: z.array(EVIDENCE_FILE).min(1),
    baselines: z.array(EVIDENCE_FILE),
    settings: SETTINGS,
    work: CASEWORK,
  }),
};
