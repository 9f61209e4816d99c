/** Counting terms in typed arrays. */
import type { Terms } from "./words.ts";

/** Room for `length` numbers, which starts with those of `array`. */
export function grown<List extends Uint16Array | Int32Array | Float32Array | Float64Array>(
  array: List,
  length: number,
): List {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => List)(Math.ceil(1.5 * length));
  larger.set(array);
  return larger;
}

/** A slot holds both hashes, and then the term's number plus one. */
const SLOT = 3;

/** Numbers terms by their hashes, in a table with open addressing that is at most half full. */
export class Lexicon {
  size = 0;
  #shift: number;
  #slots: Int32Array;
  /** Keeps `fetch` from being optimised away. */
  fetched = 0;

  constructor(expected = 0) {
    this.#shift = Math.clz32(expected + 7) - 1;
    this.#slots = new Int32Array(SLOT << (32 - this.#shift));
  }

  /** Brings the slots of some terms into the processor's cache. With no branch, their loads overlap. */
  fetch({ lows, size }: Terms): void {
    const slots = this.#slots;
    let fetched = 0;
    for (let at = 0; at < size; at++) fetched |= slots[SLOT * (lows[at] >>> this.#shift) + 2];
    this.fetched = fetched;
  }

  /** −1 for a term that it does not have. */
  find(low: number, high: number): number {
    return this.#slots[this.#slotOf(low, high) + 2] - 1;
  }

  /** Gives a term the next number. */
  add(low: number, high: number): number {
    if (2 * SLOT * ++this.size > this.#slots.length) this.#grow();
    this.#put(low, high, this.size);
    return this.size - 1;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    this.#shift--;
    for (let at = 0; at < old.length; at += SLOT)
      if (old[at + 2]) this.#put(old[at], old[at + 1], old[at + 2]);
  }

  #put(low: number, high: number, entry: number): void {
    const at = this.#slotOf(low, high);
    this.#slots[at] = low;
    this.#slots[at + 1] = high;
    this.#slots[at + 2] = entry;
  }

  #slotOf(low: number, high: number): number {
    const slots = this.#slots;
    let at = SLOT * (low >>> this.#shift);
    while (slots[at + 2] && (slots[at] !== low || slots[at + 1] !== high))
      at = at + SLOT < slots.length ? at + SLOT : 0;
    return at;
  }
}

/** Some terms, ascending, and how often each occurs. Only the first `size` count. */
export class Bag {
  terms = new Int32Array(64);
  counts = new Int32Array(64);
  size = 0;

  add(term: number, count: number): void {
    if (this.size === this.terms.length) {
      this.terms = grown(this.terms, this.size + 1);
      this.counts = grown(this.counts, this.size + 1);
    }
    this.terms[this.size] = term;
    this.counts[this.size++] = count;
  }
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** Counts the terms of one text. A bit marks each term that occurs, and another each 32 of those, so they need no sorting. */
export class Tally {
  #counts = new Int32Array(1024);
  #bits = new Int32Array(32);
  #blocks = new Int32Array(1);
  readonly #bag = new Bag();

  add(term: number): void {
    if (term >= this.#counts.length) {
      this.#counts = grown(this.#counts, term + 1);
      this.#bits = grown(this.#bits, (this.#counts.length >> 5) + 1);
      this.#blocks = grown(this.#blocks, (this.#counts.length >> 10) + 1);
    }
    this.#counts[term]++;
    this.#bits[term >> 5] |= 1 << term;
    this.#blocks[term >> 10] |= 1 << (term >> 5);
  }

  /** Empties the tally into a bag, which the next call overwrites. */
  take(): Bag {
    const [counts, bits, blocks, bag] = [this.#counts, this.#bits, this.#blocks, this.#bag];
    bag.size = 0;
    for (let block = 0; block < blocks.length; block++)
      for (; blocks[block]; blocks[block] &= blocks[block] - 1)
        for (const at = 32 * block + lowestBit(blocks[block]); bits[at]; bits[at] &= bits[at] - 1) {
          const term = 32 * at + lowestBit(bits[at]);
          bag.add(term, counts[term]);
          counts[term] = 0;
        }
    return bag;
  }
}
