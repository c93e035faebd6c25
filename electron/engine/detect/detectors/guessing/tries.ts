import { median } from '@shared/base/statistics';
import { membersOf } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { countRows, selectRows, sum, valuesOf, type Rows } from '../../../base/columns/rows';
import { isKnown, PROGRAM_LOGIN, REMOTE_LOGIN, servicesNamed, tcp } from '../../../network/ports';
import { SERVED } from '../../../traffic/behaviours/attempts';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { findText, textAt } from '../../../traffic/text-dictionary';
import { isInbound } from '../../kit/channels';
import { commonSize } from '../../kit/traits';
import { lifetime } from '../../kit/words';
import { isKnock } from '../scan/probes';

/** A login that is refused ends within this. */
const SHORT = { bytes: 20_000, seconds: 120 };
const FEWEST_REFUSALS = 4;
const FEWEST_SESSIONS = 8;
const MANY_SESSIONS = 50;
/** People and scheduled jobs log in less often than this. */
const HASTY_SECONDS = 20;
const [FTP] = tcp(21);
const DESKTOPS = servicesNamed('rdp', 'vnc');
const LOGIN_PAGE = /log[io]n|sign-?in|passw|xmlrpc/i;
const UNAUTHORIZED = 401;

/** One behaviour's attempts to log in. */
export interface Tries {
  behaviour: BehaviourId;
  sessions: Rows;
  count: number;
  /** Those that the server was seen to refuse. */
  refused: number;
  /** The usual size of one. */
  bytes: number;
  /** The share of them that are about that size. */
  alike: number;
  /** A later session that went differently, or -1. */
  success: number;
  /** Sessions that went differently long before the end, as those of a client that has the password do. */
  working: number;
}

export function isShortSession({ traffic: { flows }, census }: Scene, flow: FlowId): boolean {
  return (
    census.result[flow] === SERVED &&
    flows.srcBytes[flow] + flows.dstBytes[flow] <= SHORT.bytes &&
    flows.duration[flow] <= SHORT.seconds
  );
}

function isHasty({ traffic }: Scene, sessions: Rows): boolean {
  const { start } = traffic.flows;
  const gaps = Float64Array.from(sessions.subarray(1), (flow, at) => start[flow] - start[sessions[at]]);
  return median(gaps) <= HASTY_SECONDS;
}

/** Programs within a network log in again and again, but from start to end, and to do different things. */
function isBout(scene: Scene, sessions: Rows): boolean {
  const { span, flows } = scene.traffic;
  return (
    sessions.length >= MANY_SESSIONS &&
    span !== null &&
    4 * lifetime(scene, sessions) < span.end - span.start &&
    [flows.srcBytes, flows.dstBytes].every((bytes) => commonSize(scene, sessions, bytes))
  );
}

function triesOf(scene: Scene, behaviour: BehaviourId, sessions: Rows, refused: number): Tries {
  const { srcBytes, dstBytes, duration, logins } = scene.traffic.flows;
  const size = (flow: FlowId): number => srcBytes[flow] + dstBytes[flow];
  const bytes = median(valuesOf(sessions, size));
  const alike = sum(sessions, (flow) => Number(Math.abs(size(flow) - bytes) <= bytes / 4)) / sessions.length;
  const gotIn = (flow: FlowId): boolean =>
    refused > 0
      ? logins[flow] > 0
      : size(flow) > Math.max(SHORT.bytes, 10 * bytes) ||
        (duration[flow] > 5 * SHORT.seconds && size(flow) > 2 * bytes);
  // A success well before the end is more likely somebody else's, since a guesser stops when it has the password.
  const late = sessions[Math.floor(0.9 * sessions.length)];
  const different = membersOf(scene.behaviours, behaviour).filter(gotIn);
  const working = refused > 0 ? 0 : countRows(different, (flow) => flow < late);
  const success = working > 0 ? -1 : (different.find((flow) => flow >= late) ?? -1);
  return {
    behaviour,
    sessions,
    count: Math.max(refused, sessions.length),
    refused,
    bytes,
    alike,
    success,
    working,
  };
}

