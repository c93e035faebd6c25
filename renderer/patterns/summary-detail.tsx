import type { ReactElement } from 'react';
import { formatCount, formatShare, plural } from '@shared/base/units';
import type { Contrast, SideCounts, SummaryLine } from '@shared/methods/patterns';
import { useListedFindings } from '../stores/case';
import { showView } from '../stores/selection';
import { Panel } from '../widgets/panel';
import { SIDE_NAMES } from './choices';
import { Conditions, Meter, PatternActions } from './parts';
import styles from './patterns.module.css';

export type Side = 'anomalous' | 'normal';

interface DetailProps {
  line: SummaryLine;
  side: Side;
  totals: SideCounts;
  of: Contrast['of'];
}

function Classes({ line, of }: Pick<DetailProps, 'line' | 'of'>): ReactElement {
  const listed = useListedFindings();
  return (
    <section>
      <h3 className="eyebrow">{of === 'flagged' ? 'In findings' : 'In attacks'}</h3>
      <ul>
        {line.classes.map(({ place, name, flows }) => (
          <li key={place} className="row">
            {of === 'flagged' ? (
              <button
                type="button"
                className="grow ellipsis link"
                title={name}
                onClick={() => showView('findings', listed.at(place - 1)?.finding.key)}
              >
                {place}. {name}
              </button>
            ) : (
              <span className="grow ellipsis" title={name}>
                {name}
              </span>
            )}
            <span className="number faint">{formatCount(flows)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function SummaryDetail({ line, side, totals, of }: DetailProps): ReactElement {
  const { description, conditions, anomalous, normal, other, own } = line;
  const name = SIDE_NAMES[of];
  const all = anomalous + normal + other;
  return (
    <Panel
      title="Pattern"
      note={description}
      className={styles.wide}
      actions={
        <PatternActions
          pattern={line}
          title={description}
          note={`A pattern of ${side === 'normal' ? side : name} flows.`}
        />
      }
    >
      <div className={styles.summaryDetail}>
        <section>
          <h3 className="eyebrow">All of these hold</h3>
          <Conditions conditions={conditions} />
        </section>
        <section>
          <h3 className="eyebrow">It matches {plural(all, 'flow')}</h3>
          <Meter share={anomalous / totals.anomalous}>
            {formatCount(anomalous)} of {plural(totals.anomalous, `${name} flow`)}
          </Meter>
          <Meter share={normal / totals.normal} isNormal>
            {formatCount(normal)} of {plural(totals.normal, 'normal flow')}
          </Meter>
          <p className="soft">
            {formatShare(anomalous / all)} of its matches are {name} flows.
            {other > 0 && ` On neither side: ${formatCount(other)}.`}
            {own < line[side] && ` Also in another line: ${formatCount(line[side] - own)}.`}
          </p>
        </section>
        {line.classes.length > 0 && of !== 'top' && <Classes line={line} of={of} />}
      </div>
    </Panel>
  );
}
