import { X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { capitalised } from '@shared/base/units';
import { MOST_KEPT_DAYS, type NetworkSettings } from '@shared/case/network';
import { readBlockList } from '@shared/network/blocks';
import { api } from '../engine/connection';
import { refreshQueries } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button, IconButton } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field } from '../widgets/fields';

function Kept<Item>({
  title,
  items,
  words,
  onChange,
}: {
  title: string;
  items: Item[];
  words: (item: Item) => string;
  onChange: (items: Item[]) => void;
}): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <section>
      <h3 className="eyebrow">{title}</h3>
      <ul className="scroll" style={{ maxHeight: 112 }}>
        {items.map((item, at) => (
          <li key={at} className="row">
            <span className="grow ellipsis">{words(item)}</span>
            <IconButton
              icon={X}
              label={`Forget ${words(item)}`}
              onClick={() => onChange(items.toSpliced(at, 1))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function SettingsDialog({
  network,
  settings,
  onClose,
}: {
  network: string;
  settings: NetworkSettings;
  onClose: () => void;
}): ReactElement {
  const [change, setChange] = useState<Partial<NetworkSettings>>({});
  const [home, setHome] = useState(settings.home.join(', '));
  const { keepDays, hostNames, suppressions, verdicts, timeZone } = { ...settings, ...change };
  const { blocks, unread } = readBlockList(home);
  const edit = (more: Partial<NetworkSettings>): void => setChange({ ...change, ...more });
  const isSound =
    unread.length === 0 && Number.isInteger(keepDays) && keepDays >= 1 && keepDays <= MOST_KEPT_DAYS;

  async function save(): Promise<void> {
    await attempt(api.changeNetwork(network, { ...change, home: blocks }).then(onClose));
    refreshQueries();
  }

  return (
    <Dialog
      title={`Settings of ${network}`}
      description={`Its days are counted in ${timeZone}. Host names, suppressions and verdicts come from its cases, and pass on to each further one.`}
      width={560}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" disabled={!isSound} onClick={() => void save()}>
            Save
          </Button>
        </>
      }
    >
      <Field
        label="Home networks"
        hint={
          unread.length > 0
            ? `${unread[0]} is no network.`
            : 'For days that are added from now on. Empty: inferred from each day.'
        }
      >
        <input
          value={home}
          placeholder="10.0.0.0/8, 2001:db8::/32"
          onChange={({ target }) => setHome(target.value)}
        />
      </Field>
      <Field label="Days to keep" hint="Older days are deleted for good, at once.">
        <input
          type="number"
          min={1}
          max={MOST_KEPT_DAYS}
          defaultValue={keepDays}
          onChange={({ target }) => edit({ keepDays: target.valueAsNumber })}
        />
      </Field>
      <Kept
        title="Host names"
        items={Object.entries(hostNames)}
        words={([address, name]) => `${address}: ${name}`}
        onChange={(entries) => edit({ hostNames: Object.fromEntries(entries) })}
      />
      <Kept
        title="Suppressions"
        items={suppressions}
        words={({ kind, value }) => `${capitalised(kind)} ${value}`}
        onChange={(kept) => edit({ suppressions: kept })}
      />
      <Kept
        title="Verdicts"
        items={verdicts}
        words={({ verdict, title }) => `${capitalised(verdict)}: ${title}`}
        onChange={(kept) => edit({ verdicts: kept })}
      />
    </Dialog>
  );
}
