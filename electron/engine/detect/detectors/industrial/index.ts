import { group } from 'd3';
import { formatCount, plural } from '@shared/base/units';
import { distinct, joinRows, type Rows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import { boutsOf, castOf, flowsOfEvents, someOf, timesOfEvents, within } from '../../kit/acts';
import { behaviourDetector, clue, doublings, type Candidate, type Clue, type Habits } from '../../kit/define';
import { address } from '../../kit/words';
import { dialoguesIn, effectReader, incumbentOf, type Dialogue } from './dialogues';

const BOUT_SECONDS = 20;
/** What a master does on this many separate occasions is part of its job. */
const ROUTINE_BOUTS = 3;
const USUAL_REFUSALS = 3;

const DEEDS = {
  control: { did: 'sent a command that stops, restarts or reprograms', fromNewcomer: 28 },
  write: { did: 'sent a write command to', fromNewcomer: 24 },
  unknown: { did: 'used an unusual function on', fromNewcomer: 20 },
  survey: { did: 'asked for the identity or program of', fromNewcomer: 16 },
  read: { did: 'began to read from', fromNewcomer: 11 },
};
type DeedName = keyof typeof DEEDS;

interface Plant {
  scene: Scene;
  habits: Habits;
  effect: ReturnType<typeof effectReader>;
  /** The dialogues in which each is polled. */
  byDevice: Map<number, Dialogue[]>;
}

const masterFact = (scene: Scene, { master, device }: Dialogue): string =>
  `master ${address(scene, master)} > ${address(scene, device)}`;
const deviceFact = (scene: Scene, { device }: Dialogue): string => `device ${address(scene, device)}`;
const functionFact = (scene: Scene, dialogue: Dialogue, code: number): string =>
  `${masterFact(scene, dialogue)} function ${code}`;

function candidateOf({ scene }: Plant, rows: Rows, did: string, isGrave: boolean, clues: Clue[]): Candidate {
  const { industrial } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const flows = flowsOfEvents(industrial, rows);
  const host = scene.traffic.flows.src[flows[0]];
  return {
    host,
    flows,
    clues,
    describe() {
      const { actor, targets, examples, filter } = castOf(scene, flows);
      const protocol = text(industrial.protocol[rows[0]]).toUpperCase().replace('MODBUS', 'Modbus');
      const functions = [
        ...new Set(
          Array.from(
            rows,
            (row) => text(industrial.function_name[row]) || `function ${industrial.function[row]}`,
          ),
        ),
      ];
      const target = text(industrial.target[rows[0]]);
      return {
        identity: `industrial ${actor} ${did} ${examples}`,
        kind: 'industrial',
        title: `${actor} ${did} ${targets} over ${protocol}`,
        why: `${plural(rows.length, 'request')} (${someOf(functions)}) went to ${examples}${within(timesOfEvents(industrial, rows))}${target ? `, the first for ${target}` : ''}. A device obeys whoever asks.`,
        couldAlsoBe: 'An engineer or an operator at work, or a newly installed panel.',
        checkNext: [
          `Ask the plant’s operators whether work from ${actor} was planned.`,
          `Compare the values and the program of ${examples} with what they should be.`,
        ],
        severity: isGrave ? 'high' : 'medium',
        comparison: null,
        subject: actor,
        filter,
      };
    },
  };
}

/** One master's requests of one effect, in dialogues that it is new to, or in those that are its own. */
function deedOf(plant: Plant, own: Dialogue[], name: DeedName, isNewcomer: boolean): Candidate[] {
  const { scene, habits, effect, byDevice } = plant;
  const { industrial } = scene.traffic.events;
  const isKnown = (dialogue: Dialogue, row: number): boolean =>
    functionFact(scene, dialogue, industrial.function[row]) in habits;
  const hasBaseline = own.some((dialogue) => deviceFact(scene, dialogue) in habits);
  const rows = joinRows(
    own.map((dialogue) =>
      dialogue.rows.filter((row) => effect(row) === name && !(hasBaseline && isKnown(dialogue, row))),
    ),
  );
  if (rows.length === 0 || (name === 'read' && !isNewcomer)) return [];

  const [{ master }] = own;
  const deed = DEEDS[name];
  const requests = own.reduce((count, dialogue) => count + dialogue.rows.length, 0);
  const times = timesOfEvents(industrial, rows);
  const isPolled = own.some(({ device }) =>
    byDevice.get(device)?.some((other) => other.rows.some((row) => effect(row) === 'read')),
  );
  const bouts = boutsOf(times, BOUT_SECONDS);
  // Masters ask devices what they are whenever they connect, and may write in every cycle.
  const isRoutine =
    bouts >= ROUTINE_BOUTS ||
    own.some(({ start, isPolling }) => isPolling && name !== 'control' && times[0] - start < BOUT_SECONDS);
  const clues = [
    clue(hasBaseline ? 12 : 0, () => 'In the baseline this master does not use this function on the device.'),
    clue(
      !scene.inside[master] && scene.inside[own[0].device] && (name === 'write' || name === 'control')
        ? 16
        : 0,
      () => 'It comes from outside.',
    ),
  ];
  if (isNewcomer) {
    const polls = own.every(({ isPolling }) => isPolling) && 2 * rows.length < requests;
    clues.push(
      clue(deed.fromNewcomer, () => 'Another master had been polling the device, and this one is new to it.'),
      clue(byDevice.has(master) ? 4 : 0, () => 'It is itself a device that is polled.'),
      clue(
        polls && name !== 'control' ? -7 : 0,
        () => 'It mostly polls, as a panel does that has just been switched on.',
      ),
      clue(Math.min(8, doublings(own.length, 2, 2)), () => `It came to ${plural(own.length, 'device')}.`),
    );
  } else if (name === 'control') {
    clues.push(
      clue(isPolled ? 22 : 10, () =>
        isPolled
          ? 'The device was in service, being polled.'
          : 'Such commands belong to commissioning and maintenance.',
      ),
      clue(isRoutine ? -6 : 0, () => `It does so on ${plural(bouts, 'occasion')}.`),
    );
  } else if (!isRoutine && isPolled) {
    const others = requests - rows.length;
    const bits = Math.min(18, 6 + Math.log2(Math.max(1, others) / bouts ** 3));
    clues.push(clue(bits, () => `Its other ${formatCount(others)} requests do nothing of the kind.`));
  }
  return [
    candidateOf(
      plant,
      rows,
      deed.did,
      name === 'control' || (name === 'write' && (isNewcomer || !scene.inside[master])),
      clues,
    ),
  ];
}

/** Requests for function after function, or unit after unit, that the devices do not have. */
function probing(plant: Plant, own: Dialogue[]): Candidate[] {
  const { industrial } = plant.scene.traffic.events;
  const refused = joinRows(own.map(({ rows }) => rows.filter((row) => industrial.error[row] !== 0)));
  const kinds = distinct(refused, (row) => 512 * industrial.target[row] + industrial.function[row]);
  // A master that is set up wrongly asks for the same few things for ever.
  if (kinds <= USUAL_REFUSALS || refused.length > ROUTINE_BOUTS * kinds * own.length) return [];
  const bits = Math.min(26, 6 + doublings(kinds, USUAL_REFUSALS, 5));
  return [
    candidateOf(plant, refused, 'scanned the functions or addresses of', false, [
      clue(bits, () => `${formatCount(kinds)} different requests were refused.`),
    ]),
  ];
}

function find(scene: Scene, habits: Habits): Candidate[] | string {
  if (scene.traffic.events.industrial.count === 0) return 'no industrial protocol was seen';
  const dialogues = dialoguesIn(scene);
  const plant: Plant = {
    scene,
    habits,
    effect: effectReader(scene),
    byDevice: group(
      dialogues.filter(({ isPolling }) => isPolling),
      ({ device }) => device,
    ),
  };
  const isNew = (dialogue: Dialogue): boolean =>
    deviceFact(scene, dialogue) in habits
      ? !(masterFact(scene, dialogue) in habits)
      : incumbentOf(dialogue, plant.byDevice.get(dialogue.device) ?? []) !== undefined;
  return [...group(dialogues, ({ master }) => master).values()].flatMap((own) => [
    ...probing(plant, own),
    ...[...group(own, isNew)].flatMap(([isNewcomer, some]) =>
      (Object.keys(DEEDS) as DeedName[]).flatMap((name) => deedOf(plant, some, name, isNewcomer)),
    ),
  ]);
}

export const industrialDetector = behaviourDetector({
  id: 'industrial',
  title: 'Industrial commands',
  description:
    'A write, a stop or a new function amid the polling of a plant, and masters that are new to a device.',
  family: 'industrial',
  needs: ['addresses'],
  find,
  facts: (scene) =>
    dialoguesIn(scene).flatMap((dialogue) => {
      const codes = new Set(
        Array.from(dialogue.rows, (row) => scene.traffic.events.industrial.function[row]),
      );
      return [
        deviceFact(scene, dialogue),
        masterFact(scene, dialogue),
        ...[...codes].map((code) => functionFact(scene, dialogue, code)),
      ];
    }),
});
