import { expect, test } from 'vitest';
import { fitted } from '@engine/features/learning/classifier/fit';
import { hybridJudge } from '@engine/features/learning/classifier/hybrid';
import { trafficOf } from '../../support/traffic';

const FLOWS = 2000;
const places = Array.from({ length: FLOWS }, (_, flow) => flow);
/** As normal flows have them where the model fits: one in 2^n reaches n bits. */
const usualBits = (flow) => -Math.log2((((flow * 7) % FLOWS) + 1) / FLOWS);

function judge(bitsOf, clientOf = (flow) => flow % 21, flows = places) {
  const traffic = trafficOf(
    flows.map((flow) => ({ start: flow, src: `10.0.0.${1 + clientOf(flow)}`, dst: '192.0.2.1' })),
  );
  const judged = fitted(
    {
      tree: [{ weights: [100, 0] }] as never,
      leafOfFlow: new Int32Array(flows.length),
      strangeness: Float32Array.from(flows, bitsOf),
    },
    traffic,
  );
  const verdictOf = hybridJudge(judged, 0.01);
  return { misfit: judged.misfit, novel: flows.filter((flow) => verdictOf(flow) === 'novel') };
}

test('a normal that fits is left alone', () => {
  const { misfit, novel } = judge(usualBits);
  expect([misfit, novel.length]).toEqual([undefined, 20]);
});

test('on another network, surprise is rescaled so that the budget holds and the strangest stay novel', () => {
  const { misfit, novel } = judge((flow) => 10 + usualBits(flow));
  expect(misfit).toMatch(/^100% of what the tree passes .* rescaled/);
  expect(novel).toEqual(places.filter((flow) => usualBits(flow) > Math.log2(FLOWS / 20)));
});

test('one client’s flood is doubted, but not taken for the new normal', () => {
  const isFlood = (flow) => flow < 0.8 * FLOWS;
  const { misfit, novel } = judge(
    (flow) => (isFlood(flow) ? 15 : 1),
    (flow) => (isFlood(flow) ? 0 : flow % 21),
  );
  expect(misfit).toMatch(/^80% .* Either much of it is a new attack/);
  expect(novel).toEqual(places.filter(isFlood));
});

test('a few flows set no scale', () => {
  const few = places.slice(0, 30);
  expect(judge(() => 15, undefined, few)).toEqual({ misfit: undefined, novel: few });
});
