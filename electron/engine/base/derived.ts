/**
 * The engine's one way of noticing change. Data is replaced whole and never changed, so a value still holds for as
 * long as its inputs are the same objects.
 */
export function sameInputs(a: readonly unknown[] | undefined, b: readonly unknown[]): boolean {
  return a?.length === b.length && a.every((input, at) => Object.is(input, b[at]));
}

/**
 * Gives a function that calls `make` again only when an argument is another object. The latest value is kept with
 * the first argument, and is freed with it. A promise that fails, such as a cancelled task, is not kept.
 * `inputsOf` names the inputs where they are not simply the arguments, as when only a part of one matters.
 */
export function derived<Args extends [owner: object, ...rest: unknown[]], Value>(
  make: (...args: Args) => Value,
  inputsOf: NoInfer<(...args: Args) => unknown[]> = (...args) => args,
): (...args: Args) => Value {
  const latest = new WeakMap<object, { inputs: unknown[]; value: Value }>();
  return (...args) => {
    const [owner] = args;
    const inputs = inputsOf(...args);
    const kept = latest.get(owner);
    if (kept && sameInputs(kept.inputs, inputs)) return kept.value;
    const value = make(...args);
    latest.set(owner, { inputs, value });
    if (value instanceof Promise)
      value.catch(() => latest.get(owner)?.value === value && latest.delete(owner));
    return value;
  };
}

const byContent = new Map<string, WeakRef<object>>();
const unused = new FinalizationRegistry<string>(
  (key) => byContent.get(key)?.deref() ?? byContent.delete(key),
);

/** One object for all that have the same JSON, so that settings which arrive afresh each time can be an input. */
export function canonical<Data>(data: Data): Data {
  if (typeof data !== 'object' || data === null) return data;
  const key = JSON.stringify(data);
  const known = byContent.get(key)?.deref();
  if (known) return known as Data;
  byContent.set(key, new WeakRef(data));
  unused.register(data, key);
  return data;
}
