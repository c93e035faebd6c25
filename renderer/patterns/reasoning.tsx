import { GitFork } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatDuration, formatShare, plural } from '@shared/base/units';
import type { Contrast, Digits, EpisodeRule, Mined, MinedRule } from '@shared/methods/patterns';
import { describeWindow } from '@shared/traffic/window-features';
import { addWindows, choose } from '../learn/study';
import { inspectFlow, showView } from '../stores/selection';
import { Button } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { Conditions, Meter, PatternActions } from './parts';
import styles from './patterns.module.css';
import { partsOf, REFERENCE_NAMES, textOf, valueOf } from './wording';

function Statement({ rule, mined: { settings } }: { rule: MinedRule; mined: Mined }): ReactElement {
  const confidence = formatShare(rule.confidence);
  const isEpisode = 'steps' in rule;
  return (
    <li>
      <h3>Mine {rule.attack === null ? 'the normal flows' : 'the attack’s flows'}</h3>
      <dl className={styles.steps}>
        {partsOf(rule).map(([name, conditions]) => (
          <div key={name}>
            <dt className="faint">{name}</dt>
            <dd>
              <Conditions conditions={conditions} />
            </dd>
          </div>
        ))}
      </dl>
      <p className="soft">
        {isEpisode
          ? `Where X and then Y have the same ${REFERENCE_NAMES[settings.reference]}, Z follows within ${formatDuration(settings.seconds)} of X in ${confidence} of cases. For instance:`
          : `Of the flows with the first part, ${confidence} have the second. Every rule names a value of the axis, ${settings.axis}.`}
      </p>
      {isEpisode && (
        <ul aria-label="An occurrence">
          {rule.example.map(({ flow, after, text }) => (
            <li key={flow} className="row">
              <span className={`number faint ${styles.after}`}>+{formatDuration(after)}</span>
              <button type="button" className="ellipsis link" title={text} onClick={() => inspectFlow(flow)}>
                {text}
              </button>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

function DigitTable({ digits }: { digits: Digits[] }): ReactElement {
  const cell = (texts: string[]): string => {
    const values = texts.map((text) => valueOf(text) || 'not named');
    return (new Set(values).size === 1 ? [values[0]] : values).join(', ');
  };
  const differs = ({ own, nearest }: Digits): boolean => own.some((text, at) => text !== nearest[at]);
  return (
    <table className={styles.digits} aria-label="Against the nearest normal pattern">
      <thead>
        <tr>
          <th>Attribute</th>
          <th>This pattern</th>
          <th>Nearest normal</th>
        </tr>
      </thead>
      <tbody>
        {digits.map((row) => (
          <tr key={row.attribute} data-differs={differs(row)}>
            <th>{row.attribute}</th>
            <td>{cell(row.own)}</td>
            <td>
              {differs(row) ? '≠' : '='} {cell(row.nearest)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function verdictOf({ isIntrusionOnly, difference }: MinedRule): string {
  if (isIntrusionOnly)
    return 'It is intrusion-only: no normal pattern is the same, and normal flows rarely show it.';
  return difference > 0
    ? 'No normal pattern is the same, but normal flows show it too often for it to tell the attack.'
    : 'Normal traffic has the very same pattern, so it does not tell the attack.';
}

function Comparison({ rule }: { rule: MinedRule }): ReactElement {
  return (
    <li>
      <h3>Compare it with the normal patterns</h3>
      {rule.digits.some(({ nearest }) => nearest.length > 0) && <DigitTable digits={rule.digits} />}
      <Meter share={rule.support}>Support in this attack</Meter>
      <Meter share={rule.normalSupport} isNormal>
        Support in normal flows
      </Meter>
      <p className="soft">{verdictOf(rule)}</p>
    </li>
  );
}

function Construction({ rule }: { rule: EpisodeRule }): ReactElement {
  return (
    <li>
      <h3>Construct features from what stays the same</h3>
      <ul aria-label="Constructed features" className="stack" style={{ gap: 4 }}>
        {rule.features.map((spec) => (
          <li key={spec.name}>
            <code>{spec.name}</code>
            <p className="faint">{describeWindow(spec)}</p>
          </li>
        ))}
      </ul>
    </li>
  );
}

export function Reasoning({
  rule,
  mined,
  of,
}: {
  rule?: MinedRule;
  mined: Mined;
  of: Contrast['of'];
}): ReactElement {
  function teach(): void {
    addWindows(mined.features);
    if (of === 'labels' || of === 'verdicts') choose({ source: of });
    showView('learn');
  }
  return (
    <Panel title="How it reasons" className={styles.tall} figure>
      {rule ? (
        <>
          <ol className={styles.reasoning} tabIndex={0} aria-label="Steps">
            <Statement rule={rule} mined={mined} />
            {rule.attack !== null && <Comparison rule={rule} />}
            {'features' in rule && rule.features.length > 0 && <Construction rule={rule} />}
          </ol>
          <footer className={`row wrap ${styles.footer}`} data-not-in-figure>
            {'filter' in rule ? (
              <PatternActions
                pattern={rule}
                title={textOf(rule)}
                note={`An association rule of ${rule.attack ?? 'normal traffic'}.`}
              />
            ) : (
              <Button
                look="primary"
                icon={GitFork}
                disabled={mined.features.length === 0}
                title="The features of all the intrusion-only episodes in the list"
                onClick={teach}
              >
                {mined.features.length > 0
                  ? `Grow a tree with ${plural(mined.features.length, 'feature')}`
                  : 'No feature to give the tree'}
              </Button>
            )}
          </footer>
        </>
      ) : (
        <Empty title="No pattern selected">The steps from a pattern to a verdict appear here.</Empty>
      )}
    </Panel>
  );
}
