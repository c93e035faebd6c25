import { DateTime } from 'luxon';
import { useState, type ReactElement } from 'react';
import { formatTime, type TimeRange } from '@shared/base/time';
import { api } from '../engine/connection';
import { useTimeZone } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field } from '../widgets/fields';

export function RangeDialog({ initial, onClose }: { initial: TimeRange; onClose: () => void }): ReactElement {
  const zone = useTimeZone();
  const [from, setFrom] = useState(formatTime(initial.start, zone));
  const [to, setTo] = useState(formatTime(initial.end, zone));
  const [start, end] = [from, to].map((text) => DateTime.fromSQL(text.trim(), { zone }).toSeconds());
  function open(): void {
    void attempt(api.changeSettings({ range: { start, end } }));
    onClose();
  }
  return (
    <Dialog
      title="Open a time range"
      description={`Only the traffic of this time is read and analysed. Times are in ${zone}.`}
      onClose={onClose}
      footer={
        <Button look="primary" disabled={!(start < end)} onClick={open}>
          Open this range
        </Button>
      }
    >
      <Field label="From">
        <input value={from} onChange={({ target }) => setFrom(target.value)} />
      </Field>
      <Field
        label="To"
        hint={start < end ? undefined : 'Give two times such as 2024-03-04 09:30:00, the earlier first.'}
      >
        <input value={to} onChange={({ target }) => setTo(target.value)} />
      </Field>
    </Dialog>
  );
}
