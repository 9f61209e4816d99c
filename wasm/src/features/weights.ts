/** TF-IDF: what each term of a text weighs. */
import type { SchemaColumn } from "../common/schema.ts";
import { grown, Lexicon, Tally } from "./counts.ts";
import type { Put } from "./rows.ts";
import { hashOf, Tokeniser } from "./words.ts";

/** 1 + ln x. Engines differ in a logarithm's last bits, which rounding removes. It also keeps a schema short. */
export const damped = (x: number): number => (x === 1 ? 1 : Math.round(1e4 * (1 + Math.log(x))) / 1e4);

/**
 * Gives a function that empties a tally, and puts its terms in order. Each weighs (1 + ln count) × idf in single
 * precision, in a row of length 1. Before version 3, it was count × idf in double precision.
 */
export function weigher(idf: ArrayLike<number>, asVersion2 = false): (tally: Tally, put: Put) => void {
  const factors = new Float64Array(idf);
  let weights = new Float64Array();
  return (tally, put) => {
    const terms = tally.close().sort();
    weights = grown(weights, terms.length);
    let squares = 0;
    for (let at = 0; at < terms.length; at++) {
      const count = tally.take(terms[at]);
      weights[at] = (asVersion2 ? count : damped(count)) * factors[terms[at]];
      squares += weights[at] * weights[at];
    }
    const length = Math.sqrt(squares);
    for (let at = 0; at < terms.length; at++)
      put(terms[at], asVersion2 ? weights[at] / length : Math.fround(weights[at] / length));
  };
}

/** Some engines copy the whole text for each segment, so a longer piece is cut. */
const LONGEST_PIECE = 2000;

/** Before version 3, words were the engine's own. */
function segmenter(visit: (word: string) => void): Pick<Tokeniser, "scan"> {
  const engine = new Intl.Segmenter("en", { granularity: "word" });
  function scan(text: string): void {
    for (const piece of text
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("’", "'")
      .split(/[\s。、]+/))
      if (/^[a-z\d]+$/.test(piece)) visit(piece);
      else
        for (let start = 0; start < piece.length; start += LONGEST_PIECE)
          for (const { segment } of engine.segment(piece.slice(start, start + LONGEST_PIECE))) visit(segment);
  }
  return { scan };
}

/** Gives a function that weighs a text by a column's vocabulary. Other terms are skipped. */
export function textReader({ terms = [], idf = [], grams }: SchemaColumn): (text: string, put: Put) => void {
  const [lexicon, tally, weigh] = [new Lexicon(), new Tally(), weigher(idf, !grams)];
  for (const term of terms) lexicon.add(...hashOf(term));
  const count = (low: number, high: number): void => {
    const term = lexicon.find(low, high);
    if (term >= 0) tally.add(term, 1);
  };
  const tokeniser = grams ? new Tokeniser(grams, count) : segmenter((word) => count(...hashOf(word)));
  return (text, put) => {
    tokeniser.scan(text);
    weigh(tally, put);
  };
}
