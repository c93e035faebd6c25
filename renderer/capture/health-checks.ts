import type { Coverage } from '@shared/api/packets';
import { formatCount, formatDuration, formatShare } from '@shared/base/units';
import type { CaptureSummary } from '@shared/traffic/capture';

export interface HealthCheck {
  name: string;
  value: string;
  /** What it means for the results. */
  meaning: string;
  isWorrying: boolean;
}

/** Below this share, a fault hardly changes a result. */
const NOTABLE_SHARE = 0.05;
/** A clock this coarse cannot show regular timing. */
const COARSE_SECONDS = 1;

function shareCheck(name: string, count: number, whole: number, fine: string, faulty: string): HealthCheck {
  return {
    name,
    value: count === 0 ? 'None' : formatShare(count / whole),
    meaning: count === 0 ? fine : `${formatCount(count)} ${faulty}`,
    isWorrying: count > NOTABLE_SHARE * whole,
  };
}

function clockStep(seconds: number): string {
  return seconds < 1e-6
    ? `${Math.round(seconds * 1e9)} ns`
    : seconds < 1e-3
      ? `${Math.round(seconds * 1e6)} µs`
      : formatDuration(seconds);
}

/** The checks that apply to this input. */
export function healthChecks(
  { packets, flows, health, provides }: CaptureSummary,
  coverage: Coverage,
): HealthCheck[] {
  const { gaps, oneWayFlows, connections, halfSeenConnections } = coverage;
  const silence = gaps.reduce((sum, { start, end }) => sum + end - start, 0);
  const isCoarse = health.clockPrecision >= COARSE_SECONDS;
  const checks = [
    provides.times && {
      name: 'Gaps',
      value: gaps.length === 0 ? 'None' : formatCount(gaps.length),
      meaning:
        gaps.length === 0
          ? 'No unusually long silence.'
          : `${formatDuration(silence)} in all: a quiet network, or a paused capture.`,
      isWorrying: gaps.length > 0,
    },
    provides.addresses && {
      ...shareCheck(
        'One-way flows',
        oneWayFlows,
        flows,
        'Every flow was answered.',
        'flows, such as scans and broadcasts.',
      ),
      isWorrying: false,
    },
    connections > 0 &&
      shareCheck(
        'Half-seen connections',
        halfSeenConnections,
        connections,
        'Both directions were recorded.',
        'lack one direction and look unanswered.',
      ),
    provides.payload &&
      shareCheck(
        'Cut packets',
        health.cutPackets,
        packets,
        'Every packet was kept whole.',
        'lost content to the snap length.',
      ),
    provides.payload &&
      shareCheck(
        'Duplicates',
        health.duplicatePackets,
        packets,
        'No packet was recorded twice.',
        'copies, which count once in flows.',
      ),
    provides.times &&
      health.clockPrecision > 0 && {
        name: 'Clock step',
        value: clockStep(health.clockPrecision),
        meaning: isCoarse ? 'Too coarse to judge fast, regular timing.' : 'Fine enough to judge timing.',
        isWorrying: isCoarse,
      },
  ];
  return checks.filter((check) => check !== false);
}
