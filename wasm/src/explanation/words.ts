import type { SchemaColumn } from "../common/schema.ts";
import type { Input } from "../common/types.ts";
import type { Matrix } from "../engine/native.ts";
import { finder, tidy } from "../features/cells.ts";
import { Terms, Tokeniser } from "../features/words.ts";
import { isList, isObject } from "../input/values.ts";
import { eachAlone, type Game } from "./game.ts";

/** Under plain weights, a term that is in none of the rows counts for nothing. Without those, time follows the texts' length and not the vocabulary's. */
export function onTermsInUse(game: Game, X: Matrix): [Game, Matrix] | undefined {
  const { data, background, players } = game;
  if (!X.indices || !background.indices || data.scaling || !data.machines[0].weights) return undefined;
  // A matrix needs a column, even if no term is known.
  const used = Int32Array.from(new Set([0, ...X.indices, ...background.indices])).sort();
  const places = new Map(Array.from(used, (column, place) => [column, place]));
  const columns = used.length;
  const narrow = (rows: Matrix): Matrix => ({
    ...rows,
    columns,
    indices: rows.indices?.map((column) => places.get(column) as number),
  });
  const machines = data.machines.map(({ weights = [], ...machine }) => ({
    ...machine,
    weights: Float64Array.from(used, (column) => weights[column]),
  }));
  const supportVectors = { rows: 0, columns, values: new Float64Array() };
  const small = { ...data, columns, machines, supportVectors, origin: undefined, fill: undefined };
  const terms = eachAlone(Array.from(used, (column) => players.names[column]));
  return [{ ...game, data: small, background: narrow(background), players: terms }, narrow(X)];
}

/** Rows of numbers have no text, and their runs of characters keep their own names. */
function textsOf(X: Input | undefined, name: string): string[] {
  const find = finder([name]);
  const textIn = (record: object) => Object.entries(record).find(([key]) => find(tidy(key)) === 0)?.[1];
  return Array.isArray(X)
    ? X.map((row) => String((isObject(row) ? textIn(row) : isList(row) ? "" : row) ?? ""))
    : [];
}

/** Gives a function from the effects of a text's terms to those of its words, in the order of the text. */
export function byWord({ name, grams: { chars } = {} }: SchemaColumn, X: Input, background?: Input) {
  const [wordsOf, runsOf] = [{ words: [1, 1] as const }, { chars }].map((grams) => {
    let found: string[];
    const spell = ({ end }: Terms): void => {
      for (let term = 0; term < end; term += 4) {
        found.push("");
        tokeniser.spell(term, (unit) => (found[found.length - 1] += String.fromCharCode(unit)));
      }
    };
    const tokeniser = new Tokeniser(grams, new Terms(spell));
    return (piece: string) => {
      found = [];
      tokeniser.scan(piece);
      return found;
    };
  });
  function read(texts: readonly string[]) {
    const sums = new Map<string, number>();
    /** For each run of characters, a word for each time that it occurs. */
    const holders = new Map<string, string[]>();
    for (const piece of texts.flatMap((text) => text.split(/\s+/))) {
      const words = wordsOf(piece);
      for (const word of words) sums.set(word, 0);
      for (const run of runsOf(piece)) {
        const touched = words.filter((word) => word.includes(run.slice(1).trim()) || run.includes(word));
        if (!holders.has(run)) holders.set(run, []);
        holders.get(run)?.push(...(touched.length ? touched : words.length ? words : [piece]));
      }
    }
    return { sums, holders };
  }
  // What a text lacks of the background's has an effect too.
  const [texts, lacked] = [textsOf(X, name), read(textsOf(background, name)).holders];
  return (terms: readonly string[], effects: Float64Array, row: number) => {
    const { sums, holders } = read(texts.slice(row, row + 1));
    for (let term = 0; term < terms.length; term++) {
      if (!effects[term]) continue;
      const names =
        holders.get(terms[term]) ??
        lacked.get(terms[term]) ??
        terms[term].trim().split(chars && terms[term][0] === "#" ? "\n" : " ");
      for (const name of names) sums.set(name, (sums.get(name) ?? 0) + effects[term] / names.length);
    }
    return [...sums].flatMap(([name, effect]) => (effect ? { name, effect } : []));
  };
}
