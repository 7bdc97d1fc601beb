const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const values = new Map(Array.from(letters, (letter, value) => [letter, value]));

/** Visits the places, among a frame's nodes, of each pair in a ring. ring_pairs.cpp says how they are packed. */
export function forEachPair(packed: string, nodeCount: number, visit: (first: number, second: number) => void): void {
  let [group, empty] = [0, 0];
  for (const letter of packed) {
    const value = values.get(letter) ?? 0;
    if (value >= 32) {
      empty = 32 * empty + value - 32;
      continue;
    }
    group += empty;
    for (let bit = 0; bit < 5; bit++) {
      const pair = 5 * group + bit;
      if ((value >> bit) & 1) visit(Math.floor(pair / nodeCount), pair % nodeCount);
    }
    [group, empty] = [group + 1, 0];
  }
}
