import { tableFromIPC } from 'apache-arrow';
import { sharedColumn } from '@shared/base/memory';
import type { Day } from '@shared/case/network';
import type { EventKind } from '@shared/traffic/event-kinds';
import type { Rows } from '../../../base/columns/rows';
import type { Database } from '../../../store/database';
import { addressText } from '../../../traffic/address-book';
import { FAILED, STRAY } from '../../../traffic/behaviours/attempts';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import type { FlowId } from '../../../traffic/ids';
import { SIDE } from '../../../traffic/sides';
import { textAt } from '../../../traffic/text-dictionary';
import { HEADING, type DaySummary, type Mark } from './rows';
import { summariseDay } from './summarise';

/** Programs that make up names must not swell a day. */
const MOST_MARKS = 50_000;
const LONGEST_PROGRAM = 40;

/** The flows as the definition's relation. Addresses are their codes, and names follow on from those. */
function relationOf(
  scene: Scene,
  chosen: Rows,
  dayStart: number,
): Record<string, Uint32Array | Float64Array> {
  const { traffic, census, behaviours, parties, sides } = scene;
  const { flows, addresses } = traffic;
  const fill = <Column extends Uint32Array | Float64Array>(
    column: Column,
    valueOf: (flow: FlowId) => number,
  ): Column => {
    for (let at = 0; at < chosen.length; at++) column[at] = valueOf(chosen[at]);
    return column;
  };
  const whole = (valueOf: (flow: FlowId) => number): Uint32Array =>
    fill(sharedColumn(Uint32Array, chosen.length), valueOf);
  const resultOf = (flow: FlowId): number =>
    census.role[behaviours.of[flow]] === ROLE.reply ? STRAY : census.result[flow];
  const isOthers = (flow: FlowId): boolean =>
    sides[flows.src[flow]] !== SIDE.inside && census.direction[behaviours.of[flow]] !== HEADING.inbound;
  return {
    f_second: whole((flow) => flows.start[flow] - dayStart),
    f_client: whole((flow) => flows.src[flow]),
    f_server: whole((flow) => flows.dst[flow]),
    f_party: whole((flow) => (parties.of[flow] ? addresses.count + parties.of[flow] : flows.dst[flow])),
    f_service: whole((flow) => census.service[behaviours.of[flow]]),
    f_direction: whole((flow) => (isOthers(flow) ? HEADING.external : census.direction[behaviours.of[flow]])),
    f_served: whole((flow) => Number(resultOf(flow) !== FAILED && resultOf(flow) !== STRAY)),
    f_failed: whole((flow) => Number(resultOf(flow) === FAILED)),
    f_duration: whole((flow) => flows.duration[flow]),
    f_continues: whole((flow) => census.continues[flow]),
    f_sent: fill(sharedColumn(Float64Array, chosen.length), (flow) => flows.srcBytes[flow]),
    f_received: fill(sharedColumn(Float64Array, chosen.length), (flow) => flows.dstBytes[flow]),
  };
}

/** The product that a user agent or banner begins with. Versions change weekly, and the rest may carry anything. */
export function programOf(agent: string): string {
  const browser = agent.startsWith('Mozilla/') && /Edg|OPR|Firefox|Chrome|Safari|MSIE|Trident/.exec(agent);
  const product = /^(?:SSH-[\d.]+-)?([a-z][a-z .-]*[a-z])/i.exec(agent)?.[1] ?? '';
  return browser ? browser[0] : product.slice(0, LONGEST_PROGRAM);
}

function marksOf({ traffic, sides }: Scene, chosen: Rows): Mark[] {
  const { events, flows, addresses } = traffic;
  const isChosen = new Uint8Array(flows.count);
  for (const flow of chosen) isChosen[flow] = 1;
  const text = eventTexts(traffic);
  const marks = new Map<string, Mark>();

  function gather(thing: Mark['thing'], kind: EventKind, nameOf: (event: number) => string): void {
    const table = events[kind];
    for (let event = 0; event < table.count && marks.size < MOST_MARKS; event++) {
      const client = flows.src[table.flow[event]];
      const isOurs = isChosen[table.flow[event]] && (thing === 'account' || sides[client] === SIDE.inside);
      const name = isOurs && nameOf(event);
      if (!name) continue;
      const key = `${thing} ${client} ${name}`;
      const mark = marks.get(key) ?? { thing, name, host: addressText(addresses, client), uses: 0 };
      marks.set(key, mark);
      mark.uses++;
    }
  }
  const { login, http, tls } = events;
  // A name that failed may be a guess, or a password typed into the wrong box.
  gather('account', 'login', (at) =>
    text(login.result[at]) === 'success' ? text(login.account[at]).toLowerCase() : '',
  );
  gather('program', 'login', (at) => programOf(text(login.client_software[at])));
  gather('program', 'http', (at) => programOf(text(http.user_agent[at])));
  // Browsers shuffle their extensions, which changes JA3 with every connection, but not JA4.
  gather('fingerprint', 'tls', (at) => text(tls.ja4[at] || tls.ja3[at]));
  return [...marks.values()];
}

/** Summarises some flows of one day, in DuckDB. */
export async function summariseFlows(
  scene: Scene,
  database: Database,
  chosen: Rows,
  { day, start }: { day: Day; start: number },
): Promise<DaySummary> {
  const { addresses } = scene.traffic;
  const table = {
    name: 'day_flows',
    inputs: [scene, chosen],
    source: () => relationOf(scene, chosen, start),
  };
  const texts: string[] = [];
  const summary = await summariseDay(day, {
    from: '(SELECT *, 1 AS f_flows FROM store.day_flows)',
    calls: { from: 'store.day_flows', where: 'f_continues = 0' },
    text: (value) => `CAST(${value} AS VARCHAR)`,
    digits: (value) => `CAST(${value} AS VARCHAR)`,
    hash: (values) => `hash(${values.join(', ')})`,
    lowest: (value, count) => `array_to_string(list_sort(list(DISTINCT ${value}))[1:${count}], ' ')`,
    async query(sql) {
      const stop = sharedColumn(Int32Array, 1);
      return tableFromIPC(await database.connect().using([table], (calls) => calls.read(sql, stop)));
    },
    read(text) {
      const code = Number(text);
      return (texts[code] ??=
        code < addresses.count
          ? addressText(addresses, code)
          : textAt(scene.parties.names, code - addresses.count));
    },
  });
  return { ...summary, marks: marksOf(scene, chosen) };
}
