import { Settings2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import type { Unjudged } from '@shared/methods/payloads';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Checkbox, Select } from '../widgets/fields';
import { changePayloads, usePayloadParameters } from './parameters';

export function SensorSettings({ unjudged }: { unjudged: Unjudged[] }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const { voting, selfUpdate, outsideServers } = usePayloadParameters();
  return (
    <>
      <Button icon={Settings2} onClick={() => setOpen(true)}>
        Sensors
      </Button>
      {isOpen && (
        <Dialog
          title="Content sensors"
          description="A change is saved with the case. A saved baseline stays as it was learned."
          onClose={() => setOpen(false)}
        >
          <div className="stack" style={{ gap: 4 }}>
            <Select
              label="Voting"
              value={voting}
              options={{ simple: 'Simple: one vote per micro-model', weighted: 'Weighted by messages' }}
              onChange={(value) => changePayloads({ voting: value })}
            />
          </div>
          <div className="stack" style={{ gap: 2 }}>
            <Checkbox
              label="Go on learning through this capture"
              checked={selfUpdate}
              onChange={(value) => changePayloads({ selfUpdate: value })}
            />
            <p className="faint">
              The baseline’s models then follow a changing site, but also an attack that lasts. Without a
              baseline they always learn.
            </p>
          </div>
          <div className="stack" style={{ gap: 2 }}>
            <Checkbox
              label="Also judge requests to outside servers"
              checked={outsideServers}
              onChange={(value) => changePayloads({ outsideServers: value })}
            />
            <p className="faint">For your servers elsewhere. Ordinary browsing then raises alerts too.</p>
          </div>
          {unjudged.length > 0 && (
            <div className="stack" style={{ gap: 2 }}>
              <h3 className="eyebrow">Not judged</h3>
              {unjudged.map(({ flows, reason }) => (
                <p key={reason} className="soft">
                  {plural(flows, 'flow')}: {reason}.
                </p>
              ))}
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}
