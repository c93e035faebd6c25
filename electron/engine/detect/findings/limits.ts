import { sumOf, totalOf } from '@shared/base/statistics';
import { formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import type { Examined } from '@shared/findings/finding';
import { EVENT_KIND_NAMES } from '@shared/traffic/event-kinds';
import { selectRows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import { findText } from '../../traffic/text-dictionary';
import { DETECTORS } from '../detectors/registry';
import { hasRun, type Outcomes } from '../kit/detector';
import { listed } from '../kit/words';

/** The methods that compare a flow with its neighbours need about this many. */
const FEWEST_FLOWS = 50;
/** A timer needs several calls, and most call less often than once a minute. */
const SHORT_SECONDS = 600;
/** These are counted as skipped although nothing in them is lost. */
const HARMLESS_SKIPS = /^(duplicate|ARP|outside the time range)$/;

function doubtOf({ traffic: { flows, health, packets } }: Scene, outcomes: Outcomes): string | null {
  const failed = DETECTORS.filter(
    ({ id }) => outcomes[id] && !hasRun(outcomes[id]) && outcomes[id].hasFailed,
  );
  if (failed.length > 0)
    return `${listed(failed.map(({ title }) => title))} failed, so this traffic is not cleared.`;
  if (flows.count === 0) return 'There is no traffic to judge.';
  const unread = totalOf(
    Object.entries(health.skipped).map(([reason, count]) => (HARMLESS_SKIPS.test(reason) ? 0 : count)),
  );
  if (unread > (packets.count || flows.count + unread) / 2)
    return 'Most of the input joined no flow, so it is not cleared.';
  if (flows.count < FEWEST_FLOWS)
    return `Too little traffic to say what is usual here: ${plural(flows.count, 'flow')}.`;
  return null;
}

function limitsOf(
  { traffic: { flows, texts, provides, span, events }, census }: Scene,
  outcomes: Outcomes,
): string[] {
  if (!provides.addresses)
    return ['Without addresses only rare records can stand out, so an attack that fills the table does not.'];
  const [tls, quic, ssh] = ['tls', 'quic', 'ssh'].map((name) => findText(texts, name));
  const encrypted = selectRows(
    flows.count,
    (flow) => flows.service[flow] === tls || flows.service[flow] === quic || flows.service[flow] === ssh,
  ).length;
  const seconds = span ? span.end - span.start : 0;
  const hasEvents = EVENT_KIND_NAMES.some((kind) => events[kind].count > 0);
  const isGeneralOnly = DETECTORS.every(({ id, general }) => general || !hasRun(outcomes[id]));
  return [
    isGeneralOnly && flows.count > 0 && 'No detector that knows the shape of an attack has run.',
    !provides.times && 'The input has no times, so timers and floods cannot show.',
    provides.times &&
      seconds < SHORT_SECONDS &&
      `In ${formatDuration(seconds)}, slow timers and slow scans cannot show.`,
    !provides.ports && 'The input has no ports.',
    !provides.sizes && 'Most flows have no sizes, so uploads cannot show.',
    census.oneSided && 'The sensor saw one direction only.',
    !hasEvents &&
      'The input shows no names, requests or logins, so only who called whom, when and with how much was judged.',
    encrypted > 0 &&
      `${formatShare(encrypted / flows.count)} of the flows are encrypted, so their content was not judged.`,
    ...Object.entries(events.cut).map(([what, amount]) => `Not decoded: ${formatCount(amount)} ${what}.`),
  ].filter((limit) => typeof limit === 'string');
}

/** What was examined and what could not be, which an empty list of findings must come with. */
export function describeExamined(scene: Scene, outcomes: Outcomes): Omit<Examined, 'peaks'> {
  const { traffic, behaviours } = scene;
  const events = sumOf(EVENT_KIND_NAMES, (kind) => traffic.events[kind].count);
  const ran = Object.values(outcomes).filter(hasRun).length;
  const parts = traffic.table
    ? [plural(traffic.flows.count, 'record')]
    : [
        plural(traffic.flows.count, 'flow'),
        plural(behaviours.count, 'behaviour'),
        ...(events > 0 ? [plural(events, 'event')] : []),
      ];
  return {
    extent: `${plural(ran, 'detector')} examined ${listed(parts)}.`,
    limits: limitsOf(scene, outcomes),
    doubt: doubtOf(scene, outcomes),
  };
}
