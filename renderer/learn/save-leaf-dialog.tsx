import { useState, type ReactElement } from 'react';
import { capitalised } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { NodeView } from '@shared/methods/learning';
import { SaveRuleDialog } from '../rules/save-rule-dialog';
import { Checkbox } from '../widgets/fields';

export function SaveLeafDialog({
  node,
  title,
  onClose,
}: {
  node: NodeView;
  title: string;
  onClose: () => void;
}): ReactElement {
  const [isNarrow, setNarrow] = useState(true);
  const filter = allOf(...((isNarrow && node.narrowed) || node).conditions);
  return (
    <SaveRuleDialog
      rule={{ name: capitalised(title), filter, note: 'A leaf of a decision tree.', origin: 'tree' }}
      onClose={onClose}
    >
      {node.narrowed && (
        <Checkbox
          label="Narrow it to what all its examples have in common"
          checked={isNarrow}
          onChange={setNarrow}
        />
      )}
    </SaveRuleDialog>
  );
}
