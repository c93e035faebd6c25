/** Things that wait for a later message, by key. Those that wait in vain are given to `giveUp`, oldest first. */
export class Awaiting<Key, Value> {
  private readonly waiting = new Map<Key, Value>();

  constructor(
    private readonly most: number,
    private readonly giveUp: (value: Value) => void = () => {},
  ) {}

  add(key: Key, value: Value): Value {
    this.drop(key);
    // Half go at once: to find a Map's first key after many deletions takes a scan.
    if (this.waiting.size >= this.most)
      for (const oldest of [...this.waiting.keys()].slice(0, this.most / 2)) this.drop(oldest);
    this.waiting.set(key, value);
    return value;
  }

  get(key: Key): Value | undefined {
    return this.waiting.get(key);
  }

  values(): Value[] {
    return [...this.waiting.values()];
  }

  take(key: Key): Value | undefined {
    const value = this.waiting.get(key);
    this.waiting.delete(key);
    return value;
  }

  end(): void {
    for (const key of this.waiting.keys()) this.drop(key);
  }

  private drop(key: Key): void {
    const value = this.take(key);
    if (value !== undefined) this.giveUp(value);
  }
}
