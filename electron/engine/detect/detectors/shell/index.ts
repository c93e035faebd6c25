import { formatCount, plural } from '@shared/base/units';
import { TCP, UDP } from '@shared/network/protocols';
import { selectRows, uniqueRows } from '../../../base/columns/rows';
import { hasListing, readsAsCommand, shellOutputsIn } from '../../../network/commands';
import { quoteField } from '../../../network/masking';
import { servicesNamed } from '../../../network/ports';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { hasFailed } from '../../../traffic/flow-table';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { textAt } from '../../../traffic/text-dictionary';
import { someOf } from '../../kit/acts';
import { behaviourDetector, clue, doublings, totalBits, type Candidate, type Clue } from '../../kit/define';
import { visitStreams, type ReadStream } from '../../kit/streams';
import { address, behaviourIdentity, endsOf, listed, over } from '../../kit/words';

const READ_BYTES = 16e6;
const [GLANCE_BYTES, DIALOGUE_BYTES] = [512, 16_384];
const GREETING_BYTES = 200;
const LEAST_TYPED = 3;
const MOST_FLOWS_PER_BEHAVIOUR = 16;
const OWN_PORTS = servicesNamed('telnet', 'rlogin');
/** These carry files and messages, which may quote a shell. */
const CARRIER = /^(?:http|tls|ssl|quic|ssh|smb|dce.rpc|rdp|dns|smtp|pop3|imap|ftp|irc|kerberos|krb|ldap)/;
/** A Telnet server opens by negotiating (RFC 854), or by asking who is there. */
const LOGIN_SERVICE = /^\xff[\xfb-\xfe]|(?<!last )(?:login|username): /i;

interface Dialogue {
  flow: FlowId;
  /** The host that began the connection runs the commands. */
  isReverse: boolean;
  clues: Clue[];
}

/** A loader may come first, so it is enough that the glance ends in text. */
const endsInText = (start: string): boolean =>
  (start.slice(-64).match(/[^ -~\s]/g)?.length ?? 0) <= Math.min(start.length, 64) / 6;

