import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { formatCount, plural } from '@shared/base/units';
import { useListedFindings } from '../stores/case';

export const FoundSlot = createContext<HTMLElement | null>(null);

/** One plain sentence of what the view found here. It goes to the view's header, from wherever the data is. */
export function Found({ children }: { children: string }): ReactNode {
  const slot = use(FoundSlot);
  return slot && createPortal(children, slot);
}

/** The sentence of a view that shows one detector. `evidence` is what that detector looks for: "Unusual content". */
export function FoundBy({ detector, evidence }: { detector: string; evidence: string }): ReactElement {
  const listed = useListedFindings();
  const backed = listed.filter((ranked) => ranked.evidence.some((each) => each.detector === detector));
  return (
    <Found>
      {backed.length === 0
        ? `${evidence} is evidence in no listed finding.`
        : `${evidence} is evidence in ${formatCount(backed.length)} of ${plural(listed.length, 'finding')}, such as “${backed[0].finding.title}”.`}
    </Found>
  );
}
