import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import type { InfectionStage, Severity } from '@shared/findings/finding';
import { sum, type Rows } from '../../../base/columns/rows';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { DIRECTION } from '../../../traffic/behaviours/totals';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOddService, isOutbound } from '../../kit/channels';
import type { Description } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { MEASURES, type MeasureName } from '../../kit/measures';
import { stakeOfUpload, stakeOf } from '../../kit/setting';
import { isNameless, isVendorLink } from '../../kit/traits';
import { behaviourIdentity, endsOf, lifetime, over, wayWords } from '../../kit/words';
import type { Excess } from './peers';
import type { Measured } from './rows';

/** What a title says after its subject. */
const DEEDS: Record<MeasureName, (value: number, to: string, on: string) => string> = {
  calls: (calls, to) => `called ${to} ${formatCount(calls)} times`,
  beats: (beats, to) => `called ${to} ${formatCount(beats + 1)} times in a steady rhythm`,
  failures: (failures, to) => `tried ${formatCount(failures)} times to reach ${to}`,
  refusals: (refusals, to) => `had ${formatCount(refusals)} requests turned down by ${to}`,
  refusedLogins: (logins, to) => `had ${formatCount(logins)} logins refused by ${to}`,
  life: (seconds, to) => `stayed connected to ${to} for ${formatDuration(seconds)}`,
  sent: (bytes, to) => `sent ${formatBytes(bytes)} to ${to}`,
  received: (bytes, to) => `read ${formatBytes(bytes)} from ${to}`,
  unanswered: (packets, to) => `sent ${formatCount(packets)} unanswered packets a minute to ${to}`,
  burst: (flows, to) => `began ${formatCount(flows)} flows to ${to} within seconds`,
  open: (open, to) => `held ${formatCount(open)} connections to ${to} open at a time`,
  names: (names, to) => `asked for ${formatCount(names)} different names under ${to}`,
  parties: (_, to, on) => `reached ${to} on ${on}`,
  deadParties: (_, to, on) => `tried ${to} without success on ${on}`,
  deadServices: (_, to, on) => `tried ${on} of ${to} without success`,
  deadEnds: (_, to, on) => `tried ${to} without success on ${on}`,
  rush: (flows, to) => `began ${formatCount(flows)} flows to ${to} within seconds`,
};

const STAGES: Partial<Record<MeasureName, InfectionStage>> = {
  beats: 'control',
  failures: 'control',
  life: 'control',
  sent: 'upload',
};
const STEADY_SHARE = 0.8;
const LOADS: MeasureName[] = ['burst', 'open', 'rush'];

/** What comes from outside and is never served is the Internet's noise, unless it is heavy enough to do harm. */
export function isNoise(scene: Scene, members: Rows, { measure }: Measured): boolean {
  return isInbound(scene, members[0]) && !LOADS.includes(measure);
}

function severityOf(
  scene: Scene,
  members: Rows,
  flows: Rows,
  lead: BehaviourId,
  best: Measured,
  excess?: Excess,
): Severity {
  const { span } = scene.traffic;
  const isSteady =
    span !== null &&
    lifetime(scene, flows) > STEADY_SHARE * (span.end - span.start) &&
    (!LOADS.includes(best.measure) || scene.profiles.beats[lead] > 0);
  // Machines in one network keep up all sorts of things from start to end.
  if (isSteady && !excess && scene.census.direction[lead] === DIRECTION.internal) return 'low';
  if (isNoise(scene, members, best) || scene.census.role[lead] === ROLE.chatter) return 'low';
  if (best.measure === 'sent' && isOutbound(scene, lead) && stakeOfUpload(scene, lead, best.value) === 'low')
    return 'low';
  // Anybody has a favourite site.
  if (
    best.measure === 'calls' &&
    !excess &&
    isOutbound(scene, lead) &&
    !isOddService(scene, lead) &&
    !isNameless(scene, lead)
  )
    return 'low';
  // No shape of an attack is known here, so nothing is called high.
  const isTorrent = best.measure === 'unanswered' && scene.census.party[lead] === 0;
  const isCoded = best.measure === 'names' && !isVendorLink(scene, lead);
  return stakeOf(scene, lead) === 'low' && !isTorrent && !isCoded ? 'low' : 'medium';
}

export function describeProfile(
  scene: Scene,
  members: Rows,
  flows: Rows,
  lead: BehaviourId,
  best: Measured,
  excess?: Excess,
): Description {
  const { from, to, on, filter } = endsOf(scene, members);
  const { srcBytes, dstBytes } = scene.census;
  const { title, unit } = MEASURES[best.measure];
  const inbound = isInbound(scene, lead);
  const volumes = scene.traffic.provides.sizes
    ? `, with ${formatBytes(sum(members, srcBytes))} sent and ${formatBytes(sum(members, dstBytes))} received`
    : '';
  return {
    identity:
      members.length === 1
        ? behaviourIdentity(scene, lead)
        : `${best.measure} of ${behaviourIdentity(scene, members[0])}`,
    kind: 'profile',
    title: `${from.words} ${excess ? excess.words(to.words) : DEEDS[best.measure](best.value, to.words, on.words)}`,
    why: `${plural(flows.length, 'flow')} on ${on.examples}${over(scene, flows)}${to.count > 1 ? `, to ${to.examples}` : wayWords(scene, flows)}${volumes}.`,
    couldAlsoBe: 'A program or a job that is merely rare here, such as a backup, a monitor or a test.',
    checkNext: [
      inbound ? `Find out who runs ${from.examples}.` : `Find the program on ${from.first} that does this.`,
      `Compare it with what other hosts do with ${to.examples}.`,
    ],
    severity: severityOf(scene, members, flows, lead, best, excess),
    comparison: comparer(title, 'profiles', unit, () => Float32Array.from(best.column).filter(Boolean))(
      best.value,
    ),
    subject: inbound ? to.first : from.first,
    filter,
    stage: isOutbound(scene, lead) ? STAGES[best.measure] : undefined,
  };
}
