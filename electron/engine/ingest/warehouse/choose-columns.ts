import { UserError } from '@shared/base/errors';
import type { Warehouse } from '@shared/case/warehouse';
import { MAPPED_FIELDS, type MappedField } from '@shared/traffic/table-mapping';
import { nameKey } from '../tables/cells/cells';
import { NAMES, readName } from '../tables/planning/column-names';
import type { Column, ColumnKind } from './columns';
import { PRESETS, type Preset, type WarehouseField } from './presets';

export type Chosen = Partial<Record<WarehouseField, Column>>;

const NUMBERS: ColumnKind[] = ['unsigned', 'number', 'text'];
const ADDRESSES: ColumnKind[] = ['ipv6', 'ipv4', 'bytes', 'text', 'unsigned', 'number'];
const TIMES: ColumnKind[] = ['time', ...NUMBERS];
const WORDS: ColumnKind[] = ['text'];

/** The kinds of column that can hold a field, best first. */
const KINDS: Partial<Record<WarehouseField, ColumnKind[]>> = {
  src: ADDRESSES,
  dst: ADDRESSES,
  start: TIMES,
  began: TIMES,
  end: TIMES,
  state: WORDS,
  action: WORDS,
  service: WORDS,
  name: WORDS,
};
const UNUSED: WarehouseField[] = ['date', 'label'];
const RATE = 'sampl(e|ing)(rate|interval)';

const suits = (field: WarehouseField, { kind }: Column): boolean => (KINDS[field] ?? NUMBERS).includes(kind);

function spelled(columns: Column[], spellings: string[] = []): Column | undefined {
  return spellings.flatMap((spelling) => [
    ...columns.filter(({ name }) => name === spelling),
    ...columns.filter(({ name }) => nameKey(name) === nameKey(spelling)),
  ])[0];
}

export function presetFor(columns: Column[]): Preset | undefined {
  return PRESETS.find(({ telltale, columns: { start, src, dst, dport } }) =>
    [telltale, start, src, dst, dport].every((spellings) => spelled(columns, spellings)),
  );
}

/** By the names that tables in files are known by. Where sizes come with and without headers, those with count. */
function guessed(columns: Column[]): Chosen {
  const chosen: Chosen = {};
  const keyed = columns.map((column) => ({ column, key: readName(column.name).key }));
  keyed.sort((a, b) => Number(b.key.includes('ipbytes')) - Number(a.key.includes('ipbytes')));
  for (const [field, patterns] of Object.entries({ ...NAMES, rate: [RATE] }) as [
    WarehouseField,
    string[],
  ][]) {
    const named = patterns
      .flatMap((pattern) => keyed.filter(({ key }) => key !== '' && new RegExp(`^(${pattern})$`).test(key)))
      .map(({ column }) => column)
      .filter((column) => suits(field, column) && !Object.values(chosen).includes(column));
    if (named.length > 0 && !UNUSED.includes(field)) chosen[field] = named[0];
  }
  return chosen;
}

/** The column of each field: as the user mapped it, else as the preset has it, else by its name. */
export function chooseColumns(columns: Column[], { table, mapping, sampling }: Warehouse): Chosen {
  const preset = presetFor(columns);
  const chosen: Chosen = preset ? {} : guessed(columns);
  for (const [field, spellings] of Object.entries(preset?.columns ?? {}) as [WarehouseField, string[]][]) {
    const column = spelled(columns, spellings);
    if (column && suits(field, column)) chosen[field] = column;
  }
  const given = { ...mapping?.columns, ...(sampling && { rate: /^\d+$/.test(sampling) ? '' : sampling }) };
  for (const [field, name] of Object.entries(given) as [WarehouseField, string][]) {
    if (UNUSED.includes(field)) continue;
    const column = name === '' ? undefined : spelled(columns, [name]);
    if (name !== '' && !column) throw new UserError(`${table}: it has no column "${name}"`);
    if (column && !suits(field, column)) {
      const what = field === 'rate' ? 'Sampling rate' : MAPPED_FIELDS[field as MappedField];
      throw new UserError(`${table}: "${name}" is a ${column.type}, which cannot be read as "${what}"`);
    }
    if (field === 'start' && column !== chosen.start) delete chosen.began;
    chosen[field] = column;
  }
  return chosen;
}
