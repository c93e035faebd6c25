import { FileCode, ImageDown, Pin, Share } from 'lucide-react';
import { useState, type ReactElement, type RefObject } from 'react';
import { svgAddress } from '@shared/case/pins';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { edit } from '../stores/casework';
import { showView, useFilter } from '../stores/selection';
import { notify } from '../stores/toasts';
import { Button, IconButton } from './button';
import { Dialog } from './dialog';
import { Field } from './fields';
import { Menu } from './menu';
import { pngOf, snapshotSvg } from './snapshot';

function PinDialog({
  title,
  svg,
  onClose,
}: {
  title: string;
  svg: string;
  onClose: () => void;
}): ReactElement {
  const [caption, setCaption] = useState('');
  const filter = useFilter();
  function pin(): void {
    edit(`the pin of ${title}`, ({ pins }) => ({
      pins: [...pins, { id: crypto.randomUUID(), view: title, caption, filter, svg }],
    }));
    notify('Pinned to the report.', { label: 'Show', run: () => showView('notes') });
    onClose();
  }
  return (
    <Dialog
      title="Pin to the report"
      description="The picture stays as it is now, whatever the filter and thresholds do later."
      width={620}
      onClose={onClose}
      footer={
        <Button look="primary" icon={Pin} onClick={pin}>
          Pin
        </Button>
      }
    >
      <img
        src={svgAddress(svg)}
        alt={title}
        style={{ maxWidth: '100%', maxHeight: 340, objectFit: 'contain' }}
      />
      <Field label="Caption">
        <input
          value={caption}
          placeholder="What should the reader see here?"
          onChange={({ target }) => setCaption(target.value)}
          onKeyDown={(event) => event.key === 'Enter' && (event.preventDefault(), pin())}
        />
      </Field>
    </Dialog>
  );
}

/** Pins or exports whatever `target` shows. */
export function FigureMenu({
  title,
  target,
}: {
  title: string;
  target: RefObject<HTMLElement | null>;
}): ReactElement {
  const [pinning, setPinning] = useState<string | null>(null);
  const snapshot = (): string => snapshotSvg(target.current as HTMLElement);
  return (
    <>
      <Menu
        items={[
          { label: 'Pin to the report…', icon: Pin, run: () => setPinning(snapshot()) },
          {
            label: 'Export as SVG',
            icon: FileCode,
            run: () => save(api.exportFile(`${title}.svg`, snapshot())),
          },
          {
            label: 'Export as PNG',
            icon: ImageDown,
            run: () => save(pngOf(snapshot()).then((png) => api.exportFile(`${title}.png`, png))),
          },
        ]}
      >
        <IconButton icon={Share} label={`Pin or export ${title}`} />
      </Menu>
      {pinning && <PinDialog title={title} svg={pinning} onClose={() => setPinning(null)} />}
    </>
  );
}
