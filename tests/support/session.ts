import { Session } from '@engine/app/analysis/session';
import { markNetworks } from '@engine/traffic/address-book';
import { groupConversations } from '@engine/traffic/behaviours/conversations';
import { networks } from '@shared/network/addresses';
import { DEFAULT_SETTINGS, NO_CASEWORK } from '@shared/case/casework';
import { inlineRunner } from './inline-runner';

/** A session over ready-made traffic, on which no detector has run. Close it, as it may start the database. */
export function sessionOf(traffic, products = {}): Session {
  const inputs = { paths: [], baselinePaths: [], settings: DEFAULT_SETTINGS };
  const session = new Session(inputs, NO_CASEWORK, { runner: inlineRunner, scratchFolder: '' });
  const scene = {
    traffic,
    inside: markNetworks(traffic.addresses, networks('10.0.0.0/8')),
    conversations: groupConversations(traffic.flows),
  };
  session.pipeline.products = { traffic, scene, outcomes: {}, ...products };
  return session;
}

/** Findings that one detector, `lof`, holds against the given flows: `{ key: { flows, bits } }`. */
export function findingsOf(count: number, groups) {
  const findingOfFlow = new Int32Array(count).fill(-1);
  const flowScores = new Float32Array(count).fill(NaN);
  const findings = Object.entries(groups).map(([key, { flows, bits, ...rest }], place) => {
    for (const flow of flows) [findingOfFlow[flow], flowScores[flow]] = [place, bits];
    const evidence = [{ detector: 'lof', family: 'lof', score: bits, bits, reasons: [] }];
    const span = { start: 0, end: 0 };
    return {
      key,
      title: key,
      severity: 'low',
      subject: '',
      peers: [],
      bytes: 0,
      flows: flows.length,
      evidence,
      span,
      ...rest,
    };
  });
  const set = { findings, stories: [], detectors: [{ id: 'lof', ran: true, automatic: 0 }], automatic: 10 };
  return {
    findings: { set, findingOfFlow, flowScores: flowScores.map((bits) => bits || 0) },
    outcomes: { lof: { flowScores, threshold: 10, detail: null } },
  };
}
