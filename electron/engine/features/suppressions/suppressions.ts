import { join } from 'node:path';
import { z } from 'zod';
import type { AffectedFinding, SuppressionEffect } from '@shared/api/suppressions';
import { messageOf } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import { SUPPRESSION_KINDS, type Suppression } from '@shared/case/casework';
import { isSameRule, suppressionFilter } from '@shared/case/suppressions';
import { quote } from '@shared/filter/write';
import type { Finding } from '@shared/findings/finding';
import { listFindings, NOTHING_SUPPRESSED, type RankedFinding } from '@shared/findings/ranking';
import { networkContains, parseAddress, parseNetwork } from '@shared/network/addresses';
import { readStored, updateStored, type StoredFormat } from '../../base/stored/stored-file';
import { coverage } from '../../detect/findings/coverage';
import { flaggingOf, type Assessed, type Suppressing } from '../kit/analysis';

export const SUPPRESSIONS_FORMAT: StoredFormat<Suppression[]> = {
  name: 'suppression list',
  version: 1,
  schema: z.array(
    z.object({ id: z.string(), kind: z.enum(SUPPRESSION_KINDS), value: z.string(), reason: z.string() }),
  ),
};

interface Match {
  suppression: Suppression;
  flows: Uint32Array;
  problem?: string;
}

/** One that does not fit this case, as when it names a column of another table, hides nothing and says why. */
async function match(analysis: Assessed, suppression: Suppression): Promise<Match> {
  const none = { suppression, flows: new Uint32Array() };
  try {
    const filter = suppressionFilter(suppression, analysis.store.catalogue.vocabulary);
    return suppression.kind === 'detector'
      ? none
      : { suppression, flows: await analysis.store.select(filter) };
  } catch (error) {
    return { ...none, problem: messageOf(error) };
  }
}

/** A finding that is no flow, such as an ARP claim, is told by its key or by the host that it is about. */
function coversSubject({ kind, value }: Suppression, finding: Finding): boolean {
  if (finding.flows > 0) return false;
  if (kind === 'pattern')
    return [finding.key, ...(finding.formerKeys ?? [])].some(
      (key) => value.trim() === `finding = ${quote(key)}`,
    );
  const [network, subject] = [kind === 'network' && parseNetwork(value), parseAddress(finding.subject)];
  return !!network && !!subject && networkContains(network, subject);
}

function flaggedCount(analysis: Assessed, id: string): number {
  const flagging = flaggingOf(analysis, id);
  return flagging?.scores.reduce((count, score) => count + (score >= flagging.bar ? 1 : 0), 0) ?? 0;
}

/** What some suppressions hide together, and the part that each has in it, by id. */
export async function weighSuppressions(
  analysis: Assessed,
  suppressions: Suppression[],
): Promise<{ suppressing: Suppressing; effects: Record<string, SuppressionEffect> }> {
  const matches = await Promise.all(suppressions.map((suppression) => match(analysis, suppression)));
  const { set, findingOfFlow } = analysis.findings;
  const suppressed = sharedColumn(Uint8Array, findingOfFlow.length);
  for (const { flows } of matches) for (let at = 0; at < flows.length; at++) suppressed[flows[at]] = 1;
  const covered = coverage(analysis.traffic.flows, findingOfFlow, set.findings.length, suppressed);
  const findings = set.findings
    .filter(
      (finding, index) =>
        covered[index].isCovered || suppressions.some((each) => coversSubject(each, finding)),
    )
    .map(({ key }) => key);
  const detectors = suppressions.filter(({ kind }) => kind === 'detector').map(({ value }) => value);

  const { thresholds } = analysis.work;
  const before = listFindings(set, thresholds, NOTHING_SUPPRESSED);
  const staying = new Set(listFindings(set, thresholds, { findings, detectors }).map(({ index }) => index));
  const describe = ({ finding: { key, title, severity }, index }: RankedFinding): AffectedFinding => ({
    key,
    title,
    severity,
    share: covered[index].share,
  });

  const effectOf = ({ suppression, flows, problem }: Match): SuppressionEffect => {
    const isTouched = new Uint8Array(set.findings.length + 1);
    for (let at = 0; at < flows.length; at++) isTouched[findingOfFlow[flows[at]] + 1] = 1;
    const isDetector = suppression.kind === 'detector';
    const touched = before.filter(({ finding, index, evidence }) =>
      isDetector
        ? evidence.some(({ detector }) => detector === suppression.value)
        : isTouched[index + 1] || coversSubject(suppression, finding),
    );
    return {
      flows: isDetector ? flaggedCount(analysis, suppression.value) : flows.length,
      hidden: touched.filter(({ index }) => !staying.has(index)).map(describe),
      spared: touched.filter(({ index }) => staying.has(index)).map(describe),
      problem,
    };
  };
  const effects = matches.map((each) => [each.suppression.id, effectOf(each)] as const);
  const counts = Object.fromEntries(
    effects.map(([id, { flows, hidden }]) => [id, { flows, findings: hidden.length }]),
  );
  const flows = matches.some((each) => each.flows.length > 0) ? suppressed : null;
  return { suppressing: { findings, detectors, flows, counts }, effects: Object.fromEntries(effects) };
}

const pathIn = (dataFolder: string): string => join(dataFolder, 'suppressions.json');

/** Those that the user keeps for every case. A new case starts with them. */
export function standingSuppressions(dataFolder: string): Promise<Suppression[]> {
  return readStored(SUPPRESSIONS_FORMAT, pathIn(dataFolder), []);
}

export function keepSuppression(
  dataFolder: string,
  suppression: Suppression,
  keep: boolean,
): Promise<Suppression[]> {
  return updateStored(SUPPRESSIONS_FORMAT, pathIn(dataFolder), [], (standing) => {
    const others = standing.filter((each) => !isSameRule(each, suppression));
    return SUPPRESSIONS_FORMAT.schema.parse(keep ? [...others, suppression] : others);
  });
}
