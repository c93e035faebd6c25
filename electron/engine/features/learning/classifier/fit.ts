/** The anomaly model knows one network's normal. Here it is checked against the traffic that it judges. */
import { sharedColumn } from '@shared/base/memory';
import { formatShare } from '@shared/base/units';
import { countRows, selectRows, type Rows } from '../../../base/columns/rows';
import { thinned } from '../../../base/columns/sampling';
import type { Traffic } from '../../../traffic/traffic';
import { NORMAL } from '../labels/labels';
import { knownClass, surpriseAmong, type Judged } from './hybrid';

/** One normal flow in 16 reaches this, where the model fits. */
const STRANGE_BITS = 4;
/** Four times that share is worth a word. */
const DOUBTFUL_SHARE = 4 * 2 ** -STRANGE_BITS;
/** Fewer flows cannot set a scale, and may well be one attack. */
const FEWEST_FLOWS = 100;
const SAMPLED_FLOWS = 50_000;

/** A flood makes most flows strange, but not most clients. */
function areMostClientsStrange(
  { flows, addresses, provides }: Traffic,
  rows: Rows,
  bits: Float32Array,
): boolean {
  if (!provides.addresses) return true;
  const [all, strange] = [0, 1].map(() => new Uint32Array(addresses.count));
  for (const flow of rows) {
    all[flows.src[flow]]++;
    if (bits[flow] >= STRANGE_BITS) strange[flows.src[flow]]++;
  }
  const clients = selectRows(all.length, (client) => all[client]);
  return 2 * countRows(clients, (client) => strange[client] > DOUBTFUL_SHARE * all[client]) >= clients.length;
}

/** Where most of what the tree passes is strange, the surprise is measured among those flows themselves. */
export function fitted(judged: Judged, traffic: Traffic): Judged {
  const { tree, leafOfFlow, strangeness } = judged;
  if (!strangeness) return judged;
  const known = tree.map(knownClass);
  const passed = thinned(
    selectRows(leafOfFlow.length, (flow) => known[leafOfFlow[flow]] === NORMAL),
    SAMPLED_FLOWS,
  );
  const share = countRows(passed, (flow) => strangeness[flow] >= STRANGE_BITS) / passed.length;
  if (passed.length < FEWEST_FLOWS || share < DOUBTFUL_SHARE) return judged;

  const fact = `${formatShare(share)} of what the tree passes is unlike the normal training data, where ${formatShare(2 ** -STRANGE_BITS)} would be usual`;
  if (share < 1 / 2 || !areMostClientsStrange(traffic, passed, strangeness))
    return {
      ...judged,
      misfit: `${fact}. Either much of it is a new attack, or the traffic has drifted and false alarms exceed the budget.`,
    };
  const surprise = surpriseAmong(Float32Array.from(passed, (flow) => strangeness[flow]));
  const rescaled = sharedColumn(Float32Array, strangeness.length);
  strangeness.forEach((bits, flow) => (rescaled[flow] = Math.min(bits, surprise(bits))));
  return {
    ...judged,
    strangeness: rescaled,
    misfit: `${fact}, so that normal does not fit here. Surprise was rescaled to this traffic: only its strangest count as novel, and a new attack that makes up much of it passes as normal. Train on this network if you can.`,
  };
}
