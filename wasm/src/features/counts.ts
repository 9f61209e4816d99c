/** Counting terms in typed arrays. */

/** Room for `length` numbers, which starts with those of `array`. */
export function grown<List extends Int32Array | Float32Array | Float64Array>(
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
  #slots = new Int32Array(SLOT << 4);
  #shift = 32 - 4;

  /** −1 for a term that it does not have. */
  find(low: number, high: number): number {
    return this.#slots[this.#slotOf(low, high) + 2] - 1;
  }

  /** Gives a term the next number. */
  add(low: number, high: number): number {
    const old = this.#slots;
    if (2 * SLOT * ++this.size > old.length) {
      this.#slots = new Int32Array(2 * old.length);
      this.#shift--;
      for (let at = 0; at < old.length; at += SLOT)
        if (old[at + 2]) this.#put(old[at], old[at + 1], old[at + 2]);
    }
    this.#put(low, high, this.size);
    return this.size - 1;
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

/** How often each term occurs in one text. */
export class Tally {
  #counts = new Int32Array();
  #present = new Int32Array();
  #size = 0;

  add(term: number, count: number): void {
    if (term >= this.#counts.length) this.#counts = grown(this.#counts, term + 1);
    if (this.#counts[term] === 0) {
      if (this.#size === this.#present.length) this.#present = grown(this.#present, this.#size + 64);
      this.#present[this.#size++] = term;
    }
    this.#counts[term] += count;
  }

  /** The terms that occur, in a view that the next `add` overwrites. Each one's count must then be taken. */
  close(): Int32Array {
    const present = this.#present.subarray(0, this.#size);
    this.#size = 0;
    return present;
  }

  take(term: number): number {
    const count = this.#counts[term];
    this.#counts[term] = 0;
    return count;
  }
}
