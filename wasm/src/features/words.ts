/**
 * The terms of a text: its words, runs of them, and runs of characters. They are defined by Unicode's categories
 * alone, so every engine finds the same ones. A term is a stretch of an array, and is known by its hash.
 */
import type { Grams } from "../common/schema.ts";
import { grown } from "./rows.ts";

const BREAK = 1;
const MARK = 2;
const LETTER = 3;
const UNSPACED = 4;
const SYMBOL = 5;
const HALF_FLAG = 6;
const SPACE = 32;
const APOSTROPHE = 39;
const JOINER = 0x200d;
/** What a run of characters starts with, and no word does. */
const RUN_SIGN = 35;

/** The first that matches is a character's kind. The ranges hold what only newer engines know of. */
const KINDS: readonly [RegExp, number][] = [
  [/\u200d|[\p{M}\p{Cs}\u{e0020}-\u{e007f}]/u, MARK],
  [/\p{RI}/u, HALF_FLAG],
  [/(?!\ufffd)[\p{So}\p{Sc}\u{1f000}-\u{1faff}]/u, SYMBOL],
  [
    /(?=[\p{L}\p{Nl}])[\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}ー\u0e00-\u0eff\p{sc=Khmr}\p{sc=Mymr}]|[\u{20000}-\u{3ffff}]/u,
    UNSPACED,
  ],
  [/[\p{L}\p{N}]/u, LETTER],
];

/** Each character's kind, or 0 until it is first met. A surrogate pair's first half stays 0, and its second is a mark. */
let knownKinds: Uint8Array | undefined;

function learnKind(kinds: Uint8Array, text: string, at: number): number {
  const code = text.codePointAt(at) ?? 0;
  kinds[code] ||= KINDS.find(([pattern]) => pattern.test(String.fromCodePoint(code)))?.[1] ?? BREAK;
  return kinds[code];
}

/** What is not seen, skin tones and lone surrogates. The tags that spell a flag stay. */
const UNSEEN = /(?![\u200d\u{e0020}-\u{e007f}])[\p{DI}\p{EMod}\p{Cs}]/gu;
/** A space of no width still parts words. Only some engines mend a lone surrogate as they normalise. */
const standIn = (unseen: string): string =>
  unseen === "\u200b" ? " " : /\p{Cs}/u.test(unseen) ? "\ufffd" : "";
/** A joiner stays inside an emoji. WebKit cannot look behind over a surrogate pair. */
const JOINERS = /(\p{So}\u200d)(?=\p{So})|\u200d/gu;

/** One form for all the ways to type a text. By way of capitals, ß is ss and ς is σ. */
function fold(text: string): string {
  if (!/[^\0-~]/.test(text)) return text.toLowerCase();
  const plain = text.replace(UNSEEN, standIn).replace(/[’‘ʼ]/g, "'");
  const seen = (plain.includes("\u200d") ? plain.replace(JOINERS, "$1") : plain).normalize("NFKC");
  const small = seen.toLowerCase().toUpperCase().toLowerCase();
  return small.replaceAll("ς", "σ").replaceAll("i\u0307", "i").normalize("NFKC");
}

// Two hashes of 32 bits. Among ten million terms, two share both by a chance of one in 400,000.
const mixLow = (hash: number, unit: number): number =>
  Math.imul(((hash << 5) | (hash >>> 27)) ^ unit, 0x9e3779b1);
const mixHigh = (hash: number, unit: number): number =>
  Math.imul(((hash << 13) | (hash >>> 19)) ^ unit, 0x85ebca6b);
const SEED = 0x2545f491;

/** Terms are handed on this many at a time, so that their places in a large table are fetched together. */
const BATCH = 256;

export class Terms {
  /** Four numbers for each term: its two hashes, and where it starts and ends for `spell`. */
  readonly numbers = new Int32Array(4 * BATCH);
  end = 0;

  constructor(private readonly visit: (terms: Terms) => void) {}

  add(low: number, high: number, from: number, to: number): void {
    const { numbers, end } = this;
    numbers[end] = low;
    numbers[end + 1] = high;
    numbers[end + 2] = from;
    numbers[end + 3] = to;
    this.end = end + 4;
    if (this.end === numbers.length) this.flush();
  }

  addSpelt(term: string): void {
    let low = SEED;
    let high = SEED;
    for (let at = 0; at < term.length; at++) {
      low = mixLow(low, term.charCodeAt(at));
      high = mixHigh(high, term.charCodeAt(at));
    }
    this.add(low, high, 0, 0);
  }

  flush(): void {
    this.visit(this);
    this.end = 0;
  }
}

