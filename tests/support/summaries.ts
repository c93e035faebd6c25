import { HEADING, type DaySummary, type SummaryRow } from '@engine/features/history/summary/rows';
import { mix32 } from '@shared/base/random';

/** Day 0 is a Monday. */
export const dayOf = (at: number) => new Date(Date.UTC(2024, 0, 1 + at)).toISOString().slice(0, 10);

export const pc = (at: number) => `10.0.${1 + (at >> 8)}.${at & 255}`;

export function row(client: string, party: string, more: Partial<SummaryRow> = {}): SummaryRow {
  const flows = more.flows ?? 4;
  return {
    client,
    party,
    service: 443,
    direction: HEADING.outbound,
    server: /\d$/.test(party) ? party : '198.51.100.1',
    flows,
    served: flows,
    failed: 0,
    sent: 2000 * flows,
    received: 30_000 * flows,
    first: 0,
    last: 86_000,
    minutes: 0,
    behaviours: 1,
    tried: [],
    period: 0,
    jitter: 0,
    ...more,
  };
}

export const inside = (client: string, server: string, service: number, more: Partial<SummaryRow> = {}) =>
  row(client, server, { direction: HEADING.internal, service, flows: 20, ...more });

/** PCs that browse, popular sites more than others, and use a file server. */
export function officeDay(at: number, { hosts = 12, visits = 40, sites = 400 } = {}): DaySummary {
  const rows = Array.from({ length: hosts }, (_, host) => {
    const dice = (visit: number, salt = 0) => (mix32(mix32(mix32(at + salt) ^ host) ^ visit) >>> 0) / 2 ** 32;
    const visited = new Set(Array.from({ length: visits }, (_, visit) => Math.floor(sites ** dice(visit))));
    const browse = (site: number) => {
      const flows = 1 + Math.floor(8 * dice(site, 1000));
      const first = Math.floor(80_000 * dice(site, 2000));
      return row(pc(host), `www.site${site}.example`, {
        flows,
        first,
        sent: Math.floor(flows * (800 + 3000 * dice(site, 3000))),
      });
    };
    return [...[...visited].map(browse), inside(pc(host), '10.0.0.5', 445)];
  });
  return { day: dayOf(at), rows: rows.flat(), marks: [], alarms: null, caveats: [] };
}
