import { CircleCheck, ListFilter } from 'lucide-react';
import { Fragment, useState, type ReactElement } from 'react';
import { capitalised, formatBits } from '@shared/base/units';
import { VERDICTS, type Verdict } from '@shared/case/casework';
import type { Judgement, NetworkFinding } from '@shared/case/network';
import { api } from '../engine/connection';
import { refreshQueries } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Badge, SeverityBadge, VerdictBadge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import styles from './networks.module.css';
import { seenColumns, SeenFacts } from './seen';

export interface DayProps {
  network: string;
  judgement: Judgement;
  /** Where the day is open as a case. */
  showFlows?: (filter: string) => void;
}

function Detail({
  network,
  judgement: { day },
  showFlows,
  finding,
}: DayProps & { finding: NetworkFinding }): ReactElement {
  async function judge(verdict: Verdict): Promise<void> {
    await attempt(
      api.judgeNetworkFinding(network, day, finding.key, verdict === finding.verdict ? null : verdict),
    );
    refreshQueries();
  }
  return (
    <Panel title="Finding" note={formatBits(finding.bits)} className={styles.detail}>
      <div className="stack grow padded scroll" tabIndex={0} role="article" aria-label={finding.title}>
        <h3>{finding.title}</h3>
        <p className="soft">{finding.why}</p>
        <SeenFacts seen={finding} />
        {finding.reasons.length > 0 && <h3 className="eyebrow">Why, in bits</h3>}
        <div className={styles.reasons}>
          {finding.reasons.map(({ text, bits }, at) => (
            <Fragment key={at}>
              <span className="number soft">{bits.toFixed(1).replace('-', '−')}</span>
              <span className={bits > 0 ? undefined : 'soft'}>{text}</span>
            </Fragment>
          ))}
        </div>
        <h3 className="eyebrow">Could also be</h3>
        <p>{finding.couldAlsoBe}</p>
        <h3 className="eyebrow">Check next</h3>
        <p>{finding.checkNext.join(' ')}</p>
      </div>
      <div className={`row ${styles.footer}`} style={{ gap: 4 }} role="group" aria-label="Verdict">
        {VERDICTS.map((verdict) => (
          <Button
            key={verdict}
            look={verdict === finding.verdict ? 'primary' : 'plain'}
            aria-pressed={verdict === finding.verdict}
            onClick={() => void judge(verdict)}
          >
            {capitalised(verdict)}
          </Button>
        ))}
        <span className="grow" />
        {showFlows && finding.filter && (
          <Button icon={ListFilter} onClick={() => showFlows(finding.filter)}>
            Flows
          </Button>
        )}
      </div>
    </Panel>
  );
}

/** `frame` puts the list into the panel that holds the tabs. */
export function DayFindings({
  frame,
  ...props
}: DayProps & { frame: (content: ReactElement) => ReactElement }): ReactElement {
  const { findings, explained, benign } = props.judgement;
  const [key, setKey] = useState<string>();
  const rows = [...findings, ...explained, ...benign];
  const chosen = rows.find((row) => row.key === key) ?? rows.at(0);
  const stateOf = (row: NetworkFinding): string =>
    explained.includes(row) ? 'Usual here' : row.first < row.last ? 'Still running' : 'New';
  const [first, , trend] = seenColumns<NetworkFinding>((row) => row);
  const columns: TableColumn<NetworkFinding>[] = [
    {
      title: 'Severity',
      cell: (row) =>
        findings.includes(row) ? (
          <SeverityBadge severity={row.severity} />
        ) : (
          <span className="faint">Not listed</span>
        ),
      width: 82,
    },
    {
      title: 'Finding',
      value: ({ title }) => title,
      cell: (row) => (
        <span className={`${styles.wrapped} ${findings.includes(row) ? '' : 'faint'}`}>{row.title}</span>
      ),
    },
    {
      title: 'State',
      value: stateOf,
      cell: (row) =>
        row.verdict ? (
          <VerdictBadge verdict={row.verdict} />
        ) : (
          <Badge tone={stateOf(row) === 'New' ? 'accent' : undefined}>{stateOf(row)}</Badge>
        ),
      width: 104,
    },
    first,
    trend,
  ];
  return (
    <>
      {frame(
        chosen ? (
          <Table
            label="Findings of the day"
            columns={columns}
            rows={rows}
            rowHeight={42}
            isSelected={(row) => row === chosen}
            onSelect={(row) => setKey(row.key)}
          />
        ) : (
          <Empty icon={CircleCheck} title="No finding is listed on this day" />
        ),
      )}
      {chosen && <Detail {...props} finding={chosen} />}
    </>
  );
}
