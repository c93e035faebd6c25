/** Works out each distinct text once. A column repeats few texts, and mostly the one before. */
export function remembered<Value>(parse: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  let latestText: string | undefined;
  let latest: Value;
  return (text) => {
    if (text === latestText) return latest;
    latestText = text;
    latest = known.get(text) as Value;
    if (latest === undefined) known.set(text, (latest = parse(text)));
    return latest;
  };
}
