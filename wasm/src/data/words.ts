import { DATA_LIMITS } from "./file.ts";

/** No word spans a space or these stops. Splitting at them first lets each piece be segmented only once. */
const BREAK = /[\s。、]+/;
/** Some engines copy the whole text for each segment, so a longer piece is cut. */
const LONGEST_PIECE = 2000;
const EMOJI = /\p{Extended_Pictographic}/u;

let segmenter: Intl.Segmenter | undefined;

function segment(piece: string): string[] {
  if (/^[a-z\d]+$/.test(piece)) return [piece];
  // A fixed locale, so that the machine's own has no say.
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const words: string[] = [];
  for (let start = 0; start < piece.length; start += LONGEST_PIECE)
    for (const { segment, isWordLike } of segmenter.segment(piece.slice(start, start + LONGEST_PIECE)))
      if (isWordLike || EMOJI.test(segment)) words.push(segment);
  return words;
}

/** Numbers the words of many texts. Words are in lower case, and emoji count as words. */
export class Lexicon {
  readonly words: string[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #pieces = new Map<string, number[]>();

  numbersOf(text: string): number[] {
    const numbers: number[] = [];
    for (const piece of text.normalize("NFKC").toLowerCase().replaceAll("’", "'").split(BREAK)) {
      let found = this.#pieces.get(piece);
      if (!found) {
        found = segment(piece).map((word) => this.#numberOf(word));
        this.#pieces.set(piece, found);
      }
      for (const number of found) numbers.push(number);
    }
    return numbers;
  }

  #numberOf(word: string): number {
    if (!this.#numbers.has(word)) this.#numbers.set(word, this.words.push(word) - 1);
    return this.#numbers.get(word) as number;
  }
}

export type Vocabulary = { readonly terms: readonly string[]; readonly idf: readonly number[] };

/** The words of some documents in sorted order, each with idf = 1 + ln((1 + documents) / (1 + documents that have it)). */
export function learnVocabulary({ words }: Lexicon, documents: readonly number[][]): Vocabulary {
  const frequency = new Int32Array(words.length);
  for (const document of documents) for (const word of new Set(document)) frequency[word]++;
  const alphabetically = (a: number, b: number): number => (words[a] < words[b] ? -1 : 1);
  const kept = [...words.keys()]
    .filter((word) => frequency[word] > 0)
    .sort((a, b) => frequency[b] - frequency[a] || alphabetically(a, b))
    .slice(0, DATA_LIMITS.terms)
    .sort(alphabetically);
  // Engines differ in a logarithm's last bits, which rounding removes. It also keeps the schema short.
  const idfOf = (word: number): number =>
    Math.round(1e4 * (1 + Math.log((1 + documents.length) / (1 + frequency[word])))) / 1e4;
  return { terms: kept.map((word) => words[word]), idf: kept.map(idfOf) };
}

/** Gives a function that lists a document's terms in order, each weighing count × idf, scaled to length 1. */
export function weigher({ words }: Lexicon, { terms, idf }: Vocabulary) {
  const placeOf = new Map(terms.map((term, place) => [term, place]));
  const places = words.map((word) => placeOf.get(word) ?? -1);
  const weights = new Float64Array(terms.length);
  return (document: readonly number[], put: (term: number, weight: number) => void): void => {
    const present: number[] = [];
    for (const word of document) {
      const place = places[word];
      if (place < 0) continue;
      if (weights[place] === 0) present.push(place);
      weights[place] += idf[place];
    }
    const sorted = Int32Array.from(present).sort();
    const length = Math.sqrt(sorted.reduce((sum, place) => sum + weights[place] * weights[place], 0));
    for (const place of sorted) {
      put(place, weights[place] / length);
      weights[place] = 0;
    }
  };
}
