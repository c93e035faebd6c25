import { CircleAlert, CircleSlash, Inbox, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useCase, useDetector } from '../stores/case';
import type { Query } from '../stores/use-engine';
import styles from './layout.module.css';

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, actions, children }: EmptyProps): ReactElement {
  return (
    <div className={styles.state}>
      <Icon size={26} strokeWidth={1.5} aria-hidden />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Spinner({ size = 14 }: { size?: number }): ReactElement {
  return <LoaderCircle size={size} className={styles.spinner} aria-hidden />;
}

export function Loading({ text = 'Loading' }: { text?: string }): ReactElement {
  return (
    <div className={styles.state} role="status" aria-busy>
      <Spinner size={20} />
      <p>{text}…</p>
    </div>
  );
}

export function Failure({ message, actions }: { message: string; actions?: ReactNode }): ReactElement {
  return (
    <div role="alert" className="stack grow">
      <Empty icon={CircleAlert} title="This could not be shown" actions={actions}>
        {message}
      </Empty>
    </div>
  );
}

/** The loading and error states of a query, and otherwise its data. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.error) return <Failure message={query.error} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

/** Its children once the detector has run; until then, or if it abstains, why not. */
export function AfterDetector({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const detector = useDetector(id);
  const stopped = useCase(({ status }) => status?.stage === 'stopped');
  if (detector?.ran) return children;
  if (!detector && !stopped) return <Loading text="Analysing" />;
  return (
    <Empty icon={CircleSlash} title="Did not run">
      {detector ? `${detector.title}: ${detector.reason}.` : 'The analysis stopped before it came to this.'}
    </Empty>
  );
}
