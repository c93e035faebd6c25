import type { Finding, FindingSet, InfectionStage, Story } from '@shared/findings/finding';
import { AUTOMATIC, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { listed } from '../kit/words';

export const STAGE_WORDS: Record<InfectionStage, string> = {
  'inbound-scan': 'being scanned',
  'inbound-exploit': 'a break-in',
  download: 'a download',
  control: 'calls home',
  upload: 'an upload',
  'outbound-scan': 'attacks',
};
const OUTBOUND: InfectionStage[] = ['download', 'control', 'upload', 'outbound-scan'];

/** BotHunter's rule: an exploit and one outbound stage, or two outbound stages. Being scanned never counts. */
function looksInfected(stages: Set<InfectionStage>): boolean {
  return OUTBOUND.filter((stage) => stages.has(stage)).length >= (stages.has('inbound-exploit') ? 1 : 2);
}

export function tellStories(set: FindingSet): Story[] {
  const byHost = new Map<string, (Finding & { stage: InfectionStage })[]>();
  for (const { finding } of listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED)) {
    const { stage, subject } = finding;
    // Nearly every host has some timer or idle connection.
    if (stage === 'control' && finding.severity === 'low') continue;
    if (stage && subject) byHost.set(subject, [...(byHost.get(subject) ?? []), { ...finding, stage }]);
  }
  return [...byHost].flatMap(([host, findings]): Story[] => {
    const steps = findings
      .toSorted((a, b) => a.span.start - b.span.start)
      .map(({ stage, key }) => ({ stage, finding: key }));
    const stages = new Set(steps.map(({ stage }) => stage));
    // Two doubtful findings do not make an infection.
    if (!looksInfected(stages) || !findings.some(({ severity }) => severity === 'high')) return [];
    const words = listed([...stages].map((stage) => STAGE_WORDS[stage]));
    return [{ host, title: `${host} shows ${stages.size} stages of an infection: ${words}`, steps }];
  });
}
