import { useEffect, useId, useState, type ReactElement } from 'react';
import type { Login, WarehousePreview, WarehouseProgress } from '@shared/api/warehouse';
import { formatDay } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { NAME_RULE, NETWORK_NAME } from '@shared/case/network';
import type { Warehouse } from '@shared/case/warehouse';
import { readBlockList } from '@shared/network/blocks';
import { api } from '../../engine/connection';
import { refreshQueries } from '../../stores/case';
import { notify } from '../../stores/toasts';
import { useEngine } from '../../stores/use-engine';
import { Button } from '../../widgets/button';
import { Dialog } from '../../widgets/dialog';
import { Field } from '../../widgets/fields';
import { ProgressBar } from '../../widgets/progress';
import { Spinner } from '../../widgets/states';
import { zonesWith } from '../../widgets/time-zones';
import { ColumnsForm } from './columns-form';
import { LoginForm } from './login-form';
import { Fault } from './parts';
import { knownPassword, rememberPassword, useCall } from './use-call';
import styles from './warehouse.module.css';

const NO_WAREHOUSE: Warehouse = { url: '', table: '', user: '' };
const POLL_MS = 400;

function Adding(): ReactElement {
  const [data, setData] = useState<WarehouseProgress | null>(null);
  useEffect(() => {
    const timer = setInterval(() => void api.warehouseProgress().then(setData), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  const doing = data ? `Summing up ${formatDay(data.day)}` : 'Looking for days';
  return (
    <div className="stack grow" style={{ gap: 4 }}>
      <output className="soft">{doing}…</output>
      <ProgressBar label={doing} done={data?.done ?? 0} />
    </div>
  );
}

interface NewNetwork {
  name: string;
  timeZone: string;
  home: string;
}

function NewNetworkForm({
  value,
  fault,
  onChange,
}: {
  value: NewNetwork;
  fault: string;
  onChange: (value: NewNetwork) => void;
}): ReactElement {
  const [unread] = readBlockList(value.home).unread;
  return (
    <>
      <div className={styles.pair}>
        <Field label="Name of the network" hint={value.name && fault}>
          <input
            autoFocus
            value={value.name}
            onChange={({ target }) => onChange({ ...value, name: target.value })}
          />
        </Field>
        <Field label="Time zone" hint="Its days are counted in it for good.">
          <select
            value={value.timeZone}
            onChange={({ target }) => onChange({ ...value, timeZone: target.value })}
          >
            {zonesWith(value.timeZone).map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </select>
        </Field>
      </div>
      <Field label="Home networks" hint={unread && `${unread} is no network.`}>
        <input
          value={value.home}
          placeholder="Inferred from the flows"
          onChange={({ target }) => onChange({ ...value, home: target.value })}
        />
      </Field>
    </>
  );
}

interface Props {
  /** Without it, a network is created. */
  network?: string;
  /** The table that the network names. */
  kept?: Warehouse;
  onClose: () => void;
  onAdded?: (network: string) => void;
}

/** First where to connect, then how the table is read. Nothing is sent before Connect. */
export function WarehouseDialog({ network, kept, onClose, onAdded }: Props): ReactElement {
  const [warehouse, setWarehouse] = useState(kept ?? NO_WAREHOUSE);
  const [typed, setTyped] = useState<string>();
  const [preview, setPreview] = useState<WarehousePreview>();
  const [fresh, setFresh] = useState<NewNetwork>({ name: '', timeZone: 'UTC', home: '' });
  const [isAdding, setAdding] = useState(false);
  const [known] = useState(() => api.networks());
  const { data: networks = [] } = useEngine(() => known, [known]);
  const call = useCall();
  const form = useId();

  const loginOf = (shown: Warehouse): Login => {
    const whole = { ...shown, table: shown.table.trim(), user: shown.user.trim() || 'default' };
    return { warehouse: whole, password: typed ?? knownPassword(whole) };
  };
  const name = network ?? fresh.name.trim();
  const home = readBlockList(fresh.home);
  const isTaken = !network && networks.some((other) => other.name.toLowerCase() === name.toLowerCase());
  const nameFault = isTaken ? 'There is such a network already.' : NETWORK_NAME.test(name) ? '' : NAME_RULE;
  const isSound = preview
    ? !preview.refusal && !nameFault && home.unread.length === 0
    : !!warehouse.url && !!warehouse.table;

  function look(shown: Warehouse): void {
    const login = loginOf(shown);
    setWarehouse(shown);
    setAdding(false);
    call.run(async () => {
      setPreview(await api.previewWarehouse(login));
      rememberPassword(login.warehouse, login.password);
    });
  }

  function add(): void {
    setAdding(true);
    call.run(async () => {
      const settings = network ? undefined : { timeZone: fresh.timeZone, home: home.blocks };
      const days = await api.trackWarehouse(name, loginOf(warehouse), settings).finally(refreshQueries);
      notify(
        days.length > 0
          ? `Added ${plural(days.length, 'day')}.`
          : 'The table holds no day that the history lacks.',
      );
      onClose();
      onAdded?.(name);
    });
  }

  const reading = preview?.preset
    ? `It was recognised as ${preview.preset}.`
    : 'Its columns were guessed from their names.';
  return (
    <Dialog
      title={preview ? `How to read ${warehouse.table}` : 'Connect a warehouse'}
      description={
        preview
          ? `${reading} The server sums up each day that the history lacks.`
          : 'Oddflow reads daily summaries from a ClickHouse table. It connects to this address alone, and only when you ask.'
      }
      width={preview ? 720 : 500}
      onClose={onClose}
      footer={
        <>
          {preview && !call.isBusy && (
            <Button onClick={() => (call.cancel(), setPreview(undefined))}>Back</Button>
          )}
          {call.isBusy && isAdding ? <Adding /> : <span className="grow">{call.isBusy && <Spinner />}</span>}
          <Button onClick={call.isBusy ? call.cancel : onClose}>Cancel</Button>
          <Button type="submit" form={form} look="primary" disabled={!isSound || call.isBusy}>
            {preview ? 'Add the days' : 'Connect'}
          </Button>
        </>
      }
    >
      <form id={form} onSubmit={(event) => (event.preventDefault(), preview ? add() : look(warehouse))}>
        <fieldset className={styles.steps} disabled={call.isBusy && (isAdding || !preview)}>
          {preview ? (
            <>
              {!network && <NewNetworkForm value={fresh} fault={nameFault} onChange={setFresh} />}
              <h3 className="eyebrow">Columns</h3>
              <ColumnsForm
                preview={preview}
                warehouse={warehouse}
                onChange={(change) => look({ ...warehouse, ...change })}
              />
            </>
          ) : (
            <LoginForm
              warehouse={warehouse}
              password={loginOf(warehouse).password}
              onPassword={setTyped}
              onChange={(change) =>
                setWarehouse({
                  ...warehouse,
                  ...('table' in change && { mapping: undefined, sampling: undefined }),
                  ...change,
                })
              }
            />
          )}
        </fieldset>
      </form>
      <Fault text={call.fault || preview?.refusal} />
    </Dialog>
  );
}
