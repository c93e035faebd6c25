import { useId, useState, type ReactElement } from 'react';
import { formatDay } from '@shared/base/time';
import type { Day } from '@shared/case/network';
import type { Warehouse } from '@shared/case/warehouse';
import { readBlockList } from '@shared/network/blocks';
import { api } from '../../engine/connection';
import { Button } from '../../widgets/button';
import { Dialog } from '../../widgets/dialog';
import { Field } from '../../widgets/fields';
import { Facts } from '../../widgets/panel';
import { Spinner } from '../../widgets/states';
import { Fault, PasswordField } from './parts';
import { knownPassword, rememberPassword, useCall } from './use-call';
import styles from './warehouse.module.css';

const HOURS = [...Array(25).keys()];

interface Props {
  network: string;
  warehouse: Warehouse;
  day: Day;
  /** Those that the day's findings are about, to choose from. */
  suspects: string[];
  onClose: () => void;
}

/** Shows where the flows would come from, since the network may be one that somebody handed over. */
export function SliceDialog({ network, warehouse, day, suspects, onClose }: Props): ReactElement {
  const [password, setPassword] = useState(() => knownPassword(warehouse));
  const [hosts, setHosts] = useState('');
  const [[from, to], setHours] = useState([0, 24]);
  const call = useCall();
  const [form, list] = [useId(), useId()];
  const { blocks, unread } = readBlockList(hosts);

  function open(): void {
    call.run(async () => {
      await api.openWarehouseSlice(
        network,
        { warehouse, password },
        { day, hours: [from, to], hosts: blocks },
      );
      rememberPassword(warehouse, password);
      onClose();
    });
  }

  const hour = (
    label: string,
    value: number,
    choices: number[],
    onChange: (hour: number) => void,
  ): ReactElement => (
    <Field label={label}>
      <select value={value} onChange={({ target }) => onChange(Number(target.value))}>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {String(choice).padStart(2, '0')}:00
          </option>
        ))}
      </select>
    </Field>
  );

  return (
    <Dialog
      title={`Open ${formatDay(day)} as a case`}
      description="Its flows are fetched from the warehouse. Of a large day, choose some hosts or hours."
      width={500}
      onClose={onClose}
      footer={
        <>
          {call.isBusy && (
            <output className="row grow soft">
              <Spinner /> Fetching flows…
            </output>
          )}
          <Button onClick={call.isBusy ? call.cancel : onClose}>Cancel</Button>
          <Button type="submit" form={form} look="primary" disabled={unread.length > 0 || call.isBusy}>
            Connect and open
          </Button>
        </>
      }
    >
      <Facts
        items={{
          Address: warehouse.url,
          Table: warehouse.table,
          User: warehouse.user,
          ...(warehouse.authority && { Certificate: 'From an authority that the network names' }),
        }}
      />
      <form id={form} onSubmit={(event) => (event.preventDefault(), open())}>
        <fieldset className={styles.steps} disabled={call.isBusy}>
          <Field label="Hosts" hint={unread.length > 0 && `${unread[0]} is no address or network.`}>
            <input
              value={hosts}
              list={list}
              placeholder="All"
              onChange={({ target }) => setHosts(target.value)}
            />
          </Field>
          <datalist id={list}>
            {[...new Set(suspects)].filter(Boolean).map((host) => (
              <option key={host} value={host} />
            ))}
          </datalist>
          <div className={styles.pair}>
            {hour('From', from, HOURS.slice(0, to), (chosen) => setHours([chosen, to]))}
            {hour('To', to, HOURS.slice(from + 1), (chosen) => setHours([from, chosen]))}
          </div>
          <PasswordField warehouse={warehouse} value={password} onChange={setPassword} />
        </fieldset>
      </form>
      <Fault text={call.fault} />
    </Dialog>
  );
}
