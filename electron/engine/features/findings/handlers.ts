import type { Handlers } from '@shared/api';
import type { FindingsApi } from '@shared/api/findings';
import type { Desk } from '../kit/desk';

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
      return { perFinding, flows: selected.length };
    },
  };
}
