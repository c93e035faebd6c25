import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Study, TreeView } from '@shared/methods/learning';
import { Badge } from '../widgets/badge';
import { IconButton } from '../widgets/button';
import { ShareBar } from './share-bar';
import { changeTree } from './study';

export function Importance({ study, tree }: { study: Study; tree: TreeView }): ReactElement {
  return (
    <div className="grow scroll padded">
      <p className="soft" style={{ marginBottom: 8 }}>
        Each feature’s share of all the information that the tree’s questions gain.
        {tree.constructed.length > 0 &&
          ` Of its ${tree.features} features, ${tree.constructed.length} were constructed from mined episodes.`}
      </p>
      <ul aria-label="Features by information gained">
        {tree.importance.map(({ feature, about, share }) => (
          <li key={feature} style={{ marginBottom: 4 }}>
            <div className="row">
              <code className="grow ellipsis" title={feature}>
                {feature}
              </code>
              <span style={{ width: 104, flex: 'none' }}>
                <ShareBar share={share} />
              </span>
              <IconButton
                icon={X}
                label={`Train without ${feature}`}
                onClick={() => changeTree({ without: [...study.tree.without, feature] })}
              />
            </div>
            {about && (
              <p className="faint">
                {tree.constructed.includes(feature) && <Badge tone="accent">Mined</Badge>} {about}
              </p>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
