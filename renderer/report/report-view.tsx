import { ChevronDown, Download, Printer, ScanEye } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import type { ReportFormat } from '@shared/api/reports';
import { formatCount, plural } from '@shared/base/units';
import { api, host } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase } from '../stores/case';
import { edit } from '../stores/casework';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Checkbox, Field } from '../widgets/fields';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Loaded, Spinner } from '../widgets/states';
import { View } from '../widgets/view';
import { choose } from './choices';
import { IncidentsEditor } from './incidents-editor';
import { Preview } from './preview';
import { PseudonymsDialog } from './pseudonyms-dialog';
import styles from './report.module.css';

const TYPING_PAUSE_MS = 400;

const OPTIONS = {
  maskPasswords: ['Mask passwords', 'And every other captured value, but the one that a finding is about.'],
  detailBenign: ['Tell benign findings in full', 'Otherwise they are only listed, with your note.'],
  pseudonymise: ['Pseudonymise', 'Replaces inside addresses, names and accounts. Leaves out payload.'],
};

const OTHER_FORMATS: [ReportFormat, string][] = [
  ['md', 'Markdown'],
  ['json', 'JSON'],
  ['csv', 'CSV'],
];

function Exports({ indicators }: { indicators: number }): ReactElement {
  const choices = useCase(({ work }) => work.report);
  const ready = useCase(({ results }) => results !== null);
  const exportAs = (format: ReportFormat): unknown => save(api.exportReport(format, choices));
  return (
    <fieldset className={`stack padded ${styles.exports}`} disabled={!ready} aria-label="Save the report as">
      <div className="row">
        <Button look="primary" icon={Download} onClick={() => exportAs('html')}>
          HTML
        </Button>
        <Button
          look="primary"
          icon={Printer}
          onClick={() => attempt(api.exportReport('html', choices).then(host.savePdf), 'Printing')}
        >
          PDF
        </Button>
      </div>
      <div className="row">
        {OTHER_FORMATS.map(([format, name]) => (
          <Button key={format} onClick={() => exportAs(format)}>
            {name}
          </Button>
        ))}
      </div>
      <div className="row">
        <Menu
          items={[
            { label: 'As CSV', run: () => exportAs('indicators') },
            { label: 'As STIX 2.1', run: () => exportAs('stix') },
          ]}
        >
          <Button icon={ChevronDown} disabled={indicators === 0}>
            {indicators === 0 ? 'No indicators' : `Export ${plural(indicators, 'indicator')}`}
          </Button>
        </Menu>
      </div>
    </fieldset>
  );
}

export function ReportView(): ReactElement {
  const work = useCase((state) => state.work);
  const ready = useCase(({ results }) => results !== null);
  const [settledWork, setSettledWork] = useState(work);
  const [reviewing, setReviewing] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettledWork, TYPING_PAUSE_MS, work);
    return () => clearTimeout(timer);
  }, [work]);
  const choices = work.report;
  const preview = useEngine(
    () => (ready && settledWork ? api.previewReport(choices) : null),
    [ready, settledWork, choices],
  );
  const redactions = preview.data?.redactions;

  return (
    <View
      title="Report"
      hint="The whole case at your thresholds, with verdicts, notes and pinned views. The filter does not narrow it."
    >
      <div className={`grow ${styles.layout}`}>
        <Panel title="Contents">
          <div className="stack grow scroll padded" style={{ gap: 10 }}>
            <Field label="Title">
              <input
                value={work.title}
                placeholder="As in the preview"
                onChange={({ target }) => edit('the title', () => ({ title: target.value }))}
              />
            </Field>
            <Field label="Your summary">
              <textarea
                rows={3}
                value={work.summary}
                placeholder="What happened, and what should be done"
                onChange={({ target }) => edit('the summary', () => ({ summary: target.value }))}
              />
            </Field>
            {(Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]).map((option) => (
              <div key={option} className={styles.option}>
                <Checkbox
                  label={OPTIONS[option][0]}
                  checked={choices[option]}
                  onChange={(checked) => choose(`“${OPTIONS[option][0]}”`, { [option]: checked })}
                />
                <p className={styles.hint}>
                  {OPTIONS[option][1]}
                  {option === 'maskPasswords' &&
                    !!redactions?.maskedTexts &&
                    ` A captured secret is masked in ${formatCount(redactions.maskedTexts)} of your texts.`}
                </p>
              </div>
            ))}
            {choices.pseudonymise && redactions && (
              <Button icon={ScanEye} style={{ flex: 'none' }} onClick={() => setReviewing(true)}>
                Review: {formatCount(redactions.replacements.length)} replaced,{' '}
                {formatCount(redactions.doubts.length)} doubtful
              </Button>
            )}
            <IncidentsEditor />
          </div>
          <Exports indicators={preview.data?.indicators ?? 0} />
        </Panel>
        <Panel
          title="Preview"
          actions={
            preview.loading &&
            preview.data && (
              <span className="padded" style={{ paddingBlock: 0 }} aria-busy>
                <Spinner />
              </span>
            )
          }
        >
          <Loaded query={preview}>{({ html }) => <Preview html={html} />}</Loaded>
        </Panel>
      </div>
      {reviewing && redactions && (
        <PseudonymsDialog redactions={redactions} onClose={() => setReviewing(false)} />
      )}
    </View>
  );
}
