import { Download, KeyRound, Printer } from 'lucide-react';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { DEFAULT_REPORT_OPTIONS, type ReportFormat, type ReportOptions } from '@shared/api/reports';
import { api, host } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase } from '../stores/case';
import { caseStore } from '../stores/case-store';
import { edit } from '../stores/casework';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Checkbox, Field } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { Loaded, Spinner } from '../widgets/states';
import { View } from '../widgets/view';

const TYPING_PAUSE_MS = 400;

const OPTIONS: Record<keyof ReportOptions, [string, string]> = {
  maskPasswords: ['Mask passwords', 'Also cookies and tokens, and captured bytes in pinned views.'],
  pseudonymise: [
    'Pseudonymise',
    'Replaces inside addresses and names, and file names. Leaves out payload and Community IDs. Read your own notes once more.',
  ],
  detailBenign: ['Tell benign findings in full', 'Otherwise they are only listed, with your note.'],
};

const OTHER_FORMATS: [ReportFormat, string][] = [
  ['md', 'Markdown'],
  ['json', 'JSON'],
  ['csv', 'CSV'],
];

/** Kept while the user is in other views, so that a choice to pseudonymise is not silently lost. */
const useOptions = caseStore(DEFAULT_REPORT_OPTIONS);

function Preview({ html }: { html: string }): ReactElement {
  const scrolled = useRef(0);
  function onLoad({ currentTarget: { contentWindow: page } }: { currentTarget: HTMLIFrameElement }): void {
    page?.scrollTo(0, scrolled.current);
    page?.addEventListener('scroll', () => (scrolled.current = page.scrollY));
    // In a frame like this one, a link within the report would resolve against the window's own address.
    page?.addEventListener('click', (event) => {
      event.preventDefault();
      page.document
        .getElementById((event.target as Element).closest('a')?.hash.slice(1) ?? '')
        ?.scrollIntoView();
    });
  }
  return (
    <iframe
      title="Report preview"
      sandbox="allow-same-origin"
      srcDoc={html}
      onLoad={onLoad}
      className="grow"
      style={{ border: 0, background: '#fff', colorScheme: 'light' }}
    />
  );
}

export function ReportView(): ReactElement {
  const options = useOptions();
  const work = useCase((state) => state.work);
  const ready = useCase(({ results }) => results !== null);
  const [settledWork, setSettledWork] = useState(work);
  useEffect(() => {
    const timer = setTimeout(setSettledWork, TYPING_PAUSE_MS, work);
    return () => clearTimeout(timer);
  }, [work]);
  const preview = useEngine(
    () => (ready && settledWork ? api.previewReport(options) : null),
    [ready, settledWork, options],
  );
  const exportAs = (format: ReportFormat): unknown => save(api.exportReport(format, options));

  return (
    <View
      title="Report"
      hint="The whole case at your thresholds, with verdicts, notes and pinned views. The filter does not narrow it."
    >
      <div
        className="grow"
        style={{ display: 'grid', gridTemplate: 'minmax(0, 1fr) / 300px minmax(0, 1fr)', gap: 8 }}
      >
        <Panel title="Contents">
          <div className="stack grow scroll padded" style={{ gap: 12 }}>
            <Field label="Title">
              <input
                value={work.title}
                placeholder="Traffic report"
                onChange={({ target }) => edit('the title', () => ({ title: target.value }))}
              />
            </Field>
            <Field label="Your summary">
              <textarea
                rows={5}
                value={work.summary}
                placeholder="What happened, and what should be done"
                onChange={({ target }) => edit('the summary', () => ({ summary: target.value }))}
              />
            </Field>
            {(Object.keys(OPTIONS) as (keyof ReportOptions)[]).map((option) => (
              <div key={option}>
                <Checkbox
                  label={OPTIONS[option][0]}
                  checked={options[option]}
                  onChange={(checked) => useOptions.setState({ [option]: checked })}
                />
                <p className="faint" style={{ marginLeft: 19, fontSize: 11.5 }}>
                  {OPTIONS[option][1]}
                </p>
              </div>
            ))}
            {options.pseudonymise && (
              <Button icon={KeyRound} onClick={() => save(api.exportPseudonyms(options))}>
                Save the key to the pseudonyms
              </Button>
            )}
          </div>
          <fieldset
            className="stack padded"
            disabled={!ready}
            aria-label="Save the report as"
            style={{ flex: 'none', margin: 0, border: 0, borderTop: '1px solid var(--line)' }}
          >
            <div className="row">
              <Button look="primary" style={{ flex: 1 }} icon={Download} onClick={() => exportAs('html')}>
                HTML
              </Button>
              <Button
                look="primary"
                style={{ flex: 1 }}
                icon={Printer}
                onClick={() => attempt(api.exportReport('html', options).then(host.savePdf), 'Printing')}
              >
                PDF
              </Button>
            </div>
            <div className="row">
              {OTHER_FORMATS.map(([format, name]) => (
                <Button key={format} style={{ flex: 1 }} onClick={() => exportAs(format)}>
                  {name}
                </Button>
              ))}
            </div>
          </fieldset>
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
          <Loaded query={preview}>{(html) => <Preview html={html} />}</Loaded>
        </Panel>
      </div>
    </View>
  );
}
