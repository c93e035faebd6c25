import type { Suppression } from '@shared/case/casework';
import { quote } from '@shared/filter/write';
import type { Finding } from '@shared/findings/finding';
import { api } from '../engine/connection';
import { useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';

/** Values that would cover the finding or, without one, the present filter. The narrowest come first. */
export function useSuggestions(finding?: Finding): Record<Suppression['kind'], string[]> {
  const filter = useFilter();
  const own = finding && `finding = ${quote(finding.key)}`;
  const seen = useEngine(() => (own ? api.commonValues(own, ['proto', 'dport'], '') : null), [own]).data;
  // A finding's own filter says more than its key, but may match only a part of it, or other findings too.
  const described = finding?.flows ? finding.filter : '';
  const tried = useEngine(
    () =>
      described ? api.previewSuppression({ id: '', kind: 'pattern', value: described, reason: '' }) : null,
    [described],
  );
  const isExact = tried.data?.hidden.length === 1 && tried.data.hidden[0].key === finding?.key;
  const patterns = isExact ? [described, own] : [own, described];
  const [protos = [], ports = []] = seen?.map(({ values }) => values.map(({ value }) => value)) ?? [];
  const prefix = protos.length === 1 ? `${protos[0]}/` : '';
  const parents = finding?.names.map((name) => name.replace(/^[^.]*\.(?=.+\.)/, '')) ?? [];
  const few = (values: (string | undefined)[]): string[] =>
    [...new Set(values)].filter((value) => !!value).slice(0, 5) as string[];
  return {
    pattern: few(finding ? patterns : [filter]),
    network: few([...(finding?.peers.slice(0, 4) ?? []), finding?.subject]),
    port: few(ports.map((port) => prefix + port)),
    domain: few([...(finding?.names.slice(0, 3) ?? []), ...parents]),
    detector: few(finding?.evidence.map(({ detector }) => detector) ?? []),
  };
}
