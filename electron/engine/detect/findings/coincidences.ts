import { group } from 'd3';
import { sumOf } from '@shared/base/statistics';
import { formatDuration } from '@shared/base/units';
import type { InfectionStage } from '@shared/findings/finding';
import { combineBits, FAINT_BITS } from '@shared/findings/ranking';
import type { Scene } from '../../traffic/behaviours/scene';
import { lifetime, listed } from '../kit/words';
import type { Draft } from './draft';
import { STAGE_WORDS } from './stories';

/** Less than this is no sign at all. */
const WEAK_BITS = FAINT_BITS / 2;
const NEAR_SECONDS = 600;
/** What goes on through most of a capture this long was there before it, and has no beginning to compare. */
const LONG_CAPTURE_SECONDS = 3600;
const WHOLE_STORY_STAGES = 3;

interface Sign {
  draft: Draft;
  stage: InfectionStage;
  bits: number;
  began: number;
}

function signsAmong(scene: Scene, drafts: Draft[]): Sign[] {
  const { span, flows } = scene.traffic;
  const seconds = span ? span.end - span.start : 0;
  return drafts.flatMap((draft): Sign[] => {
    const { stage, severity, subject } = draft;
    const bits = combineBits(draft.evidence);
    if (
      !span ||
      !stage ||
      stage === 'inbound-scan' ||
      !subject ||
      severity === 'low' ||
      bits < WEAK_BITS ||
      draft.flows.length === 0
    )
      return [];
    const began = flows.start[draft.flows[0]];
    const wasRunning =
      seconds > LONG_CAPTURE_SECONDS &&
      began - span.start < NEAR_SECONDS &&
      lifetime(scene, draft.flows) > seconds / 2;
    return wasRunning ? [] : [{ draft, stage, bits, began }];
  });
}

const isPointed = ({ stage, severity }: Draft): boolean =>
  severity === 'high' || stage === 'download' || stage === 'inbound-exploit';

/** Signs of different stages that begin on one host within minutes of each other lend each other their bits. */
export function weighCoincidences(scene: Scene, drafts: Draft[]): void {
  for (const signs of group(signsAmong(scene, drafts), ({ draft }) => draft.subject).values()) {
    signs.sort((a, b) => b.bits - a.bits);
    for (const { draft, stage, began, bits: own } of signs) {
      const near = signs.filter(
        (other) => other.stage !== stage && Math.abs(other.began - began) <= NEAR_SECONDS,
      );
      const others = [...group(near, (other) => other.stage).values()].map(([strongest]) => strongest);
      if (others.length === 0) continue;
      const isWhole = others.length + 1 >= WHOLE_STORY_STAGES;
      // A timer and an upload begin together whenever a program starts.
      if (!isWhole && ![draft, ...others.map((other) => other.draft)].some(isPointed)) continue;
      // One strong sign must not carry every faint one of its host to the top.
      const bits = sumOf(others, (other) => Math.min(other.bits, own)) * (isWhole ? 1 : 1 / 2);
      const apart = Math.max(1, ...others.map((other) => Math.abs(other.began - began)));
      const text = `Within ${formatDuration(apart)}, the same host has other signs: ${listed(others.map((other) => STAGE_WORDS[other.stage]))}.`;
      draft.evidence.push({ ...draft.evidence[0], family: 'story', bits, reasons: [{ text, bits }] });
      if (isWhole) draft.severity = 'high';
    }
  }
}
