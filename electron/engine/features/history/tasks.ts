import type { Day } from '@shared/case/network';
import type { Judged } from './judge/judge';
import { judgedDay } from './judge-network';
import { NetworkStore } from './store/network-store';

export const tasks = {
  judge: ({ dataFolder, name, day }: { dataFolder: string; name: string; day: Day }): Promise<Judged> =>
    judgedDay(new NetworkStore(dataFolder, name), day),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    history: typeof tasks;
  }
}
