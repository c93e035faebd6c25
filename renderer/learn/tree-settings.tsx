import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { DEFAULT_TREE, type TreeSettings } from '@shared/methods/learning';
import { describeWindow } from '@shared/traffic/window-features';
import { Button, IconButton } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Checkbox, Select, Slider } from '../widgets/fields';
import { changeTree, choose } from './study';

function Removable({
  title,
  items,
  remove,
}: {
  title: string;
  items: [name: string, about?: string][];
  remove: (name: string) => void;
}): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <ul aria-label={title}>
      <li className="eyebrow">{title}</li>
      {items.map(([name, about]) => (
        <li key={name} className="row">
          <span className="grow">
            <code>{name}</code> <span className="faint">{about}</span>
          </span>
          <IconButton icon={X} label={`Take ${name} off this list`} onClick={() => remove(name)} />
        </li>
      ))}
    </ul>
  );
}

export function TreeSettingsDialog({
  tree,
  onClose,
}: {
  tree: TreeSettings;
  onClose: () => void;
}): ReactElement {
  const { portable, criterion, prune, mine, maxDepth, without, windows } = tree;
  return (
    <Dialog
      title="Tree settings"
      description="The tree is grown again with each change."
      onClose={onClose}
      footer={
        <>
          <Button onClick={() => choose({ tree: DEFAULT_TREE, portable: undefined })}>Reset</Button>
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </>
      }
    >
      <div className="stack" style={{ gap: 12 }}>
        <div>
          <Checkbox
            label="Portable features only"
            checked={portable}
            onChange={(checked) => choose({ portable: checked })}
          />
          <p className="faint">
            Protocol, port, service, state, duration and sizes, so that every leaf can be saved as a rule.
            Otherwise the tree also sees recent traffic, cleartext sessions and the spelling of names and
            URLs.
          </p>
        </div>
        {!portable && (
          <div>
            <Checkbox
              label="Construct features from mined episodes"
              checked={mine}
              onChange={(checked) => changeTree({ mine: checked })}
            />
            <p className="faint">
              Counts and shares over recent flows, made from what only the training attacks do. The Patterns
              view shows how.
            </p>
          </div>
        )}
        <Select
          label="Choose each question by"
          value={criterion}
          options={{ ratio: 'Gain ratio (C4.5)', gain: 'Information gain (ID3)' }}
          onChange={(value) => changeTree({ criterion: value })}
        />
        <Slider
          label="Most questions in a row"
          value={maxDepth}
          min={1}
          max={DEFAULT_TREE.maxDepth}
          onChange={(value) => changeTree({ maxDepth: value })}
        />
        <Checkbox
          label="Prune branches that would not hold on new data"
          checked={prune}
          onChange={(checked) => changeTree({ prune: checked })}
        />
        <Removable
          title="Features left out"
          items={without.map((name) => [name])}
          remove={(name) => changeTree({ without: without.filter((other) => other !== name) })}
        />
        <Removable
          title="Features added from the Patterns view"
          items={windows.map((spec) => [spec.name, describeWindow(spec)])}
          remove={(name) => changeTree({ windows: windows.filter((spec) => spec.name !== name) })}
        />
      </div>
    </Dialog>
  );
}
