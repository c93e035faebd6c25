import { ArrowUpRight, NotebookPen, Pin as PinIcon, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { capitalised, formatCount } from '@shared/base/units';
import type { Annotation, Pin } from '@shared/case/casework';
import { svgAddress } from '@shared/case/pins';
import type { Finding } from '@shared/findings/finding';
import { goesBy } from '@shared/findings/identity';
import { useCase, useListedFindings } from '../stores/case';
import { edit } from '../stores/casework';
import { addClause, showView, type ViewId } from '../stores/selection';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { Badge } from '../widgets/badge';
import { IconButton } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { idOf, useEntries } from './use-entries';

const HOME_VIEWS: Partial<Record<Annotation['kind'], ViewId>> = {
  finding: 'findings',
  host: 'hosts',
  cluster: 'clusters',
};
const ENTRY = { padding: 12, borderBottom: '1px solid var(--line)' };

const EXPORTED: TableColumn<Annotation>[] = [
  { title: 'kind', value: ({ kind }) => kind },
  { title: 'about', value: ({ title }) => title },
  { title: 'verdict', value: ({ verdict }) => verdict ?? null },
  { title: 'tags', value: ({ tags }) => tags.join('; ') },
  { title: 'note', value: ({ note }) => note },
];

interface NoteProps {
  annotation: Annotation;
  /** Of a note on a finding: that finding today, which may have taken in the one that was meant. */
  finding?: Finding;
  isListed: boolean;
  hold: (isHeld: boolean) => void;
}

function Note({ annotation, finding, isListed, hold }: NoteProps): ReactElement {
  const { kind, key, title, filter, name } = annotation;
  const view = HOME_VIEWS[kind];
  function remove(): void {
    hold(false);
    edit(`the removal of the note on “${title}”`, ({ annotations }) => ({
      annotations: annotations.filter((each) => each !== annotation),
    }));
  }
  return (
    <li className="stack" style={ENTRY}>
      <div className="row">
        <Badge>{kind === 'range' ? 'Time' : capitalised(kind)}</Badge>
        <strong className="grow ellipsis" title={title}>
          {name ? `${name}: ${title}` : title}
        </strong>
        {!isListed && <span className="faint">not listed now</span>}
        <IconButton
          icon={ArrowUpRight}
          label="Show it"
          onClick={() =>
            view ? showView(view, finding?.key ?? key) : addClause({ text: filter, label: title }, 'flows')
          }
        />
        <IconButton icon={Trash2} label="Remove the note" onClick={remove} />
      </div>
      {finding && finding.title !== title && (
        <p className="faint ellipsis" title={finding.title}>
          {finding.key === key ? 'Now' : 'Now part of'}: {finding.title}
        </p>
      )}
      <div onFocus={() => hold(true)}>
        <AnnotationEditor target={{ kind, key, title, filter }} />
      </div>
    </li>
  );
}

function PinnedView({ pin }: { pin: Pin }): ReactElement {
  const setCaption = (caption: string): void =>
    edit(`the caption of ${pin.view}`, ({ pins }) => ({
      pins: pins.map((each) => (each.id === pin.id ? { ...each, caption } : each)),
    }));
  return (
    <li className="stack" style={ENTRY}>
      <img
        src={svgAddress(pin.svg)}
        alt={pin.view}
        style={{ maxWidth: '100%', maxHeight: 280, objectFit: 'contain' }}
      />
      <div className="row">
        <Badge>{pin.view}</Badge>
        <input
          className="grow"
          aria-label="Caption"
          placeholder="Caption"
          value={pin.caption}
          onChange={({ target }) => setCaption(target.value)}
        />
        <IconButton
          icon={Trash2}
          label="Remove the pin"
          onClick={() =>
            edit(`the removal of ${pin.view}`, ({ pins }) => ({
              pins: pins.filter(({ id }) => id !== pin.id),
            }))
          }
        />
      </div>
    </li>
  );
}

export function NotesView(): ReactElement {
  const annotations = useCase(({ work }) => work.annotations);
  const pins = useCase(({ work }) => work.pins);
  const findings = useCase(({ results }) => results?.set.findings);
  const { entries, hold } = useEntries(annotations);
  const listed = new Set(useListedFindings().map(({ finding }) => finding.key));
  return (
    <View
      title="Notes"
      hint="Everything you have judged, noted or pinned in this case. It is saved as you go, and it goes into the report."
    >
      <div className="grow" style={{ display: 'grid', gridTemplate: 'minmax(0, 1fr) / 1fr 1fr', gap: 8 }}>
        <Panel
          title="Verdicts and notes"
          note={formatCount(annotations.length)}
          actions={<ExportRows label="notes" columns={EXPORTED} rows={annotations} />}
        >
          {entries.length === 0 ? (
            <Empty icon={NotebookPen} title="No notes yet">
              Findings, hosts, clusters, flows and time ranges take a verdict, tags and a note.
            </Empty>
          ) : (
            <ul className="scroll">
              {entries.map((each) => {
                const finding =
                  each.kind === 'finding' ? findings?.find((one) => goesBy(one, each.key)) : undefined;
                return (
                  <Note
                    key={idOf(each)}
                    annotation={each}
                    finding={finding}
                    isListed={each.kind !== 'finding' || listed.has(finding?.key ?? each.key)}
                    hold={(isHeld) => hold(each, isHeld)}
                  />
                );
              })}
            </ul>
          )}
        </Panel>
        <Panel title="Pinned views" note={formatCount(pins.length)}>
          {pins.length === 0 ? (
            <Empty icon={PinIcon} title="Nothing pinned yet">
              The button at the top right of any view or chart pins it to the report, with a caption.
            </Empty>
          ) : (
            <ul className="scroll">
              {pins.map((pin) => (
                <PinnedView key={pin.id} pin={pin} />
              ))}
            </ul>
          )}
        </Panel>
      </div>
    </View>
  );
}