export class Tokeniser {
  /** The words, each followed by a space, except between two characters of a script that has none. */
  #units = new Uint16Array();
  /** Three numbers for each word: its two hashes, and where it ends. */
  #words = new Int32Array();
  #inRuns = false;

  constructor(
    private readonly grams: Grams,
    private readonly terms: Terms,
  ) {}

  scan(text: string): void {
    const folded = fold(text);
    const { words, chars } = this.grams;
    this.#units = grown(this.#units, 2 * folded.length + 3);
    this.#words = grown(this.#words, 3 * folded.length);
    this.#inRuns = false;
    if (words) this.#visitWords(this.#splitWords(folded), words[0], words[1]);
    this.#inRuns = true;
    if (chars) this.#visitRuns(` ${folded} `.replace(/\s\s+|[^\S ]/g, " "), chars[0], chars[1]);
  }

  /** Gives each unit of a term that is being visited, whose numbers start at `term`. */
  spell(term: number, put: (unit: number) => void): void {
    const { numbers } = this.terms;
    if (this.#inRuns) put(RUN_SIGN);
    for (let at = numbers[term + 2]; at < numbers[term + 3]; at++) put(this.#units[at]);
  }

  /** Writes the words out, and gives the end of their numbers. */
  #splitWords(text: string): number {
    knownKinds ??= new Uint8Array(0x110000);
    const kinds = knownKinds;
    const units = this.#units;
    const words = this.#words;
    const { length } = text;
    let size = 0;
    let end = 0;
    for (let at = 0; at < length; ) {
      let unit = text.charCodeAt(at);
      let open = kinds[unit] || learnKind(kinds, text, at);
      if (open <= MARK) {
        at++;
        continue;
      }
      let low = SEED;
      let high = SEED;
      let kind: number;
      for (;;) {
        // Most characters only go on with a word. With no call in it, this loop is compiled much tighter.
        do {
          units[size++] = unit;
          low = mixLow(low, unit);
          high = mixHigh(high, unit);
          unit = ++at < length ? text.charCodeAt(at) : SPACE;
          kind = kinds[unit];
        } while (kind === LETTER && open === LETTER);
        kind ||= learnKind(kinds, text, at);
        if (kind === LETTER && open === LETTER) continue;
        if (unit === APOSTROPHE && open === LETTER && learnKind(kinds, text, at + 1) === LETTER) continue;
        if (kind === HALF_FLAG && open === HALF_FLAG) open = SYMBOL;
        else if (kind === open ? units[size - 1] !== JOINER : kind !== MARK) break;
      }
      words[end++] = low;
      words[end++] = high;
      words[end++] = size;
      if (open !== UNSPACED || kind !== UNSPACED) units[size++] = SPACE;
      if (kind === BREAK) at++;
    }
    return end;
  }

  /** Without spaces, a pair of characters is a word too. */
  #visitWords(end: number, least: number, most: number): void {
    const { terms } = this;
    const units = this.#units;
    const words = this.#words;
    for (let first = 0, from = 0; first < end; first += 3) {
      let low = words[first];
      let high = words[first + 1];
      let at = words[first + 2];
      const isPaired = units[at] !== SPACE;
      if (least === 1) terms.add(low, high, from, at);
      const last = Math.min(end, first + 3 * (isPaired && most < 2 ? 2 : most));
      for (let length = 2, word = first + 3; word < last; length++, word += 3) {
        for (const to = words[word + 2]; at < to; at++) {
          low = mixLow(low, units[at]);
          high = mixHigh(high, units[at]);
        }
        if (length >= least) terms.add(low, high, from, at);
      }
      from = words[first + 2] + (isPaired ? 0 : 1);
    }
    terms.flush();
  }

  /** A run may start or end with a space, but has none inside. */
  #visitRuns(text: string, least: number, most: number): void {
    const units = this.#units;
    const isTrailing = (at: number): boolean => units[at] >> 10 === 0x37;
    for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
    units[text.length] = SPACE;
    for (let from = 0; from < text.length - 1; from++) {
      if (isTrailing(from)) continue;
      let low = mixLow(SEED, RUN_SIGN);
      let high = mixHigh(SEED, RUN_SIGN);
      for (let at = from, length = 0; length < most; ) {
        const unit = units[at++];
        low = mixLow(low, unit);
        high = mixHigh(high, unit);
        if (!isTrailing(at) && ++length >= least) this.terms.add(low, high, from, at);
        if (unit === SPACE && at > from + 1) break;
      }
    }
    this.terms.flush();
  }
}
