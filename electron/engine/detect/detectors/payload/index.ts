import { sharedColumn } from '@shared/base/memory';
import { sumOf } from '@shared/base/statistics';
import { plural } from '@shared/base/units';
import { PAYLOAD_DEFAULTS, type PayloadParameters, type Unjudged } from '@shared/methods/payloads';
import type { Outline } from '../../../traffic/behaviours/scene';
import type { Detector } from '../../kit/detector';
import { describeAlerts } from './claims';
import { learnPayloads } from './learn';
import { listUnjudged } from './services';
import { signatureFinder } from './shadow';
import { visitSubjects } from './subjects';
import type { PayloadModel } from './training';
import { watchService, type Watched } from './watch';

export interface PayloadDetail {
  services: Watched[];
  unjudged: Unjudged[];
}

function whyNothing(unjudged: Unjudged[]): string {
  const causes = unjudged.map(({ flows, reason }) => `${plural(flows, 'flow')} because ${reason}`);
  return `there are no cleartext requests to learn from${causes.length > 0 ? ` (left out: ${causes.join('; ')})` : ''}`;
}

export const payloadDetector: Detector<PayloadModel, PayloadParameters, PayloadDetail> = {
  id: 'payload',
  version: 1,
  title: 'Unusual content',
  description:
    'Finds requests whose content is unlike what their server usually gets, after cleaning its own training data.',
  unit: '× alert threshold',
  family: 'payload',
  general: true,
  outlineOnly: true,
  quotesContent: true,
  learnsWith: ['voting', 'outsideServers'],
  needs: ['payload'],
  defaults: PAYLOAD_DEFAULTS,
  learn: learnPayloads,

  score(scene: Outline, { model, parameters }) {
    const flowScores = sharedColumn(Float32Array, scene.traffic.flows.count).fill(NaN);
    const signaturesOf = signatureFinder(scene.traffic);
    const services: Watched[] = [];
    const unjudged = listUnjudged(
      visitSubjects(scene, parameters, model, (subject) =>
        services.push(watchService(scene, subject, parameters, flowScores, signaturesOf)),
      ),
    );
    if (services.length === 0) return { abstains: whyNothing(unjudged) };
    const judged = sumOf(services, ({ report }) => report.messages);
    const claims = services.flatMap((watched) => describeAlerts(scene, watched, flowScores, judged));
    return { flowScores, threshold: 1, claims, detail: { services, unjudged } };
  },
};

declare module '../../kit/detector' {
  interface Details {
    payload: PayloadDetail;
  }
}
