import { assembleFindings } from '@engine/detect/findings/assemble';
import { assess } from '@engine/detect/tasks';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { EventsBuilder, NO_FLOW, type EventFacts } from '@engine/traffic/events/event-tables';
import type { EventKind } from '@shared/traffic/event-kinds';
import { EPOCH, trafficOf, type FlowSpec } from './traffic';

/** An event in a flow of its own, or in none. */
export interface Happening {
  at: number;
  kind?: EventKind;
  facts?: object;
  flow?: Omit<FlowSpec, 'start'>;
}

export const between = <Kind extends EventKind>(
  src: string,
  dst: string,
  at: number,
  kind: Kind,
  facts: EventFacts<Kind>,
  dport = 445,
): Happening => ({ at, kind, facts, flow: { src, dst, dport } });

export const onLink = (at: number, facts: EventFacts<'link'>): Happening => ({ at, kind: 'link', facts });

export const times = <Item>(count: number, make: (at: number) => Item | Item[]) =>
  Array.from({ length: count }, (_, at) => make(at)).flat() as Item[];

export function trafficWith(happenings: Happening[]) {
  const ordered = happenings.toSorted((a, b) => a.at - b.at);
  const traffic = trafficOf(
    ordered.flatMap(({ at, flow }) => (flow ? [{ ...flow, start: at } as FlowSpec] : [])),
  );
  const events = new EventsBuilder();
  let flows = 0;
  for (const [record, { at, kind, facts, flow }] of ordered.entries()) {
    const place = { flow: flow ? flows++ : NO_FLOW, file: 0, record, time: EPOCH + at };
    if (kind) events.add(kind, place, facts!);
  }
  return {
    ...traffic,
    events: events.finish(),
    span: { start: EPOCH + ordered[0].at, end: EPOCH + ordered.at(-1)!.at + 1 },
  };
}

export const sceneWith = (happenings: Happening[]) => buildScene(trafficWith(happenings), ['10.0.0.0/8']);

/** The findings of medium or high severity that these detectors make. */
export function alarms(ids: string[], happenings: Happening[]) {
  const scene = sceneWith(happenings);
  const { set } = assembleFindings(scene, Object.fromEntries(ids.map((id) => [id, assess({ id, scene })])));
  return set.findings.filter(({ severity }) => severity !== 'low');
}
