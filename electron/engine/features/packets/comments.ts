import { capitalised } from '@shared/base/units';
import type { Annotation } from '@shared/case/casework';
import type { Analysis } from '../kit/analysis';

/** A text for the first packet of each of some flows. */
export interface FlowComment {
  text: string;
  flows: Uint32Array;
}

function textOf({ title, name, verdict, tags, note }: Annotation): string {
  const said = [verdict && `${capitalised(verdict)}.`, tags.length > 0 && `Tags: ${tags.join(', ')}.`, note];
  return `Note on ${name || title}: ${said.filter(Boolean).join(' ')}`;
}

/** What the findings and the analyst say of the selected flows. */
export async function commentsOn(analysis: Analysis, selected: Uint32Array): Promise<FlowComment[]> {
  const { listed, ranks, work } = analysis;
  const members = listed.map((): number[] => []);
  for (const flow of selected) if (ranks[flow] > 0) members[ranks[flow] - 1].push(flow);
  const comments: FlowComment[] = listed.map(({ finding }, place) => ({
    text: `Oddflow finding ${place + 1} (${finding.severity}): ${finding.title}`,
    flows: Uint32Array.from(members[place]),
  }));
  for (const annotation of work.annotations) {
    const saysSomething = annotation.verdict || annotation.note || annotation.tags.length > 0;
    if (saysSomething)
      comments.push({ text: textOf(annotation), flows: await analysis.store.select(annotation.filter) });
  }
  return comments;
}
