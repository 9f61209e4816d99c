/**
 * The terms of a text: its words, runs of them, and runs of characters. They are defined by Unicode's categories
 * alone, so every engine finds the same ones. A term is a stretch of an array, and is known by its hash.
 */
import type { Grams } from "../common/schema.ts";

const [BREAK, LETTER, UNSPACED, SYMBOL, HALF_FLAG, MARK] = [1, 2, 3, 4, 5, 6];
const [SPACE, APOSTROPHE, JOINER] = [32, 39, 0x200d];
/** What a run of characters starts with, and no word does. */
const RUN_SIGN = 35;

/** The first that matches is a character's kind. The ranges hold what only newer engines know of. */
const KINDS: readonly [RegExp, number][] = [
  [/\u200d|[\p{M}\u{e0020}-\u{e007f}]/u, MARK],
  [/\p{RI}/u, HALF_FLAG],
  [/(?!\ufffd)[\p{So}\p{Sc}\u{1f000}-\u{1faff}]/u, SYMBOL],
  [
    /(?=[\p{L}\p{Nl}])[\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}ー\u0e00-\u0eff\p{sc=Khmr}\p{sc=Mymr}]|[\u{20000}-\u{3ffff}]/u,
    UNSPACED,
  ],
  [/[\p{L}\p{N}]/u, LETTER],
];

/** Each character's kind, or 0 until it is first met. */
let knownKinds: Uint8Array | undefined;

function learnKind(kinds: Uint8Array, code: number): number {
  kinds[code] = KINDS.find(([pattern]) => pattern.test(String.fromCodePoint(code)))?.[1] ?? BREAK;
  return kinds[code];
}

const kindOf = (kinds: Uint8Array, code: number): number => kinds[code] || learnKind(kinds, code);

/** What is not seen, and skin tones. The tags that spell a flag stay. */
const UNSEEN = /(?![\u200d\u{e0020}-\u{e007f}])[\p{DI}\p{EMod}]/gu;
/** A joiner stays inside an emoji. WebKit cannot look behind over a surrogate pair. */
const JOINERS = /(\p{So}\u200d)(?=\p{So})|\u200d/gu;

/** One form for all the ways to type a text. By way of capitals, ß is ss and ς is σ. */
function fold(text: string): string {
  if (!/[^\0-~]/.test(text)) return text.toLowerCase();
  // Only some engines mend a lone surrogate as they normalise.
  const plain = text
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(/[’‘ʼ]/g, "'")
    .replaceAll("\u200b", " ");
  const seen = plain.replace(UNSEEN, "").replace(JOINERS, "$1").normalize("NFKC");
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
  /** For each term: its two hashes, and where it starts and ends for `spell`. */
  readonly lows = new Int32Array(BATCH);
  readonly highs = new Int32Array(BATCH);
  readonly starts = new Int32Array(BATCH);
  readonly ends = new Int32Array(BATCH);
  size = 0;

  constructor(private readonly visit: (terms: Terms) => void) {}

  add(low: number, high: number, start: number, end: number): void {
    const at = this.size++;
    this.lows[at] = low;
    this.highs[at] = high;
    this.starts[at] = start;
    this.ends[at] = end;
    if (this.size === BATCH) this.flush();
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
    this.size = 0;
  }
}

export class Tokeniser {
  #units = new Uint16Array();
  /** Where each word ends. A space follows it, except between two characters of a script that has none. */
  #ends = new Int32Array();
  #inRuns = false;

  constructor(
    private readonly grams: Grams,
    private readonly terms: Terms,
  ) {}

  scan(text: string): void {
    const [folded, { words, chars }] = [fold(text), this.grams];
    if (this.#ends.length < folded.length + 2) {
      this.#ends = new Int32Array(2 * folded.length + 2);
      this.#units = new Uint16Array(this.#ends.length * 2);
    }
    this.#inRuns = false;
    if (words) this.#visitWords(this.#splitWords(folded), words[0], words[1]);
    this.terms.flush();
    this.#inRuns = true;
    if (chars) this.#visitRuns(` ${folded} `.replace(/\s+/g, " "), chars[0], chars[1]);
    this.terms.flush();
  }

  /** Writes a term that is being visited, in up to `to` − `from` + 1 units from `at`, and gives its end. */
  spell(from: number, to: number, letters: Uint16Array, at: number): number {
    let end = at;
    if (this.#inRuns) letters[end++] = RUN_SIGN;
    for (let unit = from; unit < to; unit++) letters[end++] = this.#units[unit];
    return end;
  }

  /** Writes the words out, and counts them. */
  #splitWords(text: string): number {
    const [units, ends] = [this.#units, this.#ends];
    knownKinds ??= new Uint8Array(0x110000);
    const kinds = knownKinds;
    let size = 0;
    let count = 0;
    let open = BREAK;
    for (let at = 0; at < text.length; at++) {
      const code = text.codePointAt(at) as number;
      let kind = kindOf(kinds, code);
      if (code === APOSTROPHE && open === LETTER && kindOf(kinds, text.codePointAt(at + 1) ?? 0) === LETTER)
        kind = LETTER;
      const goesOn =
        kind === open ? kind === LETTER || kind === HALF_FLAG || units[size - 1] === JOINER : kind === MARK;
      if (!goesOn) {
        if (open !== BREAK) {
          ends[count++] = size;
          if (open !== UNSPACED || kind !== UNSPACED) units[size++] = SPACE;
        }
        open = kind;
      } else if (kind === HALF_FLAG) open = SYMBOL;
      if (open !== BREAK) {
        units[size++] = text.charCodeAt(at);
        if (code > 0xffff) units[size++] = text.charCodeAt(at + 1);
      }
      if (code > 0xffff) at++;
      // Most characters only go on with a word.
      if (open === LETTER)
        while (at + 1 < text.length && kinds[text.charCodeAt(at + 1)] === LETTER)
          units[size++] = text.charCodeAt(++at);
    }
    if (open !== BREAK) ends[count++] = size;
    units[size] = SPACE;
    return count;
  }

  /** Without spaces, a pair of characters is a word too. */
  #visitWords(count: number, least: number, most: number): void {
    const [units, ends] = [this.#units, this.#ends];
    for (let first = 0, from = 0; first < count; first++) {
      const isPaired = units[ends[first]] !== SPACE;
      const last = Math.min(count, first + (isPaired && most < 2 ? 2 : most));
      for (let word = first, at = from, low = SEED, high = SEED; word < last; word++) {
        for (const end = ends[word]; at < end; at++) {
          low = mixLow(low, units[at]);
          high = mixHigh(high, units[at]);
        }
        if (word - first + 1 >= least) this.terms.add(low, high, from, at);
      }
      from = ends[first] + (isPaired ? 0 : 1);
    }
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
  }
}
