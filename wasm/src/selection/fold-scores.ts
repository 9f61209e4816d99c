import { allocate } from "../common/limits.ts";
import { rowsWhere, selectRows } from "../input/rows.ts";
import { mean } from "../metrics/scores.ts";
import type { Plan } from "./plan.ts";
import type { HeldOut, Scorer, Truth } from "./scoring.ts";

function mapTables(
  said: HeldOut,
  change: (table: Float64Array, name: keyof HeldOut) => Float64Array,
): HeldOut {
  return {
    predicted: change(said.predicted, "predicted"),
    classScores: said.classScores && change(said.classScores, "classScores"),
    probabilities: said.probabilities && change(said.probabilities, "probabilities"),
  };
}

/** Joins what was said of each fold, in row order. A row that no fold tests has NaN, and one that several do has the last. */
export function inRowOrder({ dataset, folds }: Plan, byFold: readonly HeldOut[]): HeldOut {
  return mapTables(byFold[0], (first, name) => {
    const width = first.length / folds[0].test.length;
    const all = allocate(dataset.X.rows * width).fill(NaN);
    folds.forEach(({ test: rows }, fold) => {
      const values = byFold[fold][name] as Float64Array;
      for (let i = 0; i < rows.length; i++)
        for (let k = 0; k < width; k++) all[rows[i] * width + k] = values[i * width + k];
    });
    return all;
  });
}

/** Some rows of a table that has `rows` of them. */
const select = (values: Float64Array, rows: number, wanted: Int32Array): Float64Array =>
  selectRows({ rows, columns: values.length / rows, values }, wanted).values as Float64Array;

/** Some `targets` in the form of `decisions`. */
export function asDecisions({ tagSets, classes = [] }: Truth, targets: Float64Array): Float64Array {
  if (!tagSets) return targets;
  const flags = allocate(targets.length * classes.length);
  for (const [row, set] of targets.entries())
    for (const tag of tagSets[set]) flags[row * classes.length + tag] = 1;
  return flags;
}

/** The score of those among `rows` that have weight, or `undefined` if none has. */
export function scoreRows(
  { truth, scorer }: { truth: Truth; scorer: Scorer },
  rows: Int32Array,
  heldOut: HeldOut,
): number | undefined {
  const { targets, sampleWeight, classes, tagSets } = truth;
  const weightless = sampleWeight && rows.some((row) => sampleWeight[row] === 0);
  const places = weightless ? rowsWhere(rows.length, (place) => sampleWeight[rows[place]] > 0) : undefined;
  if (places?.length === 0) return undefined;
  const ofPlaces = (values: Float64Array) => (places ? select(values, rows.length, places) : values);
  const ofRows = (perRow: Float64Array) => ofPlaces(select(perRow, perRow.length, rows));
  return scorer.score({
    classes,
    multilabel: tagSets && true,
    truth: asDecisions(truth, ofRows(targets as Float64Array)),
    weights: sampleWeight && ofRows(sampleWeight),
    ...mapTables(heldOut, ofPlaces),
  });
}

/** Each fold's score, and their mean. If a fold is too small to have one, all of the rows are scored together. */
export function scoreFolds(plan: Plan, byFold: readonly HeldOut[]): { score: number; scores: number[] } {
  const scores = plan.folds.map(({ test }, fold) => scoreRows(plan, test, byFold[fold]));
  const score = mean(scores.filter((own) => own !== undefined));
  const together = () => {
    const tested = Int32Array.from(new Set(plan.folds.flatMap(({ test }) => [...test]))).sort();
    const said = mapTables(inRowOrder(plan, byFold), (table) => select(table, plan.dataset.X.rows, tested));
    return scoreRows(plan, tested, said);
  };
  return {
    score: Number.isNaN(score) ? (together() as number) : score,
    scores: scores.map((own) => own ?? NaN),
  };
}
