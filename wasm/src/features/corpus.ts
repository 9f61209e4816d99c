/** Texts that have been split into terms once, and the vocabulary of any of them. */

import { checkLimit, limits } from "../common/limits.ts";
import { type Grams, isLengths, type SchemaColumn } from "../common/schema.ts";
import type { Steps } from "../common/steps.ts";
import type { TextOptions } from "../common/types.ts";
import * as v from "../common/validators.ts";
import type { Rule } from "../input/options.ts";
import { isCount, isObject } from "../input/values.ts";
import { Lexicon } from "./counts.ts";
import { grown, SparseRows } from "./rows.ts";
import { damped, weigh } from "./weights.ts";
import { Terms, Tokeniser } from "./words.ts";

export const TEXT_RULE: Rule = [
  /* @__PURE__ */ v.custom((given) => {
    const { words = [1, 1], chars = [1, 1], minCount = 1, ...others } = Object(given);
    const isKnown = isObject(given) && Object.keys(others).length === 0;
    return isKnown && [words, chars].every(isLengths) && isCount(minCount) && minCount > 0;
  }),
  "{ words: [1, 2], chars: [2, 5], minCount: 2 } or a part of that, with lengths from 1 to 8",
];

/** About a millisecond's worth of characters, entries or terms. */
const STEP_SIZE = 2 ** 14;
/** Terms are spelt into a string this many characters at a time. */
const PIECE = 4096;
/** The table of this many different terms takes about a gigabyte. */
const MOST_SEEN = 2 ** 25;
/** A text has a different word for about this many characters. */
const TERM_CHARACTERS = 6;
const FEWER = "Use fewer texts, or fewer lengths of n-gram.";

export const endsStep = ({ indptr }: { indptr: Int32Array }, row: number): boolean =>
  Math.floor((indptr[row] + row) / STEP_SIZE) < Math.floor((indptr[row + 1] + row + 1) / STEP_SIZE);

export interface Corpus {
  readonly grams: Grams;
  readonly minCount: number;
  /** How often each text has each term. */
  readonly counts: SparseRows<Float32Array>;
  /** All of the terms in the order in which they were first met, and where each starts and ends. */
  readonly letters: string;
  readonly bounds: Int32Array;
}

const lengthsOf = (lengths: Grams["words"]): number => (lengths ? lengths[1] - lengths[0] + 1 : 0);

export function* readCorpus(texts: readonly string[], options: TextOptions = {}): Steps<Corpus> {
  const { chars, words = chars ? undefined : ([1, 1] as const), minCount = 1 } = options;
  const grams: Grams = { ...(words && { words: [...words] }), ...(chars && { chars: [...chars] }) };
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
  checkLimit(longest, limits.textLength, "characters in one text", "Split it into parts.");
  checkLimit(characters, limits.characters, "characters of text", "Use fewer texts.");
  const runs = characters * lengthsOf(chars);
  checkLimit(runs, limits.values, "runs of characters", FEWER);

  const [lexicon, units] = [new Lexicon(), Array<number>(PIECE).fill(0)];
  let [letters, spelt, bounds] = ["", 0, new Int32Array(1)];
  function put(unit: number): void {
    units[spelt++ % PIECE] = unit;
    if (spelt % PIECE) return;
    checkLimit(spelt, limits.jsonCharacters, "or more characters in the different terms", FEWER);
    letters += String.fromCharCode.apply(null, units);
  }
  function learn(term: number): void {
    tokeniser.spell(term, put);
    bounds = grown(bounds, lexicon.size + 1);
    bounds[lexicon.size] = spelt;
  }
  const tokeniser = new Tokeniser(grams, new Terms((batch) => lexicon.count(batch, learn)));
  const expected = Math.min(limits.values, runs + (characters / TERM_CHARACTERS) * lengthsOf(words));
  const counts = new SparseRows(texts.length, new Float32Array(Math.ceil(expected)));
  for (let row = 0, read = 0, paused = 0; row < texts.length; row++) {
    tokeniser.scan(texts[row]);
    lexicon.take(counts);
    counts.endRow();
    read += texts[row].length + 1;
    if (read < paused + STEP_SIZE) continue;
    checkLimit(counts.size, limits.values, "or more terms in these texts", FEWER);
    checkLimit(lexicon.size, MOST_SEEN, "or more different terms", FEWER);
    paused = read;
    yield read / (characters + texts.length);
  }
  letters += String.fromCharCode(...units.slice(0, spelt % PIECE));
  return { grams, minCount, counts, letters, bounds: bounds.subarray(0, lexicon.size + 1) };
}

