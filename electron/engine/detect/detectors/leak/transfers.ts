import { group } from 'd3';
import { plural } from '@shared/base/units';
import { allRows, joinRows, selectRows, splitRows } from '../../../base/columns/rows';
import { servicesNamed } from '../../../network/ports';
import { hasPcName } from '../../../network/web-software';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import type { BehaviourId } from '../../../traffic/ids';
import { flowsOfEvents } from '../../kit/acts';
import { firstFlow, isOutbound } from '../../kit/channels';
import { clue, type Clue } from '../../kit/define';
import { isDesktop, isGoBetween, ownAddressLookUps, ownNameIn } from '../../kit/desktops';
import { goesToStranger } from '../../kit/requests';
import { endsOfFile, ftpControls } from '../../kit/transfers';
import { LABEL_BITS, type Leak } from './leak';

const [SMTP, MAILBOX] = [servicesNamed('smtp'), servicesNamed('mailbox')];
const MOST_READ = 50;
/** Servers and devices send reports and backups under their own names. */
const NO_DESKTOP_BITS = -7;
/** A handshake and a greeting have fewer. */
const MESSAGE_BYTES = 1500;
const LOOK_UP_SECONDS = 120;

/** For what is too doubtful to begin a story, which would count the look-up itself. */
function lookUpClue(scene: Scene, behaviour: BehaviourId): Clue {
  const { src } = scene.census;
  const startOf = (own: BehaviourId): number => scene.traffic.flows.start[firstFlow(scene, own)];
  const hasAsked = ownAddressLookUps(scene).some((lookUp) => {
    const delay = startOf(behaviour) - startOf(lookUp);
    return src[lookUp] === src[behaviour] && delay >= 0 && delay <= LOOK_UP_SECONDS;
  });
  return clue(hasAsked ? 6 : 0, () => 'Just before, it looked up its own public address.');
}

/** Mail that a host hands to an outside server itself. */
export function mails(scene: Scene): Leak[] {
  const { traffic, behaviours, census } = scene;
  const { mail } = traffic.events;
  const { src, service, served, srcBytes } = census;
  const text = eventTexts(traffic);
  const messages = group(allRows(mail.count), (row) => behaviours.of[mail.flow[row]]);
  const readers = new Set(
    selectRows(src.length, (behaviour) => MAILBOX.has(service[behaviour])).map((behaviour) => src[behaviour]),
  );
  const sends = selectRows(
    src.length,
    (behaviour) =>
      (messages.has(behaviour) ||
        (SMTP.has(service[behaviour]) && served[behaviour] > 0 && srcBytes[behaviour] >= MESSAGE_BYTES)) &&
      isOutbound(scene, behaviour) &&
      !isGoBetween(scene, src[behaviour]),
  );
  return [...sends].flatMap((behaviour): Leak[] => {
    const host = src[behaviour];
    const rows = (messages.get(behaviour) ?? []).slice(0, MOST_READ);
    const labels = rows.map((row) => `${text(mail.subject[row])} ${text(mail.attachments[row])}`).join(' ');
    const isPc = isDesktop(scene, host) || hasPcName(labels);
    const own = ownNameIn(scene, host, labels);
    const isToSelf =
      rows.length > 0 &&
      rows.every((row) => mail.sender[row] !== 0 && mail.sender[row] === mail.recipients[row]);
    const isGrave = isPc && (own !== undefined || isToSelf);
    const onlySends = !readers.has(host);
    if (own !== 'machine' && !(isPc && onlySends && (own || isToSelf || goesToStranger(scene, behaviour))))
      return [];
    return [
      {
        behaviour,
        flows: flowsOf(behaviours, Uint32Array.of(behaviour)),
        way: 'mail',
        did: `sent ${own ? `mail labelled with its own ${own}’s name` : 'mail'} through`,
        clues: [
          clue(
            5,
            () =>
              `It hands ${rows.length > 0 ? plural(messages.get(behaviour)?.length ?? 0, 'message') : 'mail'} to an outside server itself.`,
          ),
          clue(own ? LABEL_BITS[own] : 0, () => `A subject or attachment holds the name of its own ${own}.`),
          clue(isToSelf ? 4 : 0, () => 'The sender is also the recipient.'),
          clue(onlySends ? 4 : 0, () => 'It fetches no mail, as a mail program would.'),
          clue(
            isPc ? 0 : NO_DESKTOP_BITS - 2,
            () => 'Nothing shows it to be a desktop, and devices send reports like this.',
          ),
          ...(isGrave ? [] : [lookUpClue(scene, behaviour)]),
        ],
        stake: isGrave ? 'high' : 'medium',
      },
    ];
  });
}

/** Files that a host stores on an outside FTP server. */
export function storedFiles(scene: Scene): Leak[] {
  const { traffic, behaviours, census, inside } = scene;
  const { file } = traffic.events;
  const text = eventTexts(traffic);
  const senderOf = (row: number): number => endsOfFile(traffic, row)[0];
  const receiverOf = (row: number): number => endsOfFile(traffic, row)[1];
  const sent = selectRows(
    file.count,
    (row) => text(file.protocol[row]) === 'ftp' && inside[senderOf(row)] && !inside[receiverOf(row)],
  );
  if (sent.length === 0) return [];
  const controlOf = ftpControls(scene);
  return splitRows(sent, 1, senderOf, receiverOf).flatMap((rows): Leak[] => {
    const [host, server] = [senderOf(rows[0]), receiverOf(rows[0])];
    // An inside server's visitors fetch files; it does not store them.
    if (controlOf(server, host) !== undefined) return [];
    const behaviour = controlOf(host, server) ?? behaviours.of[file.flow[rows[0]]];
    if (census.src[behaviour] !== host || !goesToStranger(scene, behaviour)) return [];
    const names = Array.from(rows.slice(0, MOST_READ), (row) => text(file.name[row])).join(' ');
    const own = ownNameIn(scene, host, names);
    const isPc = isDesktop(scene, host) || hasPcName(names);
    if (!isPc && !own) return [];
    return [
      {
        behaviour,
        flows: joinRows([flowsOfEvents(file, rows), flowsOf(behaviours, Uint32Array.of(behaviour))]),
        way: 'FTP',
        did: `uploaded ${plural(rows.length, 'file')} by FTP to`,
        clues: [
          clue(
            11,
            () =>
              `It stores ${plural(rows.length, 'file')} on an outside server that hardly another host uses.`,
          ),
          clue(own ? LABEL_BITS[own] : 0, () => `A file is named after its own ${own}.`),
          clue(
            isPc ? 0 : NO_DESKTOP_BITS,
            () => 'Nothing shows it to be a desktop, and devices store backups like this.',
          ),
          ...(own ? [] : [lookUpClue(scene, behaviour)]),
        ],
        stake: isPc && own ? 'high' : 'medium',
      },
    ];
  });
}
