import { makeReport, WRITERS } from '@engine/features/report/make-report';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { NO_CASEWORK } from '@shared/case/casework';
import { analysisOver, findingsOf, withWork } from '../../support/analysis';

export const note = (kind, key, rest = {}) => ({
  kind,
  key,
  title: key,
  filter: '',
  tags: [],
  note: '',
  ...rest,
});

/** An analysis whose findings are the given ones: `{ key: { flows, bits, … } }`. */
export function analysisWith(traffic, groups = {}, home = ['10.0.0.0/8']) {
  const { flows } = traffic;
  const whole = Object.entries<object & { flows: number[] }>(groups).map(([key, group]) => {
    const span = { start: flows.start[group.flows[0]], end: flows.start[group.flows.at(-1)!] };
    const words = {
      why: '',
      couldAlsoBe: '',
      checkNext: [],
      names: [],
      activity: [],
      filter: '',
      comparison: null,
    };
    return [key, { ...words, bits: 20, span, peerCount: 0, exampleFlow: group.flows[0], ...group }];
  });
  const { findings } = findingsOf(flows.count, Object.fromEntries(whole));
  return analysisOver(traffic, { findings, scene: buildScene(traffic, home) });
}

export async function reportOf(analysis, work = {}, choices = {}) {
  const made = await makeReport((await withWork(analysis, work)) as never, {
    ...NO_CASEWORK.report,
    ...choices,
  });
  const everything = Object.values(WRITERS)
    .map((write) => write(made.report))
    .join('\n');
  return { ...made, everything };
}