function cluesOf(typed: string, shown: string): Clue[] {
  const lines = typed.split(/[\r\n]+/, 200).filter((line) => line.trim() !== '');
  // Text protocols have verbs such as TYPE and PING, but in capitals.
  const given = lines.filter((line) => readsAsCommand(line) && !/^[A-Z]+(?: |$)/.test(line));
  const commands = [...new Set(given)];
  const sure = commands.filter((line) => readsAsCommand(line) === 'surely');
  // eslint-disable-next-line no-control-regex -- a terminal's colours
  const plain = shown.replace(/\x1b\[[\d;?]{0,20}[a-z]/gi, '');
  const outputs = shellOutputsIn(plain).map(({ what }) => what);
  const greets = shellOutputsIn(plain.slice(0, GREETING_BYTES)).some((output) => output.greets);
  const isTyped = commands.length > 0 && 3 * given.length >= lines.length;
  if (isTyped && hasListing(plain)) outputs.push('a folder’s listing');
  const isShell = isTyped
    ? outputs.length > 0 || (shown !== '' && (sure.length > 0 || commands.length >= LEAST_TYPED))
    : greets && (outputs.length > 1 || plain.length <= GREETING_BYTES || typed !== '');
  if (!isShell) return [];
  // Only the program's name, since its arguments may be passwords.
  const programs = [...new Set(commands.map((line) => quoteField('', line.trim().split(' ')[0])))];
  return [
    clue(
      outputs.length > 0 ? 11 + 3 * Math.min(3, outputs.length) : 0,
      () => `One side shows ${listed(outputs)}.`,
    ),
    clue(
      isTyped ? (outputs.length > 0 ? 8 : 11) + Math.min(6, doublings(commands.length, 1, 2)) : 0,
      () =>
        `It is sent ${commands.length === 1 ? 'a command' : `${formatCount(commands.length)} commands`}: ${someOf(programs)}.`,
    ),
  ].filter(({ bits }) => bits > 0);
}

function dialogueIn(flow: FlowId, read: ReadStream): Dialogue | undefined {
  const glances = [false, true].map((side) => read(flow, side, GLANCE_BYTES));
  if (!glances.some((glance) => glance !== '' && endsInText(glance))) return undefined;
  const [sent, answered] = glances.map((glance, side) =>
    glance.length < GLANCE_BYTES ? glance : read(flow, side === 1, DIALOGUE_BYTES),
  );
  const [reverse, forward] = [cluesOf(answered, sent), cluesOf(sent, answered)];
  if (totalBits(reverse) > totalBits(forward)) return { flow, isReverse: true, clues: reverse };
  if (forward.length === 0) return undefined;
  const login = clue(
    LOGIN_SERVICE.test(answered.slice(0, GLANCE_BYTES)) ? 9 - totalBits(forward) : 0,
    () => 'It is a Telnet service on another port.',
  );
  return { flow, isReverse: false, clues: [...forward, login] };
}

function candidateOf(scene: Scene, behaviour: BehaviourId, dialogues: Dialogue[]): Candidate {
  const { isReverse, clues } = dialogues.reduce((a, b) => (totalBits(b.clues) > totalBits(a.clues) ? b : a));
  const flows = uniqueRows(Uint32Array.from(dialogues, ({ flow }) => flow));
  const host = (isReverse ? scene.census.src : scene.census.dst)[behaviour];
  return {
    host,
    flows,
    clues,
    describe() {
      const { from, to, on, filter } = endsOf(scene, Uint32Array.of(behaviour));
      return {
        identity: behaviourIdentity(scene, behaviour),
        kind: 'shell',
        title: isReverse
          ? `${from.words} gave ${to.words} a reverse shell on ${on.words}`
          : `${from.words} used a command shell on ${to.words}, on ${on.words}`,
        why: `${plural(flows.length, 'connection')} in the clear${over(scene, flows)}. ${clues
          .filter(({ bits }) => bits > 0)
          .map(({ text }) => text())
          .join(' ')}`,
        couldAlsoBe: 'A device’s debugging console, or an administrator’s makeshift tool.',
        checkNext: [
          'Follow the stream to read what was typed.',
          `Find the process on ${address(scene, host)} that holds the connection, and what started it.`,
        ],
        severity: 'high',
        comparison: null,
        subject: address(scene, host),
        filter,
        stage: 'control',
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { traffic, behaviours, census } = scene;
  const { flows, texts } = traffic;
  const carries = new Map<number, boolean>();
  const taken = new Uint8Array(behaviours.count);
  const chosen = selectRows(flows.count, (flow) => {
    const [behaviour, content] = [behaviours.of[flow], flows.service[flow]];
    if (!carries.has(content)) carries.set(content, CARRIER.test(textAt(texts, content)));
    if (carries.get(content) || OWN_PORTS.has(census.service[behaviour]) || hasFailed(flows, flow))
      return false;
    const isPossible =
      flows.proto[flow] === TCP ||
      (flows.proto[flow] === UDP && content === 0 && census.role[behaviour] === ROLE.plain);
    return (
      isPossible &&
      flows.srcPackets[flow] + flows.dstPackets[flow] >= 4 &&
      taken[behaviour] < MOST_FLOWS_PER_BEHAVIOUR &&
      ++taken[behaviour]
    );
  });
  const found = new Map<BehaviourId, Dialogue[]>();
  visitStreams(scene, chosen, READ_BYTES, (flow, read) => {
    const dialogue = dialogueIn(flow, read);
    if (dialogue) found.set(behaviours.of[flow], [...(found.get(behaviours.of[flow]) ?? []), dialogue]);
  });
  return [...found].map(([behaviour, dialogues]) => candidateOf(scene, behaviour, dialogues));
}

export const shellDetector = behaviourDetector({
  id: 'shell',
  title: 'Shells in the clear',
  description:
    'Typed commands and a shell’s answers, in either direction, on a port that is not meant for them.',
  family: 'shell',
  implies: ['payload'],
  needs: ['addresses', 'payload'],
  quotesContent: true,
  find,
});
