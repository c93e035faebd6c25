import { useEffect, useId, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { Measure } from '@shared/api/map';
import { plural } from '@shared/base/units';
import { networks } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { useSummary } from '../stores/case';
import { addClause, removeClauses, useFilter, useSelection } from '../stores/selection';
import { attempt, notify } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Segmented, Select } from '../widgets/fields';
import {
  DIRECTIONS,
  goTo,
  MEASURES,
  PANES,
  setDirection,
  TABS,
  useChoices,
  useDirection,
  type Tab,
} from './choices';

const PORT_ORIGIN = 'map-port';
const FLAGGED = 'flagged';
const MEASURE_TITLES = Object.fromEntries(Object.entries(MEASURES).map(([key, { title }]) => [key, title]));

function PortPicker(): ReactElement {
  const chosen = useSelection(
    ({ clauses }) => clauses.find(({ origin }) => origin === PORT_ORIGIN)?.text.match(/\d+/)?.[0] ?? '',
  );
  /** Null unless the field has the focus. */
  const [typed, setTyped] = useState<string | null>(null);
  const [filter, listId, isOpen] = [useFilter(PORT_ORIGIN), useId(), typed !== null];
  const { data: ports } = useEngine(() => (isOpen ? api.mapPorts(filter) : null), [filter, isOpen]);

  function choose(text: string): void {
    if (text === chosen) return;
    if (text === '') removeClauses(({ origin }) => origin === PORT_ORIGIN);
    else if (/^\d+$/.test(text) && Number(text) <= 65535)
      addClause({ origin: PORT_ORIGIN, text: `dport = ${Number(text)}` });
    else notify('A port is a number from 0 to 65535.');
  }

  return (
    <label className="row soft" style={{ gap: 6 }}>
      Port
      <input
        list={listId}
        inputMode="numeric"
        placeholder="Any"
        style={{ width: 78, color: 'var(--text)' }}
        value={typed ?? chosen}
        onFocus={() => setTyped(chosen)}
        onChange={({ target, nativeEvent }) => {
          setTyped(target.value);
          // A choice from the list comes as a replacement, or without a type of input.
          if (((nativeEvent as InputEvent).inputType ?? 'insertReplacementText') === 'insertReplacementText')
            choose(target.value.trim());
        }}
        onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
        onBlur={({ target }) => (choose(target.value.trim()), setTyped(null))}
      />
      <datalist id={listId}>
        {ports?.map(({ port, flows }) => (
          <option key={port} value={port} label={plural(flows, 'flow')} />
        ))}
      </datalist>
    </label>
  );
}

function AddressSearch(): ReactElement {
  const panes = PANES[useDirection()];
  useEffect(() => () => useChoices.setState({ target: null }), []);
  async function onKeyDown({
    key,
    currentTarget: { value },
  }: KeyboardEvent<HTMLInputElement>): Promise<void> {
    const found = key === 'Enter' && value.trim() !== '' && (await attempt(api.mapSearch(value)));
    if (!found) return;
    if (found.hosts === 0) notify(`No flow of this case touches ${found.block}.`);
    else if (!panes.some(({ side }) => side.realm === found.realm))
      notify(
        `${found.block} is ${found.realm === 'home' ? 'inside' : 'outside'}, which this direction does not show.`,
      );
    goTo({ network: networks(found.block)[0], realm: found.realm });
  }
  return (
    <input
      type="search"
      aria-label="Find an address, block or name"
      placeholder="Find an address, block or name"
      style={{ flex: '0 1 230px', marginLeft: 'auto' }}
      onKeyDown={onKeyDown}
      onChange={({ target }) => target.value === '' && useChoices.setState({ target: null })}
    />
  );
}

export function Toolbar({ tab }: { tab: Tab }): ReactElement {
  const measure = useChoices((now) => now.measure);
  const onlyFlagged = useSelection(({ clauses }) => clauses.some(({ text }) => text === FLAGGED));
  const { provides } = useSummary();
  return (
    <div className="row wrap" style={{ columnGap: 12, padding: '0 4px' }} data-not-in-figure>
      <Segmented
        label="Map"
        value={tab}
        options={TABS}
        onChange={(next) => useChoices.setState({ tab: next })}
      />
      <Segmented
        label="Traffic"
        value={onlyFlagged ? FLAGGED : 'all'}
        options={{ all: 'All traffic', flagged: 'Flagged' }}
        onChange={(next) =>
          next === FLAGGED ? addClause({ text: FLAGGED }) : removeClauses(({ text }) => text === FLAGGED)
        }
      />
      <Select label="Direction" value={useDirection()} options={DIRECTIONS} onChange={setDirection} />
      <Select<Measure>
        label="Colour by"
        value={measure}
        options={MEASURE_TITLES}
        onChange={(next) => useChoices.setState({ measure: next })}
      />
      {provides.ports && <PortPicker />}
      <AddressSearch />
    </div>
  );
}
