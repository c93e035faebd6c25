import { Rows3, ScanSearch, SearchX } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import { formatBits, formatCount, formatShare, plural } from '@shared/base/units';
import type { Lookalikes, LookalikeSearch } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { showView, useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Segmented, Slider } from '../widgets/fields';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { BriefTable } from './brief-table';
import styles from './learn.module.css';
import { ShareBar } from './share-bar';
import { showPicked } from './study';

const EXAMPLES = { marked: 'Flows marked Attack', filter: 'The current filter' };

function Results({
  search,
  found: { examples, traits, count, best },
}: {
  search: LookalikeSearch;
  found: Lookalikes;
}): ReactElement {
  return (
    <div className={styles.listLayout}>
      <Found>{`${count === 0 ? 'No other flow is' : `${plural(count, 'other flow')} ${count === 1 ? 'is' : 'are'}`} like your ${plural(examples, 'example')}.`}</Found>
      <Panel title="What sets them apart" note={plural(examples, 'example')}>
        {traits.length === 0 && (
          <Empty title="Nothing does">These examples are a fair sample of all the traffic.</Empty>
        )}
        <ul className="scroll padded stack" aria-label="Traits">
          {traits.map(({ feature, about, value, examples: having, share, bits }) => (
            <li key={feature}>
              <div className="row" style={{ alignItems: 'baseline' }}>
                <span className="grow" style={{ overflowWrap: 'anywhere' }}>
                  <code title={about}>{feature}</code> <b>{value}</b>
                </span>
                <span className={`number ${styles.attack}`}>{formatBits(bits)}</span>
              </div>
              <p className="faint">
                {formatShare(having / examples)} of the examples, {formatShare(share)} of all flows
              </p>
            </li>
          ))}
        </ul>
      </Panel>
      <BriefTable
        title="Most alike"
        note={`${plural(count, 'other flow')}${count > best.length ? ', here one of each conversation' : ''}`}
        rows={best}
        columns={[
          {
            title: 'Likeness',
            width: 120,
            numeric: true,
            value: ({ likeness }) => likeness,
            cell: ({ likeness }) => <ShareBar share={likeness} />,
          },
        ]}
        actions={
          count > 0 && (
            <Button
              icon={Rows3}
              onClick={() => showPicked('More like these', { kind: 'lookalikes', search })}
            >
              Show all {formatCount(count)}
            </Button>
          )
        }
        empty={
          <Empty icon={SearchX} title="No other flow is that alike">
            Lower the least likeness to see what comes closest.
          </Empty>
        }
      />
    </div>
  );
}

export function LookalikesTab({ hasAttacks }: { hasAttacks: boolean }): ReactElement {
  // The chip that "Show all" adds holds results, not examples.
  const filter = useFilter('learning');
  const annotations = useCase(({ work }) => work.annotations);
  const [from, setFrom] = useState<keyof typeof EXAMPLES>(hasAttacks || !filter ? 'marked' : 'filter');
  const [least, setLeast] = useState(0.5);
  const search = useMemo(
    () => ({ filter: from === 'filter' ? filter : undefined, least }),
    [from, filter, least],
  );
  const hasExamples = from === 'filter' ? filter !== '' : hasAttacks;
  const query = useEngine(
    () => (hasExamples ? api.lookalikes(search).then((found) => ({ found, search, annotations })) : null),
    [search, hasExamples, annotations],
  );
  return (
    <>
      <div className={`row wrap ${styles.bar}`} data-not-in-figure>
        <span className="soft">Examples</span>
        <Segmented label="Examples" value={from} options={EXAMPLES} onChange={setFrom} />
        <Slider
          label="Least likeness"
          value={least}
          min={0.1}
          max={0.95}
          step={0.05}
          format={formatShare}
          onChange={setLeast}
        />
      </div>
      {hasExamples ? (
        <Loaded query={query}>{(data) => <Results search={data.search} found={data.found} />}</Loaded>
      ) : (
        <Empty
          icon={ScanSearch}
          title="No examples yet"
          actions={
            <Button icon={Rows3} onClick={() => showView('flows')}>
              Go to the flows
            </Button>
          }
        >
          {from === 'filter'
            ? 'Filter to a few flows in any view'
            : 'Give the verdict Attack to a few flows or to a finding'}
          , and others like them appear here. One is enough to start.
        </Empty>
      )}
    </>
  );
}
