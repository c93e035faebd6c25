import clsx from 'clsx';
import { ChevronDown, ChevronRight, SearchX } from 'lucide-react';
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { Branch, ContextSummary, RankedValue, SimplicityOverview } from '@shared/api/simplicity';
import { formatBits, formatCompact, formatCount, plural } from '@shared/base/units';
import type { Field, Term } from '@shared/methods/simplicity';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Empty, Loaded } from '../widgets/states';
import styles from './simplicity.module.css';
import { DIMENSION_TITLES, formatMeasure, nounOf, usesOf } from './wording';

const FIRST_CONTEXTS = 40;
const FIRST_VALUES = 4;
const GROWTH = 5;

interface TreeProps {
  overview: SimplicityOverview;
  /** What the view is explaining. The tree opens to it. */
  current?: { context: ContextSummary; term?: Term };
  onPick: (branch: Branch) => void;
}

type Searched = TreeProps & { search: string };

interface DisclosureProps {
  label: ReactNode;
  note: string;
  /** It follows this whenever it changes, and the user in between. */
  suggested: boolean;
  /** Scrolls into sight when it is suggested. */
  follows?: boolean;
  children: ReactNode;
}

function Disclosure({ label, note, suggested, follows, children }: DisclosureProps): ReactElement {
  const [isOpen, setOpen] = useState(suggested);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    setOpen(suggested);
    if (suggested && follows) button.current?.scrollIntoView({ block: 'nearest' });
  }, [suggested, follows]);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <li>
      <button
        ref={button}
        type="button"
        className={styles.line}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Chevron size={13} className="faint" aria-hidden />
        <span className="grow ellipsis">{label}</span>
        <small>{note}</small>
      </button>
      {isOpen && <ul className={styles.branch}>{children}</ul>}
    </li>
  );
}

function More({ count, onClick }: { count: number; onClick: () => void }): ReactElement | null {
  if (count <= 0) return null;
  return (
    <li>
      <button type="button" className={clsx(styles.line, styles.more)} onClick={onClick}>
        {formatCount(count)} more…
      </button>
    </li>
  );
}

function Values({
  context,
  field,
  search,
  overview,
  current,
  onPick,
}: Searched & { context: number; field: Field }): ReactElement {
  const [limit, setLimit] = useState(FIRST_VALUES);
  const { data = { items: [], total: 0 } } = useEngine(
    () => api.simplicityValues(context, field, search, limit),
    [context, field, search, limit],
  );
  const term =
    current?.context.context === context && current.term?.dimension === field ? current.term : undefined;
  const own =
    term?.type === 'field'
      ? { rank: term.rank, label: term.value, weight: term.weight, cost: term.generation }
      : undefined;
  const isBeyond = own && search === '' && own.rank > data.items.length;
  const row = ({ rank, label, weight, cost }: RankedValue): ReactElement => (
    <li key={rank}>
      <button
        type="button"
        className={styles.line}
        aria-current={rank === own?.rank}
        title={`${label}: ${usesOf(weight, overview)}, ${formatBits(cost)} to generate`}
        onClick={() => onPick({ context, dimension: field, node: rank })}
      >
        <small className={styles.rank}>#{rank}</small>
        <span className="grow ellipsis">{label}</span>
        <small>{weight === 0 ? 'new' : `×${formatCompact(weight)}`}</small>
      </button>
    </li>
  );
  return (
    <>
      {data.items.map(row)}
      {isBeyond && row(own)}
      <More
        count={data.total - data.items.length - (isBeyond ? 1 : 0)}
        onClick={() => setLimit(GROWTH * limit)}
      />
    </>
  );
}

function Context({ summary, ...props }: Searched & { summary: ContextSummary }): ReactElement {
  const { context, label, events, isNew, dimensions } = summary;
  const { search, current, overview, onPick } = props;
  const isCurrent = current?.context.context === context;
  const isFound = search !== '' && dimensions.some((each) => each.type === 'field' && each.matches > 0);
  const title = (
    <span title={`${label}: ${plural(events, nounOf(overview.kind))}`}>
      {isNew && <Badge tone="flagged">new</Badge>} <strong>{label}</strong>
    </span>
  );
  return (
    <Disclosure
      label={title}
      note={formatCompact(events)}
      suggested={search === '' ? isCurrent : isFound}
      follows={search === ''}
    >
      {isNew && <li className={styles.remark}>The baseline has no such context, so it is not judged.</li>}
      {dimensions.map((each) =>
        each.type === 'measure' ? (
          <li key={each.dimension} hidden={isFound}>
            <button
              type="button"
              className={clsx(styles.line, styles.leaf)}
              aria-current={isCurrent && current.term?.dimension === each.dimension}
              title="Mean ± standard deviation"
              onClick={() => onPick({ context, dimension: each.dimension })}
            >
              <span className="grow">{DIMENSION_TITLES[each.dimension]}</span>
              <small>
                {formatMeasure(each.dimension, each.mean).replace(/ edits?/, '')} ±{' '}
                {formatMeasure(each.dimension, each.deviation)}
              </small>
            </button>
          </li>
        ) : (
          (!isFound || each.matches > 0) && (
            <Disclosure
              key={each.dimension}
              label={DIMENSION_TITLES[each.dimension]}
              note={
                isFound
                  ? `${formatCount(each.matches)} of ${formatCount(each.values)}`
                  : plural(each.values, 'value')
              }
              suggested={isFound || (isCurrent && current.term?.dimension === each.dimension)}
            >
              <Values {...props} search={isFound ? search : ''} context={context} field={each.dimension} />
            </Disclosure>
          )
        ),
      )}
    </Disclosure>
  );
}

/** Context, then dimension, then values by rank. */
export function PrototypeTree(props: TreeProps): ReactElement {
  const [text, setText] = useState('');
  const [limit, setLimit] = useState(FIRST_CONTEXTS);
  const wanted = text.trim();
  const contexts = useEngine(
    async () => ({ ...(await api.simplicityContexts(wanted, limit)), search: wanted }),
    [wanted, limit],
  );
  const own = props.current?.context;
  return (
    <>
      <input
        type="search"
        className={styles.search}
        aria-label="Search the prototypes"
        placeholder="Address, port or protocol"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Loaded query={contexts}>
        {({ items, total, search }) => {
          if (total === 0) return <Empty icon={SearchX} title="No value matches" />;
          const isBeyond = own && search === '' && !items.some(({ context }) => context === own.context);
          const shown = isBeyond ? [own, ...items] : items;
          return (
            <ul className={clsx('grow scroll', styles.list)} aria-label="Contexts">
              {shown.map((summary) => (
                <Context key={summary.context} {...props} search={search} summary={summary} />
              ))}
              <More count={total - shown.length} onClick={() => setLimit(GROWTH * limit)} />
            </ul>
          );
        }}
      </Loaded>
    </>
  );
}
