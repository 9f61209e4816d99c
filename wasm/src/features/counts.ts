/** Counting terms in typed arrays. */
import { grown, type RowWriter } from "./rows.ts";
import type { Terms } from "./words.ts";

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** Numbers terms by their hashes, and counts those of one text. */
export class Lexicon {
  size = 0;
  /** Keeps the loads that only fetch from being optimised away. */
  fetched = 0;
  /** Open addressing, at most half full. A slot's low bits are a term's number plus one, and the rest are of its hash. */
  private slots = new Int32Array();
  /** Three numbers for each term: its two hashes, and its count. */
  private records = new Int32Array();
  /** A bit marks each term that occurs, and another each 32 of those, so they need no sorting. */
  private bits = new Int32Array();
  private blocks = new Int32Array();

  /** Makes room for this many terms in all. */
  reserve(size: number): void {
    if (2 * size < this.slots.length) return;
    const room = 2 ** (32 - Math.clz32(size | 1023));
    // A fresh page that is read before it is written faults twice.
    this.slots = new Int32Array(2 * room).fill(0);
    this.records = grown(this.records, 3 * room);
    this.bits = grown(this.bits, room >> 5);
    this.blocks = grown(this.blocks, room >> 10);
    const { records, size: known } = this;
    this.size = 0;
    for (let at = 0; at < 3 * known; at += 3) this.add(records[at], records[at + 1]);
  }

  /** Gives a term the next number. */
  add(low: number, high: number): number {
    const term = this.size++;
    this.slots[this.#slotOf(low, high)] = (high & -this.slots.length) | this.size;
    this.records[3 * term] = low;
    this.records[3 * term + 1] = high;
    return term;
  }

  /** Counts the terms that it has. With `onNew`, it adds the others, and says where each is in the batch. */
  count({ numbers, end }: Terms, onNew?: (at: number) => void): void {
    if (onNew) this.reserve(this.size + (end >> 2));
    const { slots, records, bits, blocks } = this;
    const mask = slots.length - 1;
    // With no branch, these loads overlap, and bring the slots into the processor's cache.
    let fetched = 0;
    for (let at = 0; at < end; at += 4) fetched |= slots[numbers[at] >>> Math.clz32(mask)];
    this.fetched = fetched;
    for (let at = 0; at < end; at += 4) {
      let term = (slots[this.#slotOf(numbers[at], numbers[at + 1])] & mask) - 1;
      if (term < 0) {
        if (!onNew) continue;
        term = this.add(numbers[at], numbers[at + 1]);
        onNew(at);
      }
      records[3 * term + 2]++;
      bits[term >> 5] |= 1 << term;
      blocks[term >> 10] |= 1 << (term >> 5);
    }
  }

  /** Puts each term that has been counted, with its count, and starts again from 0. */
  take(out: RowWriter): void {
    const { records, bits, blocks } = this;
    for (let block = 0; block <= this.size >> 10; blocks[block++] = 0)
      for (let some = blocks[block]; some; some &= some - 1) {
        const at = 32 * block + lowestBit(some);
        for (let own = bits[at]; own; own &= own - 1) {
          const term = 32 * at + lowestBit(own);
          out.put(term, records[3 * term + 2]);
          records[3 * term + 2] = 0;
        }
        bits[at] = 0;
      }
  }

  #slotOf(low: number, high: number): number {
    const { slots, records } = this;
    const mask = slots.length - 1;
    for (let slot = low >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      const at = 3 * (entry & mask) - 3;
      if (!entry || (!((entry ^ high) & ~mask) && records[at] === low && records[at + 1] === high))
        return slot;
    }
  }
}
