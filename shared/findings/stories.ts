import type { Finding, InfectionStage, Story } from './finding';
import type { RankedFinding } from './ranking';

export const STAGE_TITLES: Record<InfectionStage, string> = {
  'inbound-scan': 'Scanned',
  'inbound-exploit': 'Attacked',
  download: 'Download',
  control: 'Calls home',
  upload: 'Upload',
  'outbound-scan': 'Attacks',
};

export interface StoryStep<Told = Pick<Finding, 'key' | 'title' | 'span'>> {
  stage: InfectionStage;
  finding: Told;
}

/** The steps of a story that are among `listed`, in order of time; none unless they still span two stages. */
export function stepsOf({ steps }: Story, listed: readonly RankedFinding[]): StoryStep<Finding>[] {
  const found = steps.flatMap(({ stage, finding: key }) =>
    listed.filter(({ finding }) => finding.key === key).map(({ finding }) => ({ stage, finding })),
  );
  const stages = new Set(found.map(({ stage }) => stage).filter((stage) => stage !== 'inbound-scan'));
  return stages.size < 2 ? [] : found.sort((a, b) => a.finding.span.start - b.finding.span.start);
}
