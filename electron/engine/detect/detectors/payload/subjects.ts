import type { PayloadParameters } from '@shared/methods/payloads';
import { openPackets } from '../../../ingest/capture/packet-store';
import type { Outline } from '../../../traffic/behaviours/scene';
import { trustedSites } from './abnormal';
import { MessageReader, probeContent } from './messages';
import { sampleMessages } from './sample';
import { findServices, type UnjudgedCounts } from './services';
import { LEAST_MESSAGES, type PayloadModel, type Subject } from './training';

const MOST_SERVICES = 100;
const SITE_TRIAL_MESSAGES = 1000;

/** Opens each service that has cleartext enough to learn from, or a model already, and counts the flows of the others. */
export function visitSubjects(
  scene: Outline,
  parameters: PayloadParameters,
  model: PayloadModel | undefined,
  visit: (subject: Subject) => void,
): UnjudgedCounts {
  const { services, unjudged } = findServices(scene, {
    outsideServers: parameters.outsideServers,
    leastPackets: LEAST_MESSAGES,
    knownKeys: new Set(model?.keys()),
  });
  if (services.length === 0) return unjudged;
  const packets = openPackets(scene.traffic);
  try {
    let visited = 0;
    for (const service of services) {
      if (visited === MOST_SERVICES) {
        unjudged.surplus += service.flows.length;
        continue;
      }
      const earlier = model?.get(service.key);
      const content = probeContent(scene.traffic, packets, service.flows);
      if (content === 'cut' || (content === 'encrypted' && !earlier)) {
        unjudged[content] += service.flows.length;
        continue;
      }
      const http = earlier?.http ?? content === 'http';
      const reader = new MessageReader(scene.traffic, packets, http, service.flows.length);
      const { sample, sampledAll } = sampleMessages(reader, service, http);
      if (sample.length < (earlier ? 1 : LEAST_MESSAGES)) {
        unjudged.scarce += service.flows.length;
        continue;
      }
      const step = Math.ceil(sample.length / SITE_TRIAL_MESSAGES);
      const trial = sample.filter((_, at) => at % step === 0).map(({ bytes }) => bytes);
      visited++;
      visit({
        service,
        http,
        reader,
        sample,
        sampledAll,
        sites: trustedSites(parameters.sites, trial),
        earlier,
      });
    }
  } finally {
    packets.close();
  }
  return unjudged;
}
