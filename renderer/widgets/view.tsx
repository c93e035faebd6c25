import { CircleSlash } from 'lucide-react';
import { useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { Provides } from '@shared/traffic/capture';
import { useSummary } from '../stores/case';
import { FigureMenu } from './figure-menu';
import { FoundSlot } from './found';
import styles from './layout.module.css';
import { Empty } from './states';

const REMEDIES = {
  addresses:
    'This view needs a packet capture or a flow log. Clusters, Patterns, Learn and Evaluate work on any table.',
  payload: 'This view reads what packets carry, so it needs a packet capture.',
} satisfies Partial<Record<keyof Provides, string>>;

interface ViewProps {
  title: string;
  /** One line on how to read it. */
  hint: string;
  /** Without this in the input, the view says so instead. */
  needs?: keyof typeof REMEDIES;
  actions?: ReactNode;
  children: ReactNode;
}

export function View({ title, hint, needs, actions, children }: ViewProps): ReactElement {
  const content = useRef<HTMLDivElement>(null);
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const { provides } = useSummary();
  const lacking = needs && !provides[needs];
  return (
    <section className={styles.view} aria-label={title}>
      <header>
        <h1>{title}</h1>
        <div className={styles.lead}>
          <p ref={setSlot} role="note" aria-label="What was found" />
          <p title={hint}>{hint}</p>
        </div>
        {!lacking && (
          <div className="row wrap">
            {actions}
            <FigureMenu title={title} target={content} />
          </div>
        )}
      </header>
      <div ref={content} className={styles.content}>
        {lacking ? (
          <Empty icon={CircleSlash} title={`This input has no ${needs}`}>
            {REMEDIES[needs]}
          </Empty>
        ) : (
          <FoundSlot value={slot}>{children}</FoundSlot>
        )}
      </div>
    </section>
  );
}
