import { SIMPLICITY_DEFAULTS, type SimplicityParameters } from '@shared/methods/simplicity';
import type { Detector } from '../../kit/detector';
import type { SimplicityDetail } from './detail';
import { eventKind } from './event-reader';
import { readEvents } from './events';
import { explainFlow } from './explain';
import { mergeChannels, type SimplicityModel } from './model';
import { learnPrototypes } from './prototypes';
import { runBits, unexpectednessThreshold } from './runs';
import { scoreEvents } from './unexpectedness';

const signatureOf = (parameters: SimplicityParameters): string =>
  JSON.stringify(parameters, Object.keys(SIMPLICITY_DEFAULTS));

export const simplicityDetector: Detector<SimplicityModel, SimplicityParameters, SimplicityDetail> = {
  id: 'simplicity',
  version: 1,
  title: 'Simplicity',
  description: 'Finds rare things that repeat: events that are hard to generate, yet easy to describe.',
  unit: 'bits',
  family: 'simplicity',
  general: true,
  quotesContent: true,
  needs: ['addresses'],
  defaults: SIMPLICITY_DEFAULTS,

  learn(scene, parameters, earlier) {
    const { traffic } = scene;
    const kept = earlier?.kind === eventKind(traffic) ? [earlier] : [];
    const events = readEvents(scene, kept[0]?.protocols);
    const own = { channels: events.channels, addresses: traffic.addresses };
    const heldOut = learnPrototypes(own.channels, own.channels, parameters, true);
    const { peaks } = scoreEvents(traffic, events, heldOut, parameters);
    return {
      ...mergeChannels([...kept, own]),
      kind: events.kind,
      protocols: events.protocols,
      calibration: {
        threshold: unexpectednessThreshold(peaks, scene),
        parameters: signatureOf(parameters),
      },
    };
  },

  score(scene, { model: offered, parameters, previous }) {
    const { traffic, conversations } = scene;
    const model = offered?.kind === eventKind(traffic) ? offered : undefined;
    const events = previous?.events ?? readEvents(scene, model?.protocols);
    const learned = model
      ? (previous?.learned ?? mergeChannels([model], traffic.addresses))
      : { channels: events.channels, addresses: traffic.addresses };
    const prototypes = learnPrototypes(learned.channels, events.channels, parameters);
    const scores = scoreEvents(traffic, events, prototypes, parameters);
    const threshold =
      model?.calibration.parameters === signatureOf(parameters)
        ? model.calibration.threshold
        : unexpectednessThreshold(scores.peaks, scene);
    const baseline = model ? 'used' : offered ? 'unsuitable' : 'none';
    return {
      flowScores: scores.peaks,
      threshold,
      flowBits: runBits(scores.peaks, conversations, threshold),
      detail: { ...scores, parameters, events, learned, baseline, prototypes },
    };
  },

  explain: ({ traffic }, { detail }, flow) => explainFlow(traffic, detail, flow),
};

declare module '../../kit/detector' {
  interface Details {
    simplicity: SimplicityDetail;
  }
}
