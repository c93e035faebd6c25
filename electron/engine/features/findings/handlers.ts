import type { Handlers } from '@shared/api';
import type { FindingsApi } from '@shared/api/findings';
import { sum } from '../../base/columns/rows';
import type { Desk } from '../kit/desk';
import { pick } from './last-word';
import { filterOfFlows, lastingFilter } from './lasting-filter';

export function findingsApi(desk: Desk): Handlers<FindingsApi> {
  return {
    async matchFindings(filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const { findings } = analysis;
      const perFinding = new Uint32Array(findings?.set.findings.length ?? 0);
      for (let at = 0; findings && at < selected.length; at++) {
        const finding = findings.findingOfFlow[selected[at]];
        if (finding >= 0) perFinding[finding]++;
      }
      if (findings?.ownFlows?.size) {
        const isSelected = new Uint8Array(analysis.traffic.flows.count);
        for (const flow of selected) isSelected[flow] = 1;
        for (const [place, flows] of findings.ownFlows) perFinding[place] = sum(flows, isSelected);
      }
      return { perFinding, flows: selected.length };
    },

    async flowsForFinding(filter) {
      const analysis = desk.analysis();
      const { flows, messages } = await pick(analysis, filter);
      const { traffic } = analysis;
      return {
        flows: flows.length,
        messages: messages.length,
        start:
          (flows.length > 0 ? traffic.flows.start[flows[0]] : traffic.events.link.time[messages[0]]) || 0,
        lasting: flows.length > 0 ? await lastingFilter(analysis, filter) : filter,
      };
    },

    filterOfFlow: (flow) => filterOfFlows(desk.analysis().traffic, [flow]),
  };
}
