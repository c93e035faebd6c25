import { ListFilter, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Rule, RuleEffect } from '@shared/api/rules';
import { describeRange } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import { TimelineChart } from '@shared/charts/timeline-chart';
import { allOf, quote } from '@shared/filter/write';
import { api } from '../engine/connection';
import { FlowTable } from '../flows/flow-table';
import { useSummary, useTimeZone } from '../stores/case';
import { addClause, useFilter, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { HexDump } from '../widgets/hex-dump';
import { Legend, Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { effectWords, MatchedHosts, TouchedFindings } from './effect-summary';
import { deleteRules } from './rule-actions';
import styles from './rules.module.css';

const CHART_HEIGHT = 96;

function Overview({ rule, effect }: { rule: Rule; effect: RuleEffect }): ReactElement {
  const [{ span }, zone, selection] = [useSummary(), useTimeZone(), useFilter()];
  return (
    <div className="stack padded scroll" style={{ gap: 12 }}>
      {rule.signature && (
        <code className={styles.code} data-reveals-payload>
          {rule.signature}
        </code>
      )}
      {rule.filter && (
        <code className={styles.code}>
          {rule.signature && 'Only where '}
          {rule.filter}
        </code>
      )}
      {rule.note && <p className={`soft ${styles.prose}`}>{rule.note}</p>}
      {!rule.enabled && <p className="soft">It is off, so nothing counts as known by it.</p>}
      {effect.problem ? (
        <p className={styles.problem}>It cannot apply here. {effect.problem}</p>
      ) : (
        <div>
          <strong>
            {effectWords(effect)}
            {selection && ' within the filter'}
          </strong>
          {effect.span && (
            <div className="row">
              <span className="grow faint">{describeRange(effect.span, zone)}</span>
              <Legend items={{ 'Matched flows': 'var(--traffic)', 'In a finding': 'var(--flagged)' }} />
            </div>
          )}
        </div>
      )}
      {span && effect.span && (
        <div className="stack" style={{ flex: 'none', height: CHART_HEIGHT }}>
          <Sized>
            {({ width }) => (
              <TimelineChart
                series={effect.activity}
                measure="flows"
                range={span}
                zone={zone}
                width={width}
                height={CHART_HEIGHT}
              />
            )}
          </Sized>
        </div>
      )}
      <MatchedHosts effect={effect} />
      <TouchedFindings effect={effect} linked />
      {rule.source && <p className="faint">Imported from {rule.source}</p>}
    </div>
  );
}

function MatchedBytes({ signature, flow }: { signature: string; flow: number }): ReactElement {
  const query = useEngine(
    async () => ({ matched: await api.matchedBytes(signature, flow) }),
    [signature, flow],
  );
  return (
    <Loaded query={query}>
      {({ matched }) =>
        matched ? (
          <div className="stack grow" style={{ gap: 0 }}>
            <p className={`soft ${styles.tools}`}>
              {matched.buffer ? (
                <>
                  <code>{matched.buffer}</code> of what
                </>
              ) : (
                'What'
              )}{' '}
              the {matched.fromResponder ? 'server' : 'client'} sent from frame {formatCount(matched.frame)}{' '}
              on, with the rule’s contents marked. Pick a flow under Flows to see its own.
            </p>
            <HexDump
              label="Matched bytes"
              bytes={matched.bytes}
              marks={matched.marks.map((mark) => ({ ...mark, tone: 'flagged' }))}
            />
          </div>
        ) : (
          <Empty title="Not in this flow">The rule does not match the flow that is being inspected.</Empty>
        )
      }
    </Loaded>
  );
}

export function RuleDetail({
  id,
  name,
  onEdit,
}: {
  id: string;
  name: string;
  onEdit: () => void;
}): ReactElement {
  const [chosen, setTab] = useState<'overview' | 'flows' | 'bytes'>('overview');
  const selection = useFilter();
  const inspected = useSelection((state) => state.inspected);
  const query = useEngine(async () => {
    const rule = await api.rule(id);
    return { rule, effect: await api.ruleEffect(rule, selection) };
  }, [id, selection]);
  const { rule, effect } = query.data ?? {};
  const hasFlows = !!rule?.enabled && !!effect?.flows;
  const tabs = {
    overview: 'Overview',
    ...(hasFlows && { flows: 'Flows' }),
    ...(!!effect?.flows && effect.readsPayload && { bytes: 'Bytes' }),
  };
  const tab = chosen in tabs ? chosen : 'overview';
  const own = `rule = ${quote(id)}`;
  return (
    <Panel
      title="Rule"
      note={
        <span title={name} aria-busy={query.loading}>
          {name}
        </span>
      }
      figure
      actions={
        <>
          {Object.keys(tabs).length > 1 && (
            <Segmented label="Part of the rule" value={tab} options={tabs} onChange={setTab} />
          )}
          <IconButton
            icon={ListFilter}
            label="Filter to its matches"
            disabled={!hasFlows}
            onClick={() => addClause({ text: own, label: `Rule: ${name}` })}
          />
          <IconButton icon={Pencil} label="Change the rule" onClick={onEdit} />
          <IconButton icon={Trash2} label="Delete the rule" onClick={() => deleteRules([id])} />
        </>
      }
    >
      <Loaded query={query}>
        {(data) =>
          tab === 'flows' ? (
            <FlowTable filter={allOf(selection, own)} />
          ) : tab === 'bytes' ? (
            <MatchedBytes
              signature={data.rule.signature ?? ''}
              flow={inspected ?? data.effect.firstFlow ?? 0}
            />
          ) : (
            <Overview {...data} />
          )
        }
      </Loaded>
    </Panel>
  );
}
