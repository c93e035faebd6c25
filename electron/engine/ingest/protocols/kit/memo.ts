const MAX_REMEMBERED = 4096;

/** Remembers recent results of work that the same few keys ask for again and again. */
export class Memo<Value> {
  private readonly known = new Map<string, Value>();

  get(key: string, make: () => Value): Value {
    let value = this.known.get(key);
    if (value === undefined) {
      if (this.known.size === MAX_REMEMBERED) this.known.clear();
      this.known.set(key, (value = make()));
    }
    return value;
  }
}
