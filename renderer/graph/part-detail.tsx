import { ListFilter, Rows3, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Graph, GraphMember, GraphPart, GraphQuery, Talk } from '@shared/api/graph';
import { formatBytes, formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { addClause, showView, type ViewId } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Button, IconButton } from '../widgets/button';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import styles from './graph.module.css';

/** What a node or an edge is called and holds. Undefined if the graph no longer has it. */
export function findPart(
  { clients, parties, edges }: Graph,
  part: GraphPart,
): { title: string; talk: Talk } | undefined {
  const [client, party] = [
    clients.find(({ key }) => key === part.client),
    parties.find(({ key }) => key === part.party),
  ];
  if (part.party === undefined) return client && { title: `From ${client.title}`, talk: client };
  if (part.client === undefined) return party && { title: `To ${party.title}`, talk: party };
  const edge = edges.find((each) => clients[each.client] === client && parties[each.party] === party);
  return edge && { title: `${client?.title} → ${party?.title}`, talk: edge };
}

export async function filterTo(
  query: GraphQuery,
  graph: Graph,
  part: GraphPart,
  view?: ViewId,
): Promise<void> {
  const text = await attempt(api.graphFilter(query, part));
  if (text) addClause({ text, label: findPart(graph, part)?.title }, view);
}

export function FindingKey({ findings }: Pick<Talk, 'findings'>): ReactElement {
  return (
    <ul aria-label="Findings on the lines">
      {findings.map(({ key, rank, title, severity }) => (
        <li key={key}>
          <button
            type="button"
            className={styles.finding}
            title={`Open this ${severity} finding`}
            onClick={() => showView('findings', key)}
          >
            <Badge tone={severity}>{rank}</Badge>
            {title}
          </button>
        </li>
      ))}
    </ul>
  );
}

function Counted({
  title,
  rows,
}: {
  title: string;
  rows: { text: ReactNode; flows: number }[];
}): ReactElement {
  return (
    <section aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      {rows.map(({ text, flows }, at) => (
        <p key={at} className="row">
          <span className="grow ellipsis">{text}</span>
          <span className="number soft">{formatCount(flows)}</span>
        </p>
      ))}
    </section>
  );
}

const memberRow = ({ title, about, isHost, flows }: GraphMember): { text: ReactNode; flows: number } => ({
  flows,
  text: (
    <span title={`${title} ${about}`}>
      {isHost ? <HostLink address={title} /> : title} <span className="faint">{about}</span>
    </span>
  ),
});

interface DetailProps {
  query: GraphQuery;
  graph: Graph;
  part: GraphPart;
  title: string;
  talk: Talk;
  onClose: () => void;
}

export function PartDetail({ query, graph, part, title, talk, onClose }: DetailProps): ReactElement {
  const detail = useEngine(() => api.graphDetail(query, part), [query, part]);
  return (
    <Panel
      title="Selected"
      className={styles.side}
      actions={<IconButton icon={X} label="Select nothing" onClick={onClose} />}
    >
      <div className={styles.detail}>
        <section>
          <h3 style={{ fontSize: 13.5 }}>{title}</h3>
          <p className="soft">
            {plural(talk.flows, 'flow')}
            {talk.failed > 0 && `, ${formatCount(talk.failed)} failed`} · {formatBytes(talk.bytes)}
          </p>
        </section>
        {talk.findings.length > 0 && <FindingKey findings={talk.findings} />}
        <Loaded query={detail}>
          {({ services, clients, parties }) => (
            <>
              <Counted title="Busiest clients" rows={clients.map(memberRow)} />
              <Counted title="Busiest parties" rows={parties.map(memberRow)} />
              <Counted
                title="Busiest services"
                rows={services.map(({ name, flows }) => ({ text: name, flows }))}
              />
            </>
          )}
        </Loaded>
      </div>
      <footer className={styles.footer} data-not-in-figure>
        <Button icon={ListFilter} onClick={() => filterTo(query, graph, part)}>
          Filter to this
        </Button>
        <Button icon={Rows3} onClick={() => filterTo(query, graph, part, 'flows')}>
          Flows
        </Button>
      </footer>
    </Panel>
  );
}
