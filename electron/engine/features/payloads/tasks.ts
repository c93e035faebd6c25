import type { MessageId } from '@shared/methods/payloads';
import { MessageReader } from '../../detect/detectors/payload/messages';
import { shareableFragments } from '../../detect/detectors/payload/shareable';
import type { Watched } from '../../detect/detectors/payload/watch';
import { openPackets } from '../../ingest/capture/packet-store';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';

export const tasks = {
  message({
    traffic,
    http,
    serviceFlows,
    id,
  }: {
    traffic: Traffic;
    http: boolean;
    serviceFlows: number;
    id: MessageId;
  }): Uint8Array {
    const packets = openPackets(traffic);
    try {
      return new Uint8Array(new MessageReader(traffic, packets, http, serviceFlows).fetch(id));
    } finally {
      packets.close();
    }
  },

  fragments: ({
    scene,
    services,
  }: {
    scene: Scene;
    services: Watched[];
  }): ReturnType<typeof shareableFragments> => shareableFragments(scene, services),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    payloads: typeof tasks;
  }
}