/** The clients and FTP servers that have a data connection, in either direction. */
function pairsWithTransfers({ census: { src, dst, service, served } }: Scene): KeyIndex {
  const transfers = new KeyIndex();
  const ftpPairs = new KeyIndex();
  for (const control of selectRows(served.length, (behaviour) => service[behaviour] === FTP))
    ftpPairs.add(src[control], dst[control]);
  for (let behaviour = 0; ftpPairs.size > 0 && behaviour < served.length; behaviour++) {
    if (served[behaviour] === 0 || isKnown(service[behaviour])) continue;
    for (const [client, server] of [
      [src[behaviour], dst[behaviour]],
      [dst[behaviour], src[behaviour]],
    ])
      if (ftpPairs.find(client, server) >= 0) transfers.add(client, server);
  }
  return transfers;
}

/** Where the verdicts can be read, they count. Where they are encrypted, a run of short sessions stands for them. */
export function findTries(scene: Scene): Tries[] {
  const { src, dst, party, served, service, role, continues } = scene.census;
  const { flows, texts } = scene.traffic;
  const refusals = new Uint32Array(served.length);
  for (let flow = 0; flow < flows.count; flow++) {
    if (flows.failedLogins[flow] > 0) refusals[scene.behaviours.of[flow]] += flows.failedLogins[flow];
  }
  const transfers = pairsWithTransfers(scene);
  const ssh = findText(texts, 'ssh');
  const loginPages = new Int8Array(texts.count);
  const asksLoginPage = (flow: FlowId): boolean =>
    flows.url[flow] !== 0 &&
    (flows.reply[flow] === UNAUTHORIZED ||
      (loginPages[flows.url[flow]] ||= LOGIN_PAGE.test(textAt(texts, flows.url[flow])) ? 1 : -1) > 0);

  const chosen = selectRows(
    served.length,
    (behaviour) =>
      refusals[behaviour] >= FEWEST_REFUSALS ||
      (served[behaviour] >= FEWEST_SESSIONS && role[behaviour] === ROLE.plain),
  );
  return [...chosen].flatMap((behaviour): Tries[] => {
    const all = membersOf(scene.behaviours, behaviour);
    if (refusals[behaviour] >= FEWEST_REFUSALS && refusals[behaviour] > sum(all, flows.logins)) {
      return [
        triesOf(
          scene,
          behaviour,
          all.filter((flow) => flows.failedLogins[flow] > 0),
          refusals[behaviour],
        ),
      ];
    }
    const middle = all[all.length >> 1];
    const remote = REMOTE_LOGIN.has(service[behaviour]) || flows.service[middle] === ssh;
    const inbound = isInbound(scene, behaviour);
    const program =
      service[behaviour] === FTP ||
      (PROGRAM_LOGIN.has(service[behaviour]) && (inbound || isBout(scene, all)));
    // Sessions that open data connections have logged in, and a client that names its server has an account there.
    if (
      (service[behaviour] === FTP && transfers.find(src[behaviour], dst[behaviour]) >= 0) ||
      (remote && party[behaviour] !== 0)
    )
      return [];
    if (!remote && !program && flows.url[middle] === 0) return [];
    const sessions = all.filter(
      (flow) =>
        !continues[flow] &&
        !flows.logins[flow] &&
        isShortSession(scene, flow) &&
        (remote || program || asksLoginPage(flow)),
    );
    if (sessions.length < Math.max(FEWEST_SESSIONS, served[behaviour] / 2)) return [];
    // Jobs log in over SSH all day, but none sits at a desktop.
    const isByHand =
      DESKTOPS.has(service[behaviour]) &&
      countRows(sessions, (flow) => !isKnock(scene, flow)) >= MANY_SESSIONS;
    return (remote && inbound) || isByHand || isHasty(scene, sessions)
      ? [triesOf(scene, behaviour, sessions, 0)]
      : [];
  });
}
