import { parseDecimal } from "../text/decimal.ts";

export interface Random {
  uniform(low?: number, high?: number): number;
  /** Close to a standard normal, but bounded, so that samples stay on the plot. */
  normal(): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** A Weyl sequence through MurmurHash3's finaliser. Published figures name its output: never change it. */
export function seeded(seed: number): Random {
  const mix = (word: number) => {
    const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
    return (second ^ (second >>> 16)) >>> 0;
  };
  let state = mix(seed);
  const uniform = (low = 0, high = 1) => {
    state = (state + 0x9e3779b9) | 0;
    return low + ((high - low) * mix(state)) / 2 ** 32;
  };
  const normal = () => uniform(-1, 1) + uniform(-1, 1) + uniform(-1, 1);
  return { uniform, normal, pick: (items) => items[Math.floor(uniform(0, items.length))] };
}

/** The number itself, if the text is a whole one that fits in 32 bits, as "007" is. Otherwise the text. */
export function plainSeed(seed: number | string): number | string {
  const number = parseDecimal(String(seed));
  return Number.isInteger(number) && number >= 0 && number < 2 ** 32 ? number : seed;
}

/** One student's seed. The teacher's tells one week's exercise from the next. */
export function seedFor(studentId: string, seed: number | string): number | string {
  if (!studentId.trim()) return seed;
  return plainSeed(seed) === 1 ? studentId : `${studentId} ${plainSeed(seed)}`;
}

/** A name is hashed by FNV-1a, whatever its capitals and spacing. Published homework names the result: never change it. */
export function seedNumber(given: number | string): number {
  const seed = plainSeed(given);
  if (typeof seed === "number") return seed;
  const name = seed.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
  return (
    new TextEncoder().encode(name).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>>
    0
  );
}
