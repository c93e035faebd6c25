import type { Aspect, Known } from '@shared/traffic/identity';
import { KeyIndex } from '../../base/columns/key-index';
import { textAt, type TextDictionary } from '../text-dictionary';

/** Records that a host showed a text at some time. */
export type Note = (host: number, text: number, time: number) => void;

interface Source {
  aspect: Aspect;
  how: string;
  valueOf: (text: string) => string;
}

interface Entry {
  source: number;
  text: number;
  count: number;
  first: number;
  last: number;
}

/** A scanner or a NAT gateway can show thousands. */
const MOST_ENTRIES_PER_SOURCE = 64;

/** Collects what events say of hosts. Texts are only read for the hosts that are asked about. */
export class Ledger {
  private readonly sources: Source[] = [];
  private readonly index = new KeyIndex();
  private readonly entries: Entry[] = [];
  private readonly ofHost = new Map<number, Entry[]>();

  constructor(private readonly texts: TextDictionary) {}

  /** Earlier sources are trusted more. `valueOf` gives the empty text for what tells nothing. */
  source(aspect: Aspect, how: string, valueOf: Source['valueOf'] = String): Note {
    const source = this.sources.push({ aspect, how, valueOf }) - 1;
    const counts = new Map<number, number>();
    return (host, text, time) => {
      if (!host || text === 0) return;
      let entry = this.entries[this.index.find(host, source, text)] as Entry | undefined;
      if (!entry) {
        const count = counts.get(host) ?? 0;
        if (count === MOST_ENTRIES_PER_SOURCE) return;
        counts.set(host, count + 1);
        entry = this.entries[this.index.add(host, source, text)] = {
          source,
          text,
          count: 0,
          first: time,
          last: time,
        };
        if (!this.ofHost.get(host)?.push(entry)) this.ofHost.set(host, [entry]);
      }
      entry.count++;
      entry.last = time;
    };
  }

  /** By trust in the source, then by how often it was seen. */
  known(host: number, aspect: Aspect): Known[] {
    return (this.ofHost.get(host) ?? [])
      .filter(({ source }) => this.sources[source].aspect === aspect)
      .sort((a, b) => a.source - b.source || b.count - a.count)
      .map(({ source, text, first, last }) => {
        const { how, valueOf } = this.sources[source];
        return { value: valueOf(textAt(this.texts, text)), how, first, last };
      })
      .filter(({ value }) => value !== '');
  }
}

/** One per value, whatever its case, with all the ways in which it is known. */
export function mergeKnown(all: Known[]): Known[] {
  const merged = new Map<string, Known>();
  for (const known of all) {
    const same = merged.get(known.value.toLowerCase());
    if (!same) merged.set(known.value.toLowerCase(), { ...known });
    else {
      same.how = [...new Set([...same.how.split(', '), ...known.how.split(', ')])].join(', ');
      if (known.first !== undefined) same.first = Math.min(same.first ?? Infinity, known.first);
      if (known.last !== undefined) same.last = Math.max(same.last ?? -Infinity, known.last);
    }
  }
  return [...merged.values()];
}
