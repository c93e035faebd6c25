import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { StoryChart, storyHeight } from '@shared/charts/story-chart';
import type { Story } from '@shared/findings/finding';
import type { RankedFinding } from '@shared/findings/ranking';
import { stepsOf } from '@shared/findings/stories';
import { useSummary, useTimeZone } from '../stores/case';
import { setFocus } from '../stores/selection';
import { Sized } from '../widgets/sized';
import styles from './findings.module.css';

export function Stories({
  stories,
  shown,
  selected,
}: {
  stories: Story[];
  shown: RankedFinding[];
  selected?: string;
}): ReactElement | null {
  const { span } = useSummary();
  const zone = useTimeZone();
  const [chosen, setChosen] = useState<string | null>();
  const told = stories
    .map((story) => ({ ...story, steps: stepsOf(story, shown) }))
    .filter(({ steps }) => steps.length > 0);
  if (!span || told.length === 0) return null;
  const open = chosen === undefined ? told[0].host : chosen;
  return (
    <div className={styles.stories}>
      {told.map(({ host, title, steps }) => (
        <section key={host} className={styles.story} aria-label={title}>
          <button
            type="button"
            className="row"
            style={{ gap: 4, maxWidth: '100%', marginBottom: 5 }}
            aria-expanded={host === open}
            onClick={() => setChosen(host === open ? null : host)}
          >
            {host === open ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
            <strong className="ellipsis" title={title}>
              {title}
            </strong>
          </button>
          {host === open && (
            <Sized height={storyHeight(steps)}>
              {({ width }) => (
                <StoryChart {...{ steps, zone, width, selected }} range={span} onSelect={setFocus} />
              )}
            </Sized>
          )}
        </section>
      ))}
    </div>
  );
}
