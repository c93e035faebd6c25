import type { CaseHistory } from '@shared/api/networks';
import type { Day, Judgement } from '@shared/case/network';
import { WorkerPool } from '../../base/pool/pool';
import type { Analysis } from '../kit/analysis';
import { splitByDay } from './add-analysis';
import type { Judged } from './judge/judge';
import { basisOf } from './judge-network';
import { NetworkStore, partsOn } from './store/network-store';

/** The networks of a data folder. Days are judged off the calling thread, and the last one is remembered. */
export class Networks {
  private last?: { basis: string; judged: Promise<Judged> };

  constructor(readonly dataFolder: string) {}

  named(name: string): NetworkStore {
    return new NetworkStore(this.dataFolder, name);
  }

  async judged(name: string, day: Day): Promise<Judged> {
    const basis = name + basisOf(await this.named(name).read(), day);
    if (this.last?.basis === basis) return this.last.judged;
    const pool = new WorkerPool(1);
    const judged = pool
      .run('history', 'judge', { dataFolder: this.dataFolder, name, day })
      .finally(() => pool.cancel());
    this.last = { basis, judged };
    judged.catch(() => (this.last = undefined));
    return judged;
  }

  /** Null if the case has no network, or one that this data folder lacks. */
  async placeOf({ settings, traffic }: Pick<Analysis, 'settings' | 'traffic'>): Promise<CaseHistory | null> {
    const network = settings.network ? this.named(settings.network) : undefined;
    if (!network?.exists) return null;
    const record = await network.read();
    const days = traffic.provides.times ? splitByDay(traffic, record.settings.timeZone) : [];
    const most = Math.max(0, ...days.map(({ flows }) => flows.length));
    const day = days.findLast(({ flows }) => 4 * flows.length >= most)?.day;
    return { network: network.name, day: day && partsOn(record, day).length > 0 ? day : null };
  }

  async judgementOf(analysis: Pick<Analysis, 'settings' | 'traffic'>): Promise<Judgement | undefined> {
    const place = await this.placeOf(analysis);
    return place?.day ? (await this.judged(place.network, place.day)).judgement : undefined;
  }
}
