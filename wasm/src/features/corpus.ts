/** Texts that have been split into terms once, and the vocabulary of any of them. */
import * as v from "valibot";
import { checkLimit, limits } from "../common/limits.ts";
import { type Grams, isLengths, type SchemaColumn } from "../common/schema.ts";
import type { Steps } from "../common/steps.ts";
import type { TextOptions } from "../common/types.ts";
import type { Rule } from "../input/options.ts";
import { isCount, isObject } from "../input/values.ts";
import { grown, Lexicon, Tally } from "./counts.ts";
import { type Put, SparseRows } from "./rows.ts";
import { damped, weigher } from "./weights.ts";
import { hashOf, Tokeniser } from "./words.ts";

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
/** The table of this many different terms takes 800 MB. */
const MOST_SEEN = 2 ** 25;
const FEWER = "Use fewer texts, or fewer lengths of n-gram.";

export const endsStep = ({ indptr }: { indptr: Int32Array }, row: number): boolean =>
  Math.floor((indptr[row] + row) / STEP_SIZE) < Math.floor((indptr[row + 1] + row + 1) / STEP_SIZE);

export interface Corpus {
  readonly grams: Grams;
  readonly minCount: number;
  /** How often each text has each term. */
  readonly counts: SparseRows<Float32Array>;
  /** The terms of `minCount` texts or more, sorted, and their numbers in `counts`. */
  readonly terms: readonly string[];
  readonly numbers: readonly number[];
  readonly seen: number;
}

/** One sort of them all could not pause. */
function* sorted(terms: readonly string[]): Steps<string[]> {
  const byStart = new Map<number, string[]>();
  const unitAt = (term: string, at: number): number => (at < term.length ? term.charCodeAt(at) + 1 : 0);
  for (const [at, term] of terms.entries()) {
    const key = (unitAt(term, 0) * 2 ** 17 + unitAt(term, 1)) * 2 ** 17 + unitAt(term, 2);
    if (!byStart.get(key)?.push(term)) byStart.set(key, [term]);
    if (at % STEP_SIZE === 0) yield 1;
  }
  const all: string[] = [];
  for (const key of Float64Array.from(byStart.keys()).sort())
    for (const term of byStart.get(key)?.sort() ?? []) if (all.push(term) % STEP_SIZE === 0) yield 1;
  return all;
}

export function* readCorpus(texts: readonly string[], options: TextOptions = {}): Steps<Corpus> {
  const { chars, words = chars ? undefined : ([1, 1] as const), minCount = 1 } = options;
  const grams: Grams = { ...(words && { words: [...words] }), ...(chars && { chars: [...chars] }) };
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
  checkLimit(longest, limits.textLength, "characters in one text", "Split it into parts.");
  checkLimit(characters, limits.characters, "characters of text", "Use fewer texts.");
  if (chars) checkLimit(characters * (chars[1] - chars[0] + 1), limits.values, "runs of characters", FEWER);

  const [lexicon, tally, spelt] = [new Lexicon(), new Tally(), [] as string[]];
  let occurrences = new Int32Array();
  const tokeniser: Tokeniser = new Tokeniser(grams, (low, high, from, to) => {
    let term = lexicon.find(low, high);
    if (term < 0) {
      term = lexicon.add(low, high);
      occurrences = grown(occurrences, lexicon.size);
    }
    // Most terms are rare, so one gets a string only once it may be kept.
    if (++occurrences[term] === minCount) spelt.push(tokeniser.spell(from, to));
    tally.add(term, 1);
  });
  const counts = new SparseRows(texts.length, new Float32Array(characters >> 3));
  for (let row = 0, read = 0, paused = 0; row < texts.length; row++) {
    tokeniser.scan(texts[row]);
    const present = tally.close();
    for (let at = 0; at < present.length; at++) counts.put(present[at], tally.take(present[at]));
    counts.endRow();
    read += texts[row].length + 1;
    if (read < paused + STEP_SIZE) continue;
    checkLimit(counts.size, limits.values, "or more terms in these texts", FEWER);
    checkLimit(lexicon.size, MOST_SEEN, "or more different terms", FEWER);
    paused = read;
    yield read / (characters + texts.length);
  }
  const [terms, numbers] = [yield* sorted(spelt), [] as number[]];
  for (const term of terms) if (numbers.push(lexicon.find(...hashOf(term))) % STEP_SIZE === 0) yield 1;
  return { grams, minCount, counts, terms, numbers, seen: lexicon.size };
}

export interface Vocabulary {
  readonly schema: Required<Pick<SchemaColumn, "terms" | "idf" | "grams">>;
  /** Weighs one of the corpus's texts. */
  write(text: number, put: Put): void;
}

/**
 * The `most` commonest terms of the texts that count, each with idf = 1 + ln((1 + texts) / (1 + texts that have it)).
 * A text counts as often as its weight.
 */
export function* learnVocabulary(
  corpus: Corpus,
  weights: Float64Array | undefined,
  most: number,
): Steps<Vocabulary> {
  const { counts, numbers, seen, minCount, grams } = corpus;
  const { indptr, indices, data } = counts;
  const [holders, frequency] = [new Int32Array(seen), new Float64Array(seen)];
  let total = 0;
  for (let row = 0; row + 1 < indptr.length; row++) {
    const weight = weights?.[row] ?? 1;
    total += weight;
    for (let at = indptr[row]; weight > 0 && at < indptr[row + 1]; at++) {
      holders[indices[at]]++;
      frequency[indices[at]] += weight;
    }
    if (endsStep(counts, row)) yield 0;
  }
  const commonest = numbers.length > most ? holders.toSorted().subarray(-most) : Int32Array.of(0);
  const least = Math.max(minCount, commonest[0]);
  let ties = least > commonest[0] ? most : commonest.lastIndexOf(least) + 1;
  const [terms, idf, columnOf] = [[] as string[], [] as number[], new Int32Array(seen).fill(-1)];
  for (const [at, number] of numbers.entries()) {
    if (at % STEP_SIZE === 0) yield 0;
    if (holders[number] < least || (holders[number] === least && ties-- <= 0)) continue;
    columnOf[number] = terms.push(corpus.terms[at]) - 1;
    idf.push(damped((1 + total) / (1 + frequency[number])));
  }
  const [tally, weigh] = [new Tally(), weigher(idf)];
  function write(text: number, put: Put): void {
    for (let at = indptr[text]; at < indptr[text + 1]; at++)
      if (columnOf[indices[at]] >= 0) tally.add(columnOf[indices[at]], data[at]);
    weigh(tally, put);
  }
  return { schema: { terms, idf, grams }, write };
}