export interface Vocabulary {
  readonly schema: Required<Pick<SchemaColumn, "terms" | "idf" | "grams">>;
  /** Weighs one of the corpus's texts. */
  write(text: number, out: SparseRows): void;
}

/** For each term, how many of the texts that count have it, or with `byWeight` their weight. */
function* countHolders(
  { counts, bounds }: Corpus,
  weights: Float64Array | undefined,
  byWeight: boolean,
): Steps<Float64Array> {
  const [{ indptr, indices }, holders] = [counts, new Float64Array(bounds.length - 1)];
  function add(row: number, weight: number): void {
    for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) holders[indices[at]] += weight;
  }
  for (let row = 0; row + 1 < indptr.length; row++) {
    const weight = weights?.[row] ?? 1;
    if (weight > 0) add(row, byWeight ? weight : 1);
    if (endsStep(counts, row)) yield 0;
  }
  return holders;
}

/**
 * The `most` commonest terms of the texts that count, each with idf = 1 + ln((1 + texts) / (1 + texts that have it)).
 * There, a text counts as often as its weight.
 */
export function* learnVocabulary(
  corpus: Corpus,
  weights: Float64Array | undefined,
  most: number,
): Steps<Vocabulary> {
  const { counts, letters, bounds, minCount, grams } = corpus;
  const holders = yield* countHolders(corpus, weights, false);
  const frequency = weights?.some((weight) => weight && weight !== 1)
    ? yield* countHolders(corpus, weights, true)
    : holders;
  const total = weights?.reduce((sum, weight) => sum + weight) ?? counts.indptr.length - 1;
  // How many terms each number of texts has, and from that the rarest that are kept.
  const spectrum = new Int32Array(counts.indptr.length + 1);
  for (let term = 0; term < holders.length; term++) spectrum[holders[term]]++;
  let [least, ties] = [Math.max(minCount, spectrum.length - 1), most];
  while (least > minCount && spectrum[least] < ties) ties -= spectrum[least--];

  const eligible = spectrum.subarray(least).reduce((sum, terms) => sum + terms, 0);
  const size = Math.min(most, eligible);
  // Begun with null, `idf` holds references, and equal values are one object. Freezing plain numbers boxes each.
  const [terms, idf, known] = [Array<string>(size), Array(size).fill(null), new Map<number, number>()];
  const [columnOf, factors] = [new Int32Array(holders.length).fill(-1), new Float64Array(size)];
  let column = 0;
  function keep(from: number, to: number): void {
    for (let term = from; term < to; term++) {
      if (holders[term] < least || (holders[term] === least && ties-- <= 0)) continue;
      const often = frequency[term];
      if (!known.has(often)) known.set(often, damped((1 + total) / (1 + often)));
      terms[column] = letters.slice(bounds[term], bounds[term + 1]);
      factors[column] = idf[column] = known.get(often) as number;
      columnOf[term] = column++;
    }
  }
  for (let from = 0; from < holders.length; from += STEP_SIZE) {
    keep(from, Math.min(holders.length, from + STEP_SIZE));
    yield 0;
  }
  const { indptr, indices, data } = counts;
  function write(text: number, out: SparseRows): void {
    const from = out.size;
    for (let at = indptr[text], end = indptr[text + 1]; at < end; at++)
      if (columnOf[indices[at]] >= 0) out.put(columnOf[indices[at]], data[at]);
    weigh(out, from, factors);
  }
  return { schema: { terms, idf, grams }, write };
}
