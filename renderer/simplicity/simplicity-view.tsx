import { FilterX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Novelty, SimplicityOverview, WorkedEvent } from '@shared/api/simplicity';
import { formatCompact } from '@shared/base/units';
import { strongestTerm, type Term } from '@shared/methods/simplicity';
import { api } from '../engine/connection';
import { useKept } from '../stores/kept';
import { useEngine } from '../stores/use-engine';
import { Segmented } from '../widgets/fields';
import { FoundBy } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { AfterDetector, Empty, Loaded } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { Generation } from './generation';
import { MemoryStack } from './memory-stack';
import { ModelSettings } from './model-settings';
import { NoveltyList } from './novelty-list';
import { OverTime } from './over-time';
import { PrototypeTree } from './prototype-tree';
import styles from './simplicity.module.css';
import { useCursor, type Cursor } from './use-cursor';
import { nounOf } from './wording';
import { WorkedSum } from './worked-sum';

const HINT =
  'A rare thing that repeats is a coincidence worth a look. Unexpectedness is the bits to generate an event (rare is dear) less the bits to describe it (recent is cheap).';

const NOVELTY_COLUMNS: TableColumn<Novelty>[] = [
  { title: 'Context', value: ({ contextLabel }) => contextLabel },
  { title: 'New', value: ({ dimension }) => dimension ?? 'context' },
  { title: 'Value', value: ({ value }) => value ?? null },
  { title: 'Bits to generate', value: ({ bits }) => bits ?? null },
  { title: 'Events', value: ({ events }) => events },
];

interface Explained {
  overview: SimplicityOverview;
  cursor: Cursor;
  term?: Term;
}

function Learned({ overview, cursor, worked, term }: Explained & { worked?: WorkedEvent }): ReactElement {
  const [tab, setTab] = useKept<'tree' | 'new'>('simplicity tab', 'tree');
  const { noveltyCount, novelties } = overview;
  const tabs = { tree: 'Tree', new: noveltyCount > 0 ? `${formatCompact(noveltyCount)} new` : 'New' };
  return (
    <Panel
      title="Prototypes"
      className="grow"
      actions={<Segmented label="Prototypes or novelty" value={tab} options={tabs} onChange={setTab} />}
    >
      {tab === 'tree' ? (
        <PrototypeTree
          overview={overview}
          current={worked && { context: worked.context, term }}
          onPick={cursor.showStrongest}
        />
      ) : (
        <>
          {noveltyCount > 0 && (
            <div className={styles.listHead}>
              Not in the baseline
              <ExportRows label="Novelty" columns={NOVELTY_COLUMNS} rows={novelties} />
            </div>
          )}
          <NoveltyList overview={overview} onPick={cursor.showStrongest} />
        </>
      )}
    </Panel>
  );
}

function Reasoning({ overview, cursor, worked, term }: Explained & { worked: WorkedEvent }): ReactElement {
  const { kind } = overview;
  return (
    <div className={styles.reasoning}>
      <WorkedSum
        {...{ worked, kind }}
        current={term}
        onChoose={(dimension) => cursor.show(worked.event, dimension)}
      />
      {term && <Generation {...{ worked, term, overview }} onPick={cursor.showStrongest} />}
      {term && (
        <MemoryStack {...{ worked, term, kind }} onPick={(event) => cursor.show(event, term.dimension)} />
      )}
    </div>
  );
}

function Explorer({ overview }: { overview: SimplicityOverview }): ReactElement {
  const cursor = useCursor();
  const event = cursor.event.data?.event;
  const query = useEngine(() => (typeof event === 'number' ? api.simplicityEvent(event) : null), [event]);
  const worked = query.data;
  const term =
    worked &&
    (worked.terms.find(({ dimension }) => dimension === cursor.dimension) ?? strongestTerm(worked.terms));
  return (
    <div className={styles.explorer}>
      <div className="stack">
        <Learned {...{ overview, cursor, worked, term }} />
        <ModelSettings overview={overview} onChange={cursor.hold} />
      </div>
      <Loaded query={cursor.event}>
        {() =>
          event === null ? (
            <Empty icon={FilterX} title={`No ${nounOf(overview.kind)} matches the filter`}>
              Remove a chip from the filter to see how the others scored.
            </Empty>
          ) : (
            <div className="stack">
              <OverTime {...{ overview, cursor }} selected={worked} />
              <Loaded query={query}>
                {(loaded) => <Reasoning {...{ overview, cursor, term }} worked={loaded} />}
              </Loaded>
            </div>
          )
        }
      </Loaded>
    </div>
  );
}

function Overview(): ReactElement {
  const overview = useEngine(() => api.simplicityOverview(), []);
  return <Loaded query={overview}>{(data) => <Explorer overview={data} />}</Loaded>;
}

export function SimplicityView(): ReactElement {
  return (
    <View title="Simplicity" hint={HINT} needs="addresses">
      <AfterDetector id="simplicity">
        <FoundBy detector="simplicity" evidence="Unexpectedness" />
        <Overview />
      </AfterDetector>
    </View>
  );
}
