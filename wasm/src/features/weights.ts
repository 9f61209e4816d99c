/** TF-IDF: what each term of a text weighs. */
import type { SchemaColumn } from "../common/schema.ts";
import { type Bag, grown, Lexicon, Tally } from "./counts.ts";
import type { RowWriter } from "./rows.ts";
import { Terms, Tokeniser } from "./words.ts";

/** 1 + ln x. Engines differ in a logarithm's last bits, which rounding removes. It also keeps a schema short. */
export const damped = (x: number): number => (x === 1 ? 1 : Math.round(1e4 * (1 + Math.log(x))) / 1e4);

/** Few counts are larger, and a logarithm costs as much as all else that is done for a term. */
const TABLED_COUNTS = 64;

/**
 * Gives a function that puts a text's terms. Each weighs (1 + ln count) × idf in single precision, in a row of length 1.
 * Before version 3, it was count × idf in double precision.
 */
export function weigher(idf: Float64Array, asVersion2 = false): (bag: Bag, out: RowWriter) => void {
  const tf = asVersion2 ? Number : damped;
  const table = new Float64Array(TABLED_COUNTS).map((_, count) => tf(count));
  let weights = new Float64Array();
  return ({ terms, counts, size }, out) => {
    weights = grown(weights, size);
    let squares = 0;
    for (let at = 0; at < size; at++) {
      weights[at] = (counts[at] < TABLED_COUNTS ? table[counts[at]] : tf(counts[at])) * idf[terms[at]];
      squares += weights[at] * weights[at];
    }
    const length = Math.sqrt(squares);
    for (let at = 0; at < size; at++)
      out.put(terms[at], asVersion2 ? weights[at] / length : Math.fround(weights[at] / length));
  };
}

/** Some engines copy the whole text for each segment, so a longer piece is cut. */
const LONGEST_PIECE = 2000;

/** Before version 3, words were the engine's own. */
function segmenter(terms: Terms): Pick<Tokeniser, "scan"> {
  const engine = new Intl.Segmenter("en", { granularity: "word" });
  function scan(text: string): void {
    for (const piece of text
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("’", "'")
      .split(/[\s。、]+/))
      if (/^[a-z\d]+$/.test(piece)) terms.addSpelt(piece);
      else
        for (let start = 0; start < piece.length; start += LONGEST_PIECE)
          for (const { segment } of engine.segment(piece.slice(start, start + LONGEST_PIECE)))
            terms.addSpelt(segment);
    terms.flush();
  }
  return { scan };
}

function lexiconOf(terms: readonly string[]): Lexicon {
  const lexicon = new Lexicon(terms.length);
  const known = new Terms((batch) => {
    lexicon.fetch(batch);
    for (let at = 0; at < batch.size; at++) lexicon.add(batch.lows[at], batch.highs[at]);
  });
  for (const term of terms) known.addSpelt(term);
  known.flush();
  return lexicon;
}

/** Gives a function that weighs a text by a column's vocabulary. Other terms are skipped. */
export function textReader({
  terms = [],
  idf = [],
  grams,
}: SchemaColumn): (text: string, out: RowWriter) => void {
  const [lexicon, tally, weigh] = [lexiconOf(terms), new Tally(), weigher(new Float64Array(idf), !grams)];
  const found = new Terms((batch) => {
    lexicon.fetch(batch);
    for (let at = 0; at < batch.size; at++) {
      const term = lexicon.find(batch.lows[at], batch.highs[at]);
      if (term >= 0) tally.add(term);
    }
  });
  const tokeniser = grams ? new Tokeniser(grams, found) : segmenter(found);
  return (text, out) => {
    tokeniser.scan(text);
    weigh(tally.take(), out);
  };
}
