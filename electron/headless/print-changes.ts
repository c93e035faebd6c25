import { maskUris } from '@engine/network/masking';
import { formatCount } from '@shared/base/units';
import { CHANGE_KINDS, type Change } from '@shared/case/network';
import { printTable } from './terminal';

const PRINTED_PER_KIND = 5;

export function printChanges(changes: Change[], counts: Record<Change['kind'], number>): void {
  const shown = CHANGE_KINDS.flatMap((kind) =>
    changes.filter((change) => change.kind === kind).slice(0, PRINTED_PER_KIND),
  );
  if (shown.length === 0) return;
  console.log();
  printTable(
    ['Change', 'What'],
    shown.map(({ kind, title }) => [kind, maskUris(title)]),
  );
  if (CHANGE_KINDS.some((kind) => counts[kind] > PRINTED_PER_KIND))
    console.log(
      `In all: ${CHANGE_KINDS.filter((kind) => counts[kind] > 0)
        .map((kind) => `${formatCount(counts[kind])} ${kind}`)
        .join(', ')}. --json has more.`,
    );
}
