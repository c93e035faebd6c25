import { Download } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { TablePreview } from '@shared/api/tables';
import type { FileHandle } from '@shared/base/handles';
import type { TableMapping } from '@shared/traffic/table-mapping';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Checkbox } from '../widgets/fields';
import { Loaded } from '../widgets/states';
import styles from './import.module.css';
import { MappingForm } from './mapping-form';
import { ResultingFlows, SampleRows } from './previews';

/** What the user has seen and accepted. The time zone stays the case's unless the user chose one. */
function accepted(
  { mapping, timeNumbers }: TablePreview,
  draft: TableMapping | null,
  earlier?: TableMapping,
): TableMapping {
  const { header, columns, rows, durationUnit } = mapping;
  return { ...earlier, ...draft, header, columns, rows, durationUnit, ...(timeNumbers && { timeNumbers }) };
}

/** Shows how a table reads, and lets the user correct it. Accepting reads the case's files again. */
export function ImportDialog({ file, onClose }: { file: FileHandle; onClose: () => void }): ReactElement {
  const [draft, setDraft] = useState<TableMapping | null>(null);
  const [remember, setRemember] = useState(true);
  const query = useEngine(() => api.previewTable(file, draft), [file, draft]);
  const preview = query.data;
  const earlier = useCase(({ status }) =>
    status?.settings.mappings.find(({ header }) => header.join() === preview?.mapping.header.join()),
  );
  const mapping = preview && accepted(preview, draft, earlier);
  const unsettled =
    !preview ||
    !!preview.refusal ||
    (preview.dates && !preview.dates.order) ||
    (preview.yearless && !preview.yearless.year);
  const finish = (change: Promise<void>): unknown => attempt(change.then(onClose));

  return (
    <Dialog
      title={`How to read ${file.name}`}
      description={
        preview?.format
          ? `This table was recognised as ${preview.format}. Correct whatever is read wrongly.`
          : 'The columns were guessed from their names and values. Correct them until the flows look right.'
      }
      width={1180}
      onClose={onClose}
      footer={
        <>
          <Checkbox
            label="Use for every table with these columns"
            checked={remember}
            onChange={setRemember}
          />
          <span className="grow" />
          {earlier && (
            <Button onClick={() => finish(api.forgetMapping(earlier.header))}>Forget this mapping</Button>
          )}
          <Button
            icon={Download}
            disabled={unsettled}
            onClick={() => mapping && save(api.exportMapping(mapping))}
          >
            Export for the command line
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            look="primary"
            disabled={unsettled || query.loading}
            onClick={() => mapping && finish(api.applyMapping(mapping, remember))}
          >
            Read the table
          </Button>
        </>
      }
    >
      <div className={styles.layout}>
        <Loaded query={query}>
          {(shown) => (
            <>
              <MappingForm
                preview={shown}
                onChange={(change) => {
                  // Only choices are kept, so that what depends on them is guessed anew.
                  const { header, columns } = shown.mapping;
                  setDraft((last) => ({
                    ...last,
                    ...change,
                    header,
                    columns: { src: columns.src, dst: columns.dst, ...last?.columns, ...change.columns },
                  }));
                }}
              />
              <div className={styles.previews}>
                <SampleRows preview={shown} />
                <ResultingFlows preview={shown} />
              </div>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

/** Lets the user review or correct how the open case's tables were read. */
export function TableMappings(): ReactElement | null {
  const { data: tables = [] } = useEngine(() => api.caseTables(), []);
  const [open, setOpen] = useState<FileHandle | null>(null);
  if (tables.length === 0) return null;
  return (
    <div className="stack" style={{ gap: 4 }}>
      <span style={{ fontWeight: 500 }}>Columns</span>
      {tables.map((file, at) => (
        <div className="row" key={at}>
          <span className="soft ellipsis grow">{file.name}</span>
          <Button aria-label={`Review the columns of ${file.name}`} onClick={() => setOpen(file)}>
            Review…
          </Button>
        </div>
      ))}
      {open && <ImportDialog file={open} onClose={() => setOpen(null)} />}
    </div>
  );
}
