import type { SimplicityParameters } from '@shared/methods/simplicity';
import type { Events } from './events';
import type { AddressedChannels } from './model';
import type { Prototypes } from './prototypes';
import type { Unexpectedness } from './unexpectedness';

export interface SimplicityDetail extends Unexpectedness {
  parameters: SimplicityParameters;
  events: Events;
  /** What was learned from. Its address book begins with that of the traffic. */
  learned: AddressedChannels;
  /** A baseline of another kind of event has nothing to teach. */
  baseline: 'used' | 'none' | 'unsuitable';
  prototypes: Prototypes;
}
