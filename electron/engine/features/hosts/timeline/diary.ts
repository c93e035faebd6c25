import type { Moment, MomentKind } from '@shared/api/host-timeline';
import { isVendorLink } from '../../../detect/kit/traits';
import { addressText } from '../../../traffic/address-book';
import type { Scene } from '../../../traffic/behaviours/scene';
import { identitiesOf } from '../../../traffic/identities/identities';
import { textAt } from '../../../traffic/text-dictionary';

export type Telling = Pick<Moment, 'text' | 'detail' | 'isRoutine'>;

/** Worded only if it is shown. */
export interface Entry extends Omit<Moment, keyof Telling> {
  /** Summed over its repeats. */
  bytes: number;
  tell(entry: Entry): Telling;
}

/** Collects what one host did, each thing once. */
export class Diary {
  private readonly byKey = new Map<string, Entry>();

  constructor(
    readonly scene: Scene,
    readonly host: number,
  ) {}

  get entries(): Entry[] {
    return [...this.byKey.values()];
  }

  note(kind: MomentKind, key: string | number, flow: number, time: number, tell: Entry['tell']): Entry {
    let entry = this.byKey.get(`${kind} ${key}`);
    if (!entry) this.byKey.set(`${kind} ${key}`, (entry = { kind, flow, time, count: 0, bytes: 0, tell }));
    entry.count++;
    return entry;
  }

  isCaller(flow: number): boolean {
    return this.scene.traffic.flows.src[flow] === this.host;
  }

  takesPart(flow: number): boolean {
    return this.isCaller(flow) || this.scene.traffic.flows.dst[flow] === this.host;
  }

  /** The same for all flows with one party, or else with one address. */
  peerKey(flow: number): number {
    const { parties, traffic } = this.scene;
    return this.isCaller(flow) ? -parties.of[flow] || traffic.flows.dst[flow] : traffic.flows.src[flow];
  }

  /** The other end, by name and address. */
  peer(flow: number): string {
    const { parties, traffic, inside } = this.scene;
    const code = this.isCaller(flow) ? traffic.flows.dst[flow] : traffic.flows.src[flow];
    const address = addressText(traffic.addresses, code);
    const party = this.isCaller(flow) ? textAt(parties.names, parties.of[flow]) : '';
    if (party) return party;
    const name = inside[code] ? identitiesOf(traffic).nameOf(code) : '';
    return name ? `${address} (${name})` : address;
  }

  isWithVendor(flow: number): boolean {
    return isVendorLink(this.scene, this.scene.behaviours.of[flow]);
  }
}
