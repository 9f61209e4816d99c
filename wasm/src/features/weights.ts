/** TF-IDF: what each term of a text weighs. */
import type { SchemaColumn } from "../common/schema.ts";
import { Lexicon } from "./counts.ts";
import type { RowWriter, SparseRows } from "./rows.ts";
import { Terms, Tokeniser } from "./words.ts";

/** 1 + ln x. Engines differ in a logarithm's last bits, which rounding removes. It also keeps a schema short. */
export const damped = (x: number): number => (x === 1 ? 1 : Math.round(1e4 * (1 + Math.log(x))) / 1e4);

/** Few counts are larger, and a logarithm costs as much as all else that is done for a term. */
const DAMPED = /* @__PURE__ */ Float64Array.from({ length: 64 }, (_, count) => damped(count));

const weightOf = (count: number, idf: number, asVersion2: boolean): number =>
  (asVersion2 ? count : count < DAMPED.length ? DAMPED[count] : damped(count)) * idf;

/**
 * Turns the last counts of `out` into weights. Each is (1 + ln count) × idf in single precision, in a row of length 1.
 * Before version 3, it was count × idf in double precision.
 */
export function weigh(out: SparseRows, from: number, idf: Float64Array, asVersion2 = false): void {
  const { indices, data, size, offset } = out;
  let squares = 0;
  for (let at = from; at < size; at++) {
    const weight = weightOf(data[at], idf[indices[at] - offset], asVersion2);
    squares += weight * weight;
  }
  const length = Math.sqrt(squares);
  for (let at = from; at < size; at++) {
    const weight = weightOf(data[at], idf[indices[at] - offset], asVersion2) / length;
    data[at] = asVersion2 ? weight : Math.fround(weight);
  }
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

/** Gives a function that weighs a text by a column's vocabulary. Other terms are skipped. */
export function textReader({ terms = [], idf = [], grams }: SchemaColumn) {
  const [lexicon, factors] = [new Lexicon(), new Float64Array(idf)];
  lexicon.reserve(terms.length);
  const known = new Terms(({ numbers, end }) => {
    for (let at = 0; at < end; at += 4) lexicon.add(numbers[at], numbers[at + 1]);
  });
  for (const term of terms) known.addSpelt(term);
  known.flush();
  const found = new Terms((batch) => lexicon.count(batch));
  const tokeniser = grams ? new Tokeniser(grams, found) : segmenter(found);
  return (text: string, out: RowWriter): void => {
    // Rows with a text among their features are always sparse.
    const from = (out as SparseRows).size;
    tokeniser.scan(text);
    lexicon.take(out);
    weigh(out as SparseRows, from, factors, !grams);
  };
}
