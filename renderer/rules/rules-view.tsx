import { BookMarked, Download, FileCode, FolderOpen, ListFilter, Plus, Undo2, Upload } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { NewRule, RuleImport } from '@shared/api/rules';
import { api } from '../engine/connection';
import { save, withFiles } from '../stores/actions';
import { setFocus, useFilter, useInspectorFollows, useSelection } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { ImportResult } from './import-result';
import { changeBook, restoreRules, rulesWords, useDeleted } from './rule-actions';
import { RuleDetail } from './rule-detail';
import { RuleList, sift, type RuleRow, type Sieve } from './rule-list';
import styles from './rules.module.css';
import { SaveRuleDialog } from './save-rule-dialog';

const EVERY_RULE: Sieve = { show: 'all', search: '' };

export function RulesView(): ReactElement {
  const filter = useFilter();
  const focus = useSelection((state) => state.focus);
  const [sieve, setSieve] = useState(EVERY_RULE);
  const [editing, setEditing] = useState<{ rule: NewRule; id?: string }>();
  const [imported, setImported] = useState<RuleImport>();
  const deleted = useDeleted(({ deletions }) => deletions.at(-1));
  const book = useEngine(() => api.rules(), []);
  const outcomes = useEngine(() => api.ruleOutcomes(filter), [filter]);

  const all = useMemo(() => {
    const byId = outcomes.data && new Map(Object.entries(outcomes.data));
    const rows = book.data?.map((head): RuleRow =>
      head.enabled && byId ? { ...head, flows: 0, ...byId.get(head.id) } : head,
    );
    return rows?.sort((a, b) => (b.flows ?? 0) - (a.flows ?? 0)) ?? [];
  }, [book.data, outcomes.data]);
  const shown = useMemo(() => sift(all, sieve), [all, sieve]);
  const current = shown.find(({ id }) => id === focus) ?? shown.at(0);
  useInspectorFollows(current?.id);

  async function edit(id: string): Promise<void> {
    const rule = await attempt(api.rule(id));
    if (rule) setEditing({ rule, id });
  }
  const importRules = (choose: 'files' | 'folder'): Promise<void> =>
    withFiles({ title: 'Import rule books, or Snort or Suricata rules', choose }, async (files) =>
      setImported(await changeBook(api.importRules(files))),
    );
  const draft = (more: Partial<NewRule>): void =>
    setEditing({ rule: { name: '', filter: '', note: '', origin: 'written', ...more } });
  const ways = (
    <>
      {deleted && (
        <IconButton
          icon={Undo2}
          label={`Put ${rulesWords(deleted)} back`}
          onClick={() => restoreRules(deleted)}
        />
      )}
      <Button icon={Upload} onClick={() => importRules('files')}>
        Import…
      </Button>
      <IconButton icon={FolderOpen} label="Import a folder of rules" onClick={() => importRules('folder')} />
      <Menu
        items={[
          {
            label: filter ? 'From the current filter' : 'In the filter language',
            icon: ListFilter,
            run: () => draft({ filter }),
          },
          {
            label: 'In Snort’s language',
            icon: FileCode,
            run: () => draft({ signature: '', origin: 'snort' }),
          },
        ]}
      >
        <Button look="primary" icon={Plus}>
          New rule
        </Button>
      </Menu>
    </>
  );

  return (
    <View
      title="Rules"
      hint="Known attacks and site policy, kept across cases. Their matches are listed here, apart from the novel findings."
      actions={
        all.length > 0 && (
          <>
            <Button icon={Download} onClick={() => save(api.exportRules(all.map(({ id }) => id)))}>
              Export
            </Button>
            {ways}
          </>
        )
      }
    >
      {book.data && outcomes.error && (
        <p role="alert" className={styles.problem}>
          {outcomes.error}
        </p>
      )}
      <Loaded query={book}>
        {({ length }) =>
          length === 0 ? (
            <Empty icon={BookMarked} title="The rule book is empty" actions={ways}>
              Write what you already know as a filter, save a pattern or a leaf of a tree, or import a rule
              book, or a set of Snort or Suricata rules as it was published.
            </Empty>
          ) : (
            <div className={styles.layout}>
              <RuleList
                {...{ all, shown, current, sieve }}
                isMatching={outcomes.loading}
                onSieve={setSieve}
                onOpen={edit}
              />
              {current ? (
                <RuleDetail id={current.id} name={current.name} onEdit={() => edit(current.id)} />
              ) : (
                <Panel title="Rule">
                  <Empty title="No rule selected">Its flows, hosts and matched bytes appear here.</Empty>
                </Panel>
              )}
            </div>
          )
        }
      </Loaded>
      {editing && (
        <SaveRuleDialog
          {...editing}
          onClose={() => setEditing(undefined)}
          onSaved={(id) => (setFocus(id), editing.id ?? setSieve(EVERY_RULE))}
        />
      )}
      {imported && <ImportResult result={imported} onClose={() => setImported(undefined)} />}
    </View>
  );
}
