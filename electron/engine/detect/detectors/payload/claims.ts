import { group } from 'd3';
import { sumOf } from '@shared/base/statistics';
import { formatCount, formatShare, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { Reason, Severity } from '@shared/findings/finding';
import { CONVINCING_BITS, NOTABLE_BITS } from '@shared/findings/ranking';
import { distinct, joinRows, splitRows, valuesOf, type Rows } from '../../../base/columns/rows';
import type { Outline } from '../../../traffic/behaviours/scene';
import { totalBits } from '../../kit/define';
import type { Claim } from '../../kit/detector';
import { comparer } from '../../kit/histogram';
import { address, over } from '../../kit/words';
import { corroborate } from './shadow';
import type { Note, Watched } from './watch';

/** Clients of one service that may each have a finding; the others share one. */
const MOST_NAMED_CLIENTS = 3;
const MOST_REPETITION_BITS = 12;
const MOST_LISTED_REMARKS = 3;

interface Group {
  clients: number[];
  flows: Rows;
  /** Strongest first. */
  alerts: Note[];
  reasons: Reason[];
}

function reasonsFor(alerts: Note[], clients: number, watched: Watched, judged: number): Reason[] {
  const [best] = alerts;
  const remarks = [...new Set(best.remarks.map(({ text }) => text))].slice(0, MOST_LISTED_REMARKS);
  const lead = Math.min(best.bits, best.remarks[0]?.bits ?? 0);
  const reasons = remarks.map((text, at) => ({
    text,
    bits: remarks.length === 1 ? best.bits : at === 0 ? lead : (best.bits - lead) / (remarks.length - 1),
  }));
  // One odd habit repeated is no worse than once; a client that keeps trying new things is probing.
  const variety = new Set(alerts.map(({ opening, reason }) => opening + reason)).size / clients;
  if (variety > 1) {
    const { alerts: all, messages } = watched.report;
    reasons.push({
      text: `${clients === 1 ? 'It' : 'Each'} sent ${formatCount(variety)} different unusual messages; of all messages to this service, ${formatShare(all / messages)} are unusual.`,
      bits: Math.min(MOST_REPETITION_BITS, 2 * Math.log2(variety)),
    });
  }
  const search = {
    text: `Among ${plural(judged, 'message')}, some stand out by chance.`,
    bits: -Math.log2(judged),
  };
  return [...reasons, ...corroborate(alerts), search];
}

function severityOf(
  { alerts, reasons, clients }: Group,
  { service, report }: Watched,
  { inside, traffic }: Outline,
): Severity {
  const bits = totalBits(reasons);
  const isRefused = ({ status }: Note): boolean => status >= 400 && status < 500;
  const isInsider = clients.some((client) => inside[client]);
  // A service's only client has nobody to be compared with: what is new in its session may be its next task.
  const isAlone = report.learnedFrom === 'capture' && distinct(service.flows, traffic.flows.src) === 1;
  if (isAlone && !alerts.some(({ signatures, quote }) => signatures.length > 0 || quote.includes('‹')))
    return 'low';
  if (bits < NOTABLE_BITS || (!isInsider && alerts.every(isRefused))) return 'low';
  const gotSomewhere = alerts.some(
    (alert) => !isRefused(alert) && (alert.signatures.length > 0 || alert.status >= 500),
  );
  return bits >= CONVINCING_BITS && gotSomewhere ? 'high' : 'medium';
}

function describe(scene: Outline, watched: Watched, group: Group, flowScores: Float32Array): Claim {
  const { service, report } = watched;
  const { clients, flows, alerts, reasons } = group;
  const noun = report.http ? 'requests' : 'content';
  const client = clients.length === 1 ? address(scene, clients[0]) : undefined;
  const inbound = scene.inside[service.server] === 1 && clients.every((code) => !scene.inside[code]);
  const served = alerts.filter(({ status }) => status >= 200 && status < 400).length;
  const bits = Math.max(0, totalBits(reasons));
  const score = flows.reduce((most, flow) => Math.max(most, flowScores[flow]), 1);
  const severity = severityOf(group, watched, scene);
  return {
    identity: `content ${client ?? 'others'} > ${service.key}`,
    kind: 'content',
    flows,
    score,
    bits,
    reasons,
    title: `${client ?? plural(clients.length, 'host')} sent unusual ${noun} to ${service.name}`,
    why: `${plural(flows.length, 'flow')}${over(scene, flows)} held ${noun} unlike the ${formatCount(report.training.messages)} that this service's model learned from. ${alerts[0].reason}${alerts[0].quote && ` The request was ${alerts[0].quote}.`}${served > 0 ? ` The server answered ${formatCount(served)} normally.` : ''}`,
    couldAlsoBe:
      'A new feature or client of the application, a vulnerability scan that you ordered, or a user who typed something odd.',
    checkNext: [
      'Read the marked bytes in the Payloads view, and clear what is harmless.',
      `Look at what ${address(scene, service.server)} answered, and at what it did next.`,
    ],
    severity,
    comparison: comparer(
      'Content score, in multiples of the alert threshold',
      'flows to this service',
      'number',
      () => valuesOf(service.flows, flowScores).map((own) => Math.max(own, 0.01)),
    )(score),
    subject: inbound || !client ? address(scene, service.server) : client,
    filter: allOf(client ? `src = ${client}` : '', service.filter, 'score_payload >= 1'),
    stage: inbound && severity !== 'low' ? 'inbound-exploit' : undefined,
  };
}

/** One behaviour for each of the few clients that stand out, and one for all the others. */
export function describeAlerts(
  scene: Outline,
  watched: Watched,
  flowScores: Float32Array,
  judged: number,
): Claim[] {
  const { src } = scene.traffic.flows;
  const groupOf = (clients: number[], flows: Rows, alerts: Note[]): Group => {
    alerts.sort((a, b) => b.bits - a.bits);
    return { clients, flows, alerts, reasons: reasonsFor(alerts, clients.length, watched, judged) };
  };
  const alerts = watched.notes.filter(({ state }) => state === 'alert');
  const alertsOf = group(alerts, ({ flow }) => src[flow]);

  const flagged = splitRows(
    watched.service.flows.filter((flow) => flowScores[flow] >= 1),
    1,
    src,
  );
  const singles = flagged
    .filter(([flow]) => alertsOf.has(src[flow]))
    .map((flows) => groupOf([src[flows[0]]], flows, alertsOf.get(src[flows[0]]) ?? []))
    .sort((a, b) => totalBits(b.reasons) - totalBits(a.reasons));
  // In a crowd, only a client that did far more than the others deserves a line of its own.
  const usual = sumOf(flagged, ({ length }) => length) / flagged.length;
  const isCrowd =
    singles.filter(({ reasons }) => totalBits(reasons) >= NOTABLE_BITS).length > MOST_NAMED_CLIENTS;
  const groups = singles
    .filter(
      ({ flows, reasons }) => totalBits(reasons) >= NOTABLE_BITS && (!isCrowd || flows.length >= 5 * usual),
    )
    .slice(0, MOST_NAMED_CLIENTS);

  const named = new Set(groups.map(({ clients }) => clients[0]));
  const others = flagged.filter(([flow]) => !named.has(src[flow]));
  const otherAlerts = alerts.filter(({ flow }) => !named.has(src[flow]));
  if (otherAlerts.length > 0)
    groups.push(
      groupOf(
        others.map(([flow]) => src[flow]),
        joinRows(others),
        otherAlerts,
      ),
    );
  return groups
    .filter(({ reasons }) => totalBits(reasons) > 0)
    .map((group) => describe(scene, watched, { ...group, flows: group.flows.slice() }, flowScores));
}
