import { permute, range, sort } from "d3-array";
import { type LinearSVC, type LinearSVR, permutationImportance, type SVC, type SVR } from "widemargin";
import { SEED } from "../common/recipe.ts";
import type { Label, ModelCard } from "../common/types.ts";
import type { Rows } from "./dataset.ts";
import { countsOf, pickRows, sourcesOf, thin } from "./matrix.ts";

export type Fitted = SVC<Label> | SVR | LinearSVC<Label> | LinearSVR;

/** Multiplications that all the shuffles may cost: about a second's worth. */
const MOST_WORK = 4e9;
/** What copying a value costs, in those multiplications. */
const COPY_WORK = 100;
const ROWS = { least: 200, most: 2000 };
const MOST_REPEATS = 10;
const MOST_SHUFFLED = 100;
const MOST_WORDS = 10;

/** A name with a bar's length, and how far that varies. */
export interface Weighed {
  readonly name: string;
  readonly value: number;
  readonly spread?: number;
}

export interface Importance {
  /** By how much the score falls when each is shuffled, most first. */
  readonly columns: readonly Weighed[];
  readonly rows: number;
  readonly repeats: number;
  /** How many columns there are. Of a wide table, only those that seemed most telling in training are shuffled. */
  readonly total: number;
}

/** As many shuffles of the held-out rows as are quick. With `balanced`, the score is the mean recall. */
export async function importanceOf(
  model: Fitted,
  test: Rows,
  balanced: boolean,
  { supportVectors }: ModelCard,
  telling?: readonly number[],
): Promise<Importance> {
  const all = sourcesOf(model.schema, model.columns);
  const isTelling = ({ start, end }: (typeof all)[number]) =>
    telling?.some((column) => column >= start && column < end) ?? true;
  const sources = all.length > MOST_SHUFFLED ? all.filter(isTelling).slice(0, MOST_SHUFFLED) : all;
  const stored = "indptr" in test.X ? test.X.data.length / test.y.length : model.columns;
  const affordable = MOST_WORK / (sources.length * (supportVectors + COPY_WORK) * (stored + 10));
  const rows = thin(
    range(test.y.length),
    Math.round(Math.min(Math.max(affordable / 3, ROWS.least), ROWS.most)),
  );
  const repeats = Math.min(Math.ceil(affordable / rows.length), MOST_REPEATS);
  const y = permute(test.y, rows);
  const counts = countsOf(y);
  const found = await permutationImportance(model as SVC<Label>, pickRows(test.X, rows), y, {
    features: sources.map(({ name, start }) => (model.schema ? name : String(start))),
    sampleWeight: balanced ? y.map((label) => 1 / (counts.get(label) ?? 1)) : undefined,
    repeats,
    seed: SEED,
  });
  const columns = found.map(({ importance, deviation }, at) => ({
    name: sources[at].name,
    value: importance,
    spread: repeats > 1 ? deviation : undefined,
  }));
  return { columns: sort(columns, ({ value }) => -value), rows: rows.length, repeats, total: all.length };
}

/** The words that speak most for a class, or for a higher or lower amount. */
export interface WordList {
  readonly title: string;
  readonly words: readonly Weighed[];
}

export function wordsOf(model: LinearSVC<Label> | LinearSVR): WordList[] {
  const texts = sourcesOf(model.schema, model.columns).filter(({ terms }) => terms);
  const heaviest = (title: string, coef: Float64Array, sign = 1) => {
    const all = texts.flatMap(({ name, start, terms = [] }) =>
      terms.map((term, at) => ({
        name: texts.length > 1 ? `${term} (${name})` : term,
        value: sign * coef[start + at],
      })),
    );
    // A part of a word starts with "#".
    const words = all.filter(({ name, value }) => value > 0 && name[0] !== "#");
    return { title, words: sort(words, ({ value }) => -value).slice(0, MOST_WORDS) };
  };
  if (model.kind === "LinearSVR") return [heaviest("lower", model.coef, -1), heaviest("higher", model.coef)];
  return model.classes.map((label) => heaviest(String(label), model.weightsOf(label).coef));
}
