import { IPV4_MARK, parseAddress, type AddressWords } from '@shared/network/addresses';
import { KeyIndex } from '../../base/columns/key-index';
import { addressWords, NO_ADDRESS } from '../address-book';
import { textAt } from '../text-dictionary';
import type { Traffic } from '../traffic';

const IPV4 = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})$/;

/** Answers come by the hundred thousand, which is too many for the general parser. */
function addressIn(answer: string): AddressWords | null {
  const parts = IPV4.exec(answer);
  if (parts) return [0, 0, IPV4_MARK, (+parts[1] << 24) | (+parts[2] << 16) | (+parts[3] << 8) | +parts[4]];
  return answer.includes(':') ? parseAddress(answer) : null;
}

/** Follows the DNS answers through time, to tell under which name an address was last handed out. */
export class LookUps {
  private next = 0;
  private readonly book = new KeyIndex();
  private readonly addressesOf = new Map<number, number[]>();
  /** Codes of the events' texts: by address, and by the number of an asker and address in `pairs`. */
  private readonly latest: Uint32Array;
  private readonly pairs = new KeyIndex();
  private readonly ofPair: number[] = [];

  constructor(private readonly traffic: Traffic) {
    const { addresses, events } = traffic;
    this.latest = new Uint32Array(addresses.count);
    if (events.dns.count === 0) return;
    for (let code = 0; code < addresses.count; code++) this.book.add(...addressWords(addresses, code));
  }

  /** The name that `client`, or else anyone, had looked up by then: a code of the events' texts, or 0. Times ascend. */
  nameOf(client: number, address: number, time: number): number {
    const { dns } = this.traffic.events;
    while (this.next < dns.count && dns.time[this.next] <= time) this.take(this.next++);
    const anyone = this.latest[address];
    return anyone === 0 ? 0 : (this.ofPair[this.pairs.find(client, address)] ?? anyone);
  }

  private take(question: number): void {
    const { events, flows } = this.traffic;
    const { answers, query, flow } = events.dns;
    if (answers[question] === 0) return;
    let addresses = this.addressesOf.get(answers[question]);
    if (!addresses) {
      addresses = textAt(events.texts, answers[question])
        .split(' ')
        .map(addressIn)
        .map((words) => (words ? this.book.find(...words) : NO_ADDRESS))
        .filter((code) => code > NO_ADDRESS);
      this.addressesOf.set(answers[question], addresses);
    }
    for (const address of addresses) {
      this.latest[address] = query[question];
      this.ofPair[this.pairs.add(flows.src[flow[question]], address)] = query[question];
    }
  }
}
