import { UserError } from '@shared/base/errors';
import { resized, sharedColumn } from '@shared/base/memory';
import { formatCount } from '@shared/base/units';
import { ABSENT } from '@shared/network/protocols';
import type { Dataset } from '../../mining/dataset';
import { createFlowTable } from '../../traffic/flow-table';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { tally, type Traffic } from '../../traffic/traffic';
import { emptyTraffic } from '../assembly/merge-traffic';
import { MAX_FLOWS } from '../files/limits';
import { isBlank, type Cells } from './cells/cells';
import { nameKey } from './cells/cells';
import { classOf } from './cells/labels';
import { numberIn } from './cells/numbers';
import { trafficFileOf } from './joining/build-traffic';
import { sameHeader } from './planning/plan-table';
import {
  addTally,
  reportFaults,
  startTally,
  STRETCH_BYTES,
  UNKNOWN,
  UNREADABLE,
  walkStretch,
  type RowVisitor,
} from './reading/stretch';
import type { Plan } from './rows/plan';
import { cellFault } from './rows/row-reader';

/** Four bytes each, which leaves room for mining within 8 GB. */
const MAX_CELLS = 400_000_000;

/** A column of more distinct texts than this holds names or notes, not categories. */
const MAX_LEVELS = 10_000;

interface Feature {
  name: string;
  values: Float32Array;
  /** Of a categorical column, whose values are these codes. */
  levels?: Map<string, number>;
}

class FeatureRows {
  count = 0;
  /** Per row: its file, its record and the code of its label. */
  origins = new Uint32Array(3 * 1024);
  readonly texts = new TextDictionaryBuilder();
  readonly features: Feature[];

  constructor({ features = [], dialect }: Plan) {
    this.features = features.map(({ column, numeric }) => ({
      name: dialect.names[column],
      values: new Float32Array(1024),
      levels: numeric ? undefined : new Map(),
    }));
  }

  visitor(cells: Cells, plan: Plan, columns: number[], file: number, recordsBefore: number): RowVisitor {
    const { features } = this;
    const word = (among: number[]): string => cells.word(cells.firstFilled(among));
    const numeric = features.filter(({ levels }) => !levels);
    return {
      holdsNothing: () => numeric.every(({ values }) => Number.isNaN(values[this.count])),
      read: () => {
        if (3 * this.count === this.origins.length) this.grow(plan);
        for (let at = 0; at < features.length; at++) {
          const { levels, values, name } = features[at];
          if (levels) continue;
          const value = Math.fround(numberIn(cells, columns[at], plan.decimalComma));
          if (Number.isNaN(value) && !isBlank(cells.word(columns[at])))
            return cellFault(cells.word(columns[at]), name, 'a number');
          values[this.count] = Number.isFinite(value) ? value : NaN;
        }
        return '';
      },
      keep: (record) => {
        features.forEach(({ levels, values }, at) => {
          if (!levels || levels.size > MAX_LEVELS) return;
          const text = cells.word(columns[at]);
          if (!levels.has(text)) levels.set(text, levels.size);
          values[this.count] = levels.get(text) ?? 0;
        });
        const label = this.texts.add(classOf(word(plan.columns.label), word(plan.columns.labelDetail)));
        this.origins.set([file, recordsBefore + record, label], 3 * this.count++);
      },
    };
  }

  dataset(): Dataset {
    const dataset: Dataset = { rows: this.count, numeric: [], categorical: [] };
    for (const { name, values, levels } of this.features) {
      if (!levels) dataset.numeric.push({ name, values: resized(values, this.count) });
      else if (levels.size <= MAX_LEVELS) {
        const codes = sharedColumn(Uint32Array, this.count);
        codes.set(values.subarray(0, this.count));
        dataset.categorical.push({ name, codes, levels: levels.size, labels: [...levels.keys()] });
      }
    }
    return dataset;
  }

  private grow({ file }: Plan): void {
    const most = Math.min(MAX_FLOWS, Math.floor(MAX_CELLS / this.features.length));
    if (this.count >= most)
      throw new UserError(
        `${file.name}: a table of this width can have at most ${formatCount(most)} rows; open a part of it`,
      );
    const capacity = Math.min(2 * this.count, most);
    this.origins = resized(this.origins, 3 * capacity);
    for (const feature of this.features) feature.values = resized(feature.values, capacity);
  }
}

/** Reads tables without addresses, which must share their header, as one. Each row also gets an empty flow. */
export function readFeatureTables(plans: Plan[], report: (done: number) => void): Traffic {
  const [first] = plans;
  const rows = new FeatureRows(first);
  if (rows.features.length === 0)
    throw new UserError(`${first.file.name}: it has no columns but labels and row numbers`);
  const traffic = emptyTraffic();
  const { health } = traffic;
  plans.forEach((plan, file) => {
    if (!sameHeader(plan.dialect.names, first.dialect.names))
      throw new UserError(
        `${plan.file.name}: its columns differ from those of ${first.file.name}; open it alone`,
      );
    const keys = plan.dialect.names.map(nameKey);
    const columns = (first.features ?? []).map(({ column }) => {
      const key = nameKey(first.dialect.names[column]);
      return keys[column] === key ? column : keys.indexOf(key);
    });
    const labels = [...plan.columns.label, ...plan.columns.labelDetail];
    let sum = startTally(plan);
    for (let from = plan.dataStart; from < plan.size;) {
      const to = from + STRETCH_BYTES;
      const walked = walkStretch({ plan, from, to }, [...columns, ...labels], labels, (cells) =>
        rows.visitor(cells, plan, columns, file, sum.records),
      );
      sum = addTally(sum, walked);
      from = walked.next === UNKNOWN ? to : walked.next;
      report((file + Math.min(1, from / plan.size)) / plans.length);
    }
    health.warnings.push(...plan.warnings, ...reportFaults(plan, sum));
    if (sum.unreadable > 0) tally(health.skipped, UNREADABLE, sum.unreadable);
    traffic.files.push(trafficFileOf(plan, sum.records));
  });
  const dropped = rows.features.filter(({ levels }) => levels && levels.size > MAX_LEVELS);
  health.warnings.push(
    ...dropped.map(
      ({ name }) => `${first.file.name}: left out "${name}", whose texts are too many to be categories`,
    ),
  );

  const flows = { ...createFlowTable(rows.count), count: rows.count };
  for (const column of [flows.proto, flows.sport, flows.dport, flows.icmpType, flows.icmpCode])
    column.fill(ABSENT);
  for (let row = 0; row < rows.count; row++) {
    flows.file[row] = rows.origins[3 * row];
    flows.record[row] = rows.origins[3 * row + 1];
    flows.label[row] = rows.origins[3 * row + 2];
  }
  traffic.provides.labels = flows.label.some(Boolean);
  return { ...traffic, flows, texts: rows.texts.finish(), table: rows.dataset() };
}
