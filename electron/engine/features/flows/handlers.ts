import type { Handlers } from '@shared/api';
import type { FlowRow, FlowsApi } from '@shared/api/flows';
import { writeColumns } from '../../base/csv';
import { derived } from '../../base/derived';
import type { Scene } from '../../traffic/behaviours/scene';
import { isFilled, valueOf, type Fields } from '../../traffic/fields/field';
import { flowFields, tableFields } from '../../traffic/fields/flow-fields';
import { sceneFields } from '../../traffic/fields/scene-fields';
import { flowKey } from '../../traffic/flow-identity';
import type { Traffic } from '../../traffic/traffic';
import { assessed, findingAt, type Analysis } from '../kit/analysis';
import { unroundedColumn } from '../kit/csv-columns';
import type { Desk } from '../kit/desk';
import { analysisColumns, trafficColumns, type FlowColumns } from './flows-csv';

const VALUES_SHOWN = 8;

const gridFields = (scene: Scene): Fields => {
  const { party, way } = sceneFields(scene);
  return { ...flowFields(scene.traffic), party, way };
};

const filledFields = derived((scene: Scene, { files, flows }: Traffic): string[] =>
  Object.entries(gridFields(scene))
    .filter(([name, field]) => (name === 'file' ? files.length > 1 : isFilled(field, flows.count)))
    .map(([name]) => name),
);

function flowRows(analysis: Analysis, wanted: Uint32Array): FlowRow[] {
  const { traffic, suppressing, store } = analysis;
  const fields = Object.entries({
    ...gridFields(analysis.scene),
    score: store.catalogue.fields.score,
    ...tableFields(traffic),
  });
  return Array.from(wanted, (flow) => ({
    flow,
    key: flowKey(traffic, flow),
    values: Object.fromEntries(fields.map(([name, field]) => [name, valueOf(field, flow)])),
    finding: findingAt(analysis, flow),
    isSuppressed: suppressing.flows?.[flow] === 1,
  }));
}

function inputColumns(traffic: Traffic): FlowColumns {
  const usual = trafficColumns(traffic);
  if (!traffic.table) return usual;
  const own = Object.entries(tableFields(traffic)).map(([name, field]) => [name, unroundedColumn(field)]);
  return { record: usual.record, file: usual.file, ...Object.fromEntries(own) };
}

export function flowsApi(desk: Desk): Handlers<FlowsApi> {
  return {
    flowFields() {
      const { scene, traffic, store } = desk.analysis();
      const { columns, groupings } = store.catalogue.vocabulary;
      return { columns, groupings, filled: [...filledFields(scene, traffic), 'score'] };
    },

    async flowPage(filter, ordering, from, count) {
      const analysis = desk.analysis();
      const { total, rows } = await analysis.store.page(filter, ordering, from, count);
      return { total, from, rows: flowRows(analysis, rows) };
    },

    async exportFlows(filter, ordering) {
      const analysis = desk.analysis();
      const flows = await analysis.store.sort(filter, ordering);
      const columns = {
        ...inputColumns(analysis.traffic),
        ...(analysis.findings && analysisColumns(assessed(analysis))),
      };
      return desk.offer('flows.csv', (out) => writeColumns(out, columns, flows));
    },

    async commonValues(filter, fields, search) {
      const { store } = desk.analysis();
      const counted = fields.map((field) =>
        store.tableOf(field).group(filter, [field], { limit: VALUES_SHOWN, search }),
      );
      return (await Promise.all(counted)).flat();
    },

    filterDoubts: (filter) => desk.analysis().store.doubts(filter),
  };
}
