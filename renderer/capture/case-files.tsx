import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CaseStatus } from '@shared/api/cases';
import { formatBytes } from '@shared/base/units';
import { api } from '../engine/connection';
import { attempt, notify } from '../stores/toasts';
import { IconButton } from '../widgets/button';

async function remove(place: number, name: string): Promise<void> {
  await api.removeFile(place);
  notify(`${name} is no longer part of this case. The file itself and your notes stay.`);
}

/** A case needs one file, so the only one is not offered. */
export function CaseFiles({ files }: Pick<CaseStatus, 'files'>): ReactElement | null {
  if (files.length < 2) return null;
  return (
    <section className="stack" style={{ gap: 4 }} aria-label="Files of the case">
      <span style={{ fontWeight: 500 }}>Files of the case</span>
      <ul className="scroll" style={{ maxHeight: 180 }}>
        {files.map(({ name, bytes }, place) => (
          <li key={place} className="row">
            <span className="grow ellipsis" title={name}>
              {name}
            </span>
            <span className="number faint">{formatBytes(bytes)}</span>
            <IconButton
              icon={X}
              label={`Remove ${name} from the case`}
              onClick={() => attempt(remove(place, name))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
