import { FilePlus } from 'lucide-react';
import type { ReactElement } from 'react';
import { addFiles } from '../stores/actions';
import { Button } from '../widgets/button';
import { View } from '../widgets/view';
import { HealthPanel } from './health-panel';
import { SettingsPanel } from './settings-panel';

export function CaptureView(): ReactElement {
  return (
    <View
      title="Capture"
      hint="What was read, what was skipped, and the settings on which every result rests."
      actions={
        <Button icon={FilePlus} onClick={addFiles}>
          Add files…
        </Button>
      }
    >
      <div
        className="grow"
        style={{ display: 'grid', gridTemplate: 'minmax(0, 1fr) / 320px minmax(0, 1fr)', gap: 8 }}
      >
        <SettingsPanel />
        <div className="stack scroll">
          <HealthPanel />
        </div>
      </div>
    </View>
  );
}
