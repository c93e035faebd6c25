import { POLICY_KINDS } from '@shared/api/inventory';
import { capitalised, formatCount } from '@shared/base/units';
import { takeInventory } from '../../inventory/inventory';
import type { Assessed } from '../../kit/analysis';
import type { ReportSection } from '../report';
import { onlyFirst } from './long-tables';

const MOST_USES = 25;

export async function policySection(analysis: Assessed): Promise<ReportSection> {
  const { scene } = analysis;
  const { uses, leftOut } = takeInventory(scene, await analysis.store.select(''));
  const rows = uses.slice(0, MOST_USES);
  return {
    title: 'Site policy',
    lead: `Uses that a site may have rules about, whether unusual or not. One that is known only by its port is a guess.${onlyFirst(uses.length + leftOut, MOST_USES)}`,
    table: {
      header: ['Kind', 'What', 'Host', 'Role', 'Known by', 'Flows'],
      numeric: [5],
      rows: rows.map(({ kind, what, host, offers, knownBy, flows }) => [
        POLICY_KINDS[kind],
        what,
        host,
        offers ? 'Server' : 'Client',
        capitalised(knownBy),
        formatCount(flows),
      ]),
    },
  };
}
