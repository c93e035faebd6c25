import type { Handlers } from '@shared/api';
import type { FindingsApi } from '@shared/api/findings';
import type { Workspace } from '../../app/workspace';

export function findingsApi(workspace: Workspace): Handlers<FindingsApi> {
  return {
    async matchFindings(filter) {
      const { session } = workspace;
      const selected = await session.select(filter);
      const { findings } = session.products;
      const perFinding = new Uint32Array(findings?.set.findings.length ?? 0);
      for (let at = 0; findings && at < selected.length; at++) {
        const finding = findings.findingOfFlow[selected[at]];
        if (finding >= 0) perFinding[finding]++;
      }
      return { perFinding, flows: selected.length };
    },
  };
}
