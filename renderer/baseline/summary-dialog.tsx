import { useState, type ReactElement } from 'react';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field } from '../widgets/fields';
import { Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import styles from './baseline.module.css';

interface Entry {
  value: string;
  remark: string;
  chosen: boolean;
}

interface EntriesProps {
  title: string;
  headings: [string, string];
  /** Of the first column; without it, that takes the room. */
  width?: number;
  entries: Entry[];
  onChoose: (entries: Entry[], chosen: boolean) => void;
}

function Entries({ title, headings, width, entries, onChoose }: EntriesProps): ReactElement {
  const count = entries.filter(({ chosen }) => chosen).length;
  const columns: TableColumn<Entry>[] = [
    {
      title: headings[0],
      width,
      cell: (entry) => (
        <label className={styles.choice} title={entry.value}>
          <input
            type="checkbox"
            checked={entry.chosen}
            onChange={({ target }) => onChoose([entry], target.checked)}
          />
          <span className="mono">{entry.value.replace(/[^ -~]/g, '·')}</span>
        </label>
      ),
    },
    {
      title: headings[1],
      width: width ? undefined : 100,
      cell: ({ remark }) => <span className="soft">{remark}</span>,
    },
  ];
  return (
    <section className="stack" style={{ gap: 2 }} aria-label={title}>
      <div className="row">
        <h3 className="eyebrow">{title}</h3>
        <span className="grow faint">
          {formatCount(count)} of {formatCount(entries.length)} chosen
        </span>
        {entries.length > 0 && (
          <Button look="quiet" onClick={() => onChoose(entries, count < entries.length)}>
            {count < entries.length ? 'Choose all' : 'Choose none'}
          </Button>
        )}
      </div>
      {entries.length > 0 && (
        <div className={styles.preview}>
          <Table label={title} columns={columns} rows={entries} rowHeight={24} />
        </div>
      )}
    </section>
  );
}

/** Shows all that a summary would give away, and exports what the analyst leaves ticked. */
export function SummaryDialog({ onClose }: { onClose: () => void }): ReactElement {
  const query = useEngine(() => api.previewSiteSummary(), []);
  const [site, setSite] = useState('');
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const entryOf = (value: string, remark: string, suggested: boolean): Entry => ({
    value,
    remark,
    chosen: choices.get(value) ?? suggested,
  });
  const fragments =
    query.data?.fragments.map(({ text, messages, suggested }) =>
      entryOf(text, plural(messages, 'message'), suggested),
    ) ?? [];
  const sources =
    query.data?.sources.map(({ address, why, suggested }) => entryOf(address, why, suggested)) ?? [];
  const choose = (entries: Entry[], chosen: boolean): void =>
    setChoices(new Map([...choices, ...entries.map(({ value }): [string, boolean] => [value, chosen])]));
  const valuesOf = (entries: Entry[]): string[] =>
    entries.filter(({ chosen }) => chosen).map(({ value }) => value);
  const chosen = { fragments: valuesOf(fragments), sources: valuesOf(sources) };

  return (
    <Dialog
      title="Export a site summary"
      description="Content is stored as a filter, but a reader can piece it together again. Assume that all you tick can be read. The second columns stay here."
      width={760}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            look="primary"
            disabled={site.trim() === '' || chosen.fragments.length + chosen.sources.length === 0}
            onClick={() => void save(api.exportSiteSummary(site, chosen)).then((saved) => saved && onClose())}
          >
            Export summary
          </Button>
        </>
      }
    >
      <Field label="Name of your site, as others will see it">
        <input value={site} maxLength={60} onChange={({ target }) => setSite(target.value)} />
      </Field>
      <Loaded query={query}>
        {() => (
          <>
            <Entries
              title="Abnormal content from outside"
              headings={['Content', 'Found in']}
              entries={fragments}
              onChoose={choose}
            />
            <Entries
              title="Suspicious outside sources"
              headings={['Address', 'Finding']}
              width={260}
              entries={sources}
              onChoose={choose}
            />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
