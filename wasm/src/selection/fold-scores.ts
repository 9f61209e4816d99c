import { allocate } from "../common/limits.ts";
import { rowsWhere, selectRows } from "../input/rows.ts";
import { mean } from "../metrics/scores.ts";
import type { Plan } from "./plan.ts";
import type { HeldOut, Scorer, Truth } from "./scoring.ts";

/** Joins what was said of each fold, in row order. A row that no fold tests has NaN, and one that several do has the last. */
export function inRowOrder({ dataset, folds }: Plan, byFold: readonly HeldOut[]): HeldOut {
  const join = (member: keyof HeldOut): Float64Array | undefined => {
    const width = (byFold[0][member]?.length ?? 0) / folds[0].test.length;
    if (!width) return undefined;
    const all = allocate(dataset.X.rows * width).fill(NaN);
    folds.forEach(({ test: rows }, fold) => {
      const values = byFold[fold][member] as Float64Array;
      for (let i = 0; i < rows.length; i++)
        for (let k = 0; k < width; k++) all[rows[i] * width + k] = values[i * width + k];
    });
    return all;
  };
  return {
    predicted: join("predicted") as Float64Array,
    classScores: join("classScores"),
    probabilities: join("probabilities"),
  };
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
    predicted: ofPlaces(heldOut.predicted),
    classScores: heldOut.classScores && ofPlaces(heldOut.classScores),
    probabilities: heldOut.probabilities && ofPlaces(heldOut.probabilities),
  });
}

/** Each fold's score, and their mean. If a fold is too small to have one, all of the rows are scored together. */
export function scoreFolds(plan: Plan, byFold: readonly HeldOut[]): { score: number; scores: number[] } {
  const scores = plan.folds.map(({ test }, fold) => scoreRows(plan, test, byFold[fold]));
  const score = mean(scores.filter((own) => own !== undefined));
  const together = () => {
    const rows = plan.dataset.X.rows;
    const tested = Int32Array.from(new Set(plan.folds.flatMap(({ test }) => [...test]))).sort();
    const tables = Object.entries(inRowOrder(plan, byFold)).map(([name, table]) => [
      name,
      table && select(table, rows, tested),
    ]);
    return scoreRows(plan, tested, Object.fromEntries(tables));
  };
  return {
    score: Number.isNaN(score) ? (together() as number) : score,
    scores: scores.map((own) => own ?? NaN),
  };
}
