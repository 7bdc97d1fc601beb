const longest = 22;

function inMiddle(letters: string[], most: number): string {
  const head = Math.floor((most - 1) / 2);
  return letters.length <= most
    ? letters.join("")
    : `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}`;
}

/** By id: the id with its middle left out if it is long, but never so that two look alike. */
export function shortNames(ids: Iterable<string>): Map<string, string> {
  const names = new Map<string, string>();
  let unsettled = Array.from(new Set(ids));
  for (let most = longest; unsettled.length > 0; most += 8) {
    const uses = new Map<string, number>();
    for (const id of unsettled) {
      const name = id.length <= most ? id : inMiddle(Array.from(id), most);
      names.set(id, name);
      uses.set(name, (uses.get(name) ?? 0) + 1);
    }
    unsettled = unsettled.filter((id) => (uses.get(names.get(id) ?? "") ?? 0) > 1);
  }
  return names;
}
