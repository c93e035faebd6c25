import { CircleSlash, Shapes } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatCount, formatShare, plural } from '@shared/base/units';
import type { Contrast, Mined, MinedRule, MiningRequest, MiningSettings } from '@shared/methods/patterns';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Select, Slider } from '../widgets/fields';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { changeMining, usePatternChoices } from './choices';
import { TwoLines } from './parts';
import styles from './patterns.module.css';
import { Reasoning } from './reasoning';
import { REFERENCE_NAMES, textOf } from './wording';

const WINDOWS = { 1: '1 s', 2: '2 s', 10: '10 s', 60: '1 min', 600: '10 min', 3600: '1 h' };

const shareColumn = (title: string, field: 'support' | 'confidence'): TableColumn<MinedRule> => ({
  title,
  width: field === 'support' ? 70 : 88,
  numeric: true,
  value: (rule) => rule[field],
  cell: (rule) => formatShare(rule[field]),
});
const SHARES = [shareColumn('Support', 'support'), shareColumn('Confidence', 'confidence')];
const OF_NORMAL: TableColumn<MinedRule>[] = [{ title: 'Rule', value: textOf }, ...SHARES];
const VERDICT: TableColumn<MinedRule> = {
  title: 'Verdict',
  width: 108,
  value: ({ isIntrusionOnly }) => (isIntrusionOnly ? 'intrusion-only' : 'also normal'),
  cell: ({ isIntrusionOnly }) =>
    isIntrusionOnly ? (
      <Badge tone="flagged">Intrusion-only</Badge>
    ) : (
      <span className="faint">Also normal</span>
    ),
};
const OF_ATTACKS: TableColumn<MinedRule>[] = [
  {
    title: 'Rule and attack',
    value: textOf,
    cell: (rule) => <TwoLines first={textOf(rule)} second={rule.attack ?? ''} />,
  },
  ...SHARES,
  VERDICT,
];
const EXPORTED: TableColumn<MinedRule>[] = [
  { title: 'Attack', value: ({ attack }) => attack },
  ...OF_NORMAL,
  VERDICT,
];

type Kind = MiningRequest['kind'];

function Controls({ kind, mined }: { kind: Kind; mined: Mined }): ReactElement {
  // One change fixes all that the engine chose, so that nothing else moves with it.
  const settings = { ...mined.settings, ...usePatternChoices((choices) => choices[kind]) };
  const change = (changed: Partial<MiningSettings>): void => changeMining(kind, { ...settings, ...changed });
  const { axis, reference, seconds, support, confidence } = settings;
  return (
    <div className={`row wrap ${styles.bar}`} style={{ columnGap: 14 }} data-not-in-figure>
      <Select
        label="Axis"
        value={axis}
        options={Object.fromEntries(mined.axes.map((name) => [name, name]))}
        onChange={(next) => change({ axis: next })}
      />
      {kind === 'episodes' && (
        <>
          <Select<MiningSettings['reference']>
            label="Reference"
            value={reference}
            options={REFERENCE_NAMES}
            onChange={(next) => change({ reference: next })}
          />
          <Select<string>
            label="Window"
            value={String(seconds)}
            options={WINDOWS}
            onChange={(next) => change({ seconds: Number(next) })}
          />
        </>
      )}
      <Slider
        label="Least support"
        value={support}
        min={0.02}
        max={0.5}
        step={0.02}
        format={formatShare}
        onChange={(next) => change({ support: next })}
      />
      <Slider
        label="Least confidence"
        value={confidence}
        min={0.1}
        max={1}
        step={0.05}
        format={formatShare}
        onChange={(next) => change({ confidence: next })}
      />
    </div>
  );
}

const keyOf = (rule: MinedRule): string => JSON.stringify([rule.attack, textOf(rule)]);

interface RulesProps {
  kind: Kind;
  mined: Mined;
  rules: MinedRule[];
  of: Contrast['of'];
}

function Rules({ kind, mined, rules, of }: RulesProps): ReactElement {
  const [chosen, setChosen] = useState<string>();
  const selected = rules.find((rule) => keyOf(rule) === chosen) ?? rules.at(0);
  const [ofAttacks, ofNormal] = [true, false].map((isAttack) =>
    rules.filter(({ attack }) => (attack !== null) === isAttack),
  );
  const selection = {
    isSelected: (rule: MinedRule) => rule === selected,
    onSelect: (rule: MinedRule) => setChosen(keyOf(rule)),
  };
  const { attacks, totals } = mined;
  const noun = of === 'flagged' ? 'finding' : 'attack';
  const source = `${attacks.mined < attacks.all ? `${attacks.mined} of ` : ''}${plural(attacks.all, noun)}`;
  const advice = `Lower the support or the confidence, or try another axis${kind === 'episodes' ? ', reference or window' : ''}.`;
  return (
    <div className={styles.mining}>
      <Found>{`It found ${plural(ofAttacks.length, 'rule')} in ${source}, and ${plural(ofNormal.length, 'rule')} in normal traffic.`}</Found>
      <Panel
        title="In attacks"
        note={
          ofAttacks.length > 0 &&
          `${formatCount(ofAttacks.filter((rule) => rule.isIntrusionOnly).length)} intrusion-only among ${formatCount(ofAttacks.length)}, from ${source}`
        }
        actions={<ExportRows label="mined rules" columns={EXPORTED} rows={rules} />}
      >
        {ofAttacks.length > 0 ? (
          <Table label="In attacks" columns={OF_ATTACKS} rows={ofAttacks} rowHeight={42} {...selection} />
        ) : (
          <Empty icon={Shapes} title={attacks.all > 0 ? 'Nothing is frequent' : `No ${noun} to mine`}>
            {attacks.all > 0 ? advice : 'Widen the filter, or compare other flows.'}
          </Empty>
        )}
      </Panel>
      <Reasoning rule={selected} mined={mined} of={of} />
      <Panel title="In normal traffic" note={`The commonest, from ${plural(totals.normal, 'flow')}`}>
        {ofNormal.length > 0 ? (
          <Table label="In normal traffic" columns={OF_NORMAL} rows={ofNormal} {...selection} />
        ) : (
          <Empty icon={Shapes} title="Nothing is frequent">
            No pattern of the normal flows reaches this support and confidence.
          </Empty>
        )}
      </Panel>
    </div>
  );
}

export function MiningTab({ kind, contrast }: { kind: Kind; contrast: Contrast }): ReactElement {
  const request = usePatternChoices((choices) => choices[kind]);
  const query = useEngine(() => api.minePatterns(contrast, request), [contrast, request]);
  return (
    <Loaded query={query}>
      {(mined) =>
        mined.rules ? (
          <div className={`stack grow ${styles.answer}`} aria-busy={query.loading}>
            <Controls kind={kind} mined={mined} />
            <Rules kind={kind} mined={mined} rules={mined.rules} of={contrast.of} />
          </div>
        ) : (
          <Empty icon={CircleSlash} title="This input has no episodes">
            They take flows with times and addresses. Associations need neither.
          </Empty>
        )
      }
    </Loaded>
  );
}
