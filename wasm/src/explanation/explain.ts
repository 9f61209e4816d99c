import { SvmError, show } from "../common/errors.ts";
import { checkLimit, limits } from "../common/limits.ts";
import type { Input, Label, PredictOptions } from "../common/types.ts";
import * as v from "../common/validators.ts";
import type { Matrix } from "../engine/native.ts";
import { nextTurn } from "../engine/slices.ts";
import { matrixOf } from "../features/input.ts";
import { readMatrix } from "../input/matrix.ts";
import { CALLBACK, checkOptions, invalidOption, type Rules, SEED, SIGNAL } from "../input/options.ts";
import { rowsFrom, selectRows, widen } from "../input/rows.ts";
import { listLabels } from "../input/targets.ts";
import { wholeFrom } from "../input/values.ts";
import { mean } from "../metrics/scores.ts";
import type { BaseModel } from "../models/model.ts";
import { evaluateRows, fillerOf, modelForWidth } from "../prediction/evaluate.ts";
import { type ModelData, machineNumber } from "../prediction/model-data.ts";
import { exactMethod } from "./exact.ts";
import { eachAlone, type Game, type Method, modelData, playersOf } from "./game.ts";
import { sampledMethod } from "./sampled.ts";
import { byWord, onTermsInUse } from "./words.ts";

export interface ExplainOptions extends Omit<PredictOptions, "workers"> {
  /** Typical rows to compare with, in any form that X may have. Time grows with them, and 20 to 100 are usual. Text needs none. */
  background?: Input | undefined;
  /** The class or tag to explain, in place of the one with the highest score. */
  label?: Label | undefined;
  /** Unless the kernel is linear or RBF: the orders of the columns to try for each row. @default 256 */
  samples?: number | undefined;
  /** Seeds those orders. @default 0 */
  seed?: number | undefined;
}

export interface Explanation {
  /** The mean of f over the background. With the effects, it sums to the row's f. */
  readonly base: number;
  /** For each column in order, or for each word that has one, its Shapley value. */
  readonly effects: { readonly name: string; readonly effect: number }[];
  /** With tags, more than two classes or the option `label`: what a positive effect speaks for. */
  readonly label?: Label;
  /** The best of the other classes, for which a negative effect speaks. A tag has none. */
  readonly against?: Label;
}

const RULES: Rules = {
  background: [v.unknown(), "rows"],
  label: [v.unknown(), "a class"],
  samples: [wholeFrom(1), "a whole number from 1"],
  seed: SEED,
  signal: SIGNAL,
  onProgress: CALLBACK,
};
/** These many rows share the work on the background. */
const BATCH_ROWS = 16;

const readRows = (data: ModelData, X: Input): Matrix => readMatrix(matrixOf(X, data.schema), fillerOf(data));

function readBackground(data: ModelData, given: Input | undefined): Matrix {
  const remedy = "Give some typical rows, such as 20 of the training rows.";
  try {
    const rows = readRows(data, given ?? []);
    if (rows.rows) modelForWidth(data, rows.columns);
    if (rows.rows) return rows;
  } catch (cause) {
    if ((cause as SvmError).code !== "invalid-data") throw cause;
    // Only the first is the argument's name. Another may be in a column's name or a value.
    throw invalidOption("background", (cause as SvmError).message.replace(/(?<!")\bX\b/, "background"), {
      cause,
    });
  }
  throw invalidOption("background", "explain needs background rows, against which effects are measured.", {
    remedy,
  });
}

/** The rows of each contest, which is the numbers of a class and of its rival; or of a tag; or nothing, for the one f. */
async function contestsOf(
  data: ModelData,
  X: Matrix,
  { label, signal }: ExplainOptions,
): Promise<Map<string, number[]>> {
  const { classes = [], multilabel, machines, tieOrder } = data;
  const asked = classes.indexOf(label as Label);
  if (label !== undefined && asked < 0)
    throw invalidOption(
      "label",
      classes.length
        ? `label must be one of ${listLabels(classes)}, not ${show(label)}.`
        : "label is for classifiers.",
    );
  const rows = rowsFrom(0, X.rows);
  if (asked < 0 && !multilabel && machines.length === 1) return new Map([["[]", [...rows]]]);
  // An imported model decides by f, whatever its probabilities.
  const scores = await evaluateRows(
    data,
    X,
    rows,
    tieOrder && data.oneVsRest ? "decisionValues" : "classScores",
    signal,
  );
  const contests = new Map<string, number[]>();
  for (const row of rows) {
    const score = (number: number): number =>
      number === asked ? Infinity : scores[row * classes.length + number];
    const ranked = [...(tieOrder ?? classes.keys())].sort((a, b) => score(b) - score(a));
    const key = JSON.stringify(ranked.slice(0, multilabel ? 1 : 2));
    if (!contests.get(key)?.push(row)) contests.set(key, [row]);
  }
  return contests;
}

/** The model with just the machines that set class a against class b, and the sign of each one's f. */
function machinesOf(data: ModelData, [a = 0, b]: number[]): [data: ModelData, signs: number[]] {
  const isPair = b !== undefined && !data.oneVsRest;
  const numbers = isPair
    ? [machineNumber(data, Math.min(a, b), Math.max(a, b))]
    : b === undefined
      ? [a]
      : [a, b];
  const machines = numbers.map((number) => data.machines[number]);
  return [{ ...data, machines, needsDouble: true }, isPair ? [Math.sign(a - b)] : [1, -1]];
}

/** The base of a signed sum of machines, and the method for its effects. */
async function prepare(whole: Game, signs: number[], { samples = 256, seed = 0, signal }: ExplainOptions) {
  const { data, background, players } = whole;
  const isExact = data.params.kernel === "linear" || data.params.kernel === "rbf";
  const methods: Method[] = [];
  let base = 0;
  for (const [at, machine] of data.machines.entries()) {
    const game = { ...whole, data: { ...data, machines: [machine] } };
    const f = await evaluateRows(
      game.data,
      background,
      rowsFrom(0, background.rows),
      "decisionValues",
      signal,
    );
    base += signs[at] * mean(f);
    methods.push(isExact ? await exactMethod(game) : sampledMethod(game, samples, seed));
  }
  const method: Method = async (X) => {
    const sums = Array.from({ length: X.rows }, () => new Float64Array(players.names.length));
    for (const [at, own] of methods.entries())
      for (const [row, effects] of (await own(X)).entries())
        for (let j = 0; j < effects.length; j++) sums[row][j] += signs[at] * effects[j];
    return sums;
  };
  return { base, method };
}

/**
 * The reasons for each row's prediction: how far each column moves f from its mean over the background.
 * They are exact for linear models and the RBF kernel, and sampled for others.
 * @example
 * const [{ base, effects }] = await explain(model, [row], { background: X.slice(0, 20) });
 */
export async function explain(model: BaseModel, X: Input, options?: ExplainOptions): Promise<Explanation[]> {
  const given = modelData(model, "explain");
  const settings = checkOptions<ExplainOptions>(options, RULES, "explain");
  const { signal, onProgress } = settings;
  const pause = () => signal?.throwIfAborted() ?? nextTurn();
  signal?.throwIfAborted();
  const text = given.schema?.features.length === 1 ? given.schema.features[0] : undefined;
  const terms = text?.terms;
  const [read, typical] = [readRows(given, X), readBackground(given, settings.background ?? (terms && [""]))];
  const data = modelForWidth(modelForWidth(given, read.rows ? read.columns : given.columns), typical.columns);
  const [rows, background] = [widen(read, data.columns), widen(typical, data.columns)];
  const players = terms ? eachAlone(terms) : playersOf(data.schema, data.columns);
  if (!terms)
    checkLimit(
      rows.rows * players.names.length,
      limits.kernelValues,
      "effects to work out",
      "Ask for fewer rows at a time.",
    );
  const named = terms
    ? byWord(text, X, settings.background)
    : (names: readonly string[], effects: Float64Array) =>
        names.map((name, j) => ({ name, effect: effects[j] }));

  const explanations = new Array<Explanation>(rows.rows);
  let done = 0;
  for (const [key, members] of rows.rows ? await contestsOf(data, rows, settings) : []) {
    const contest: number[] = JSON.parse(key);
    const [label, against] = contest.map((number) => data.classes?.[number]);
    const sides = { ...(contest.length > 0 && { label }), ...(contest.length > 1 && { against }) };
    const [sided, signs] = machinesOf(data, contest);
    const whole = { data: sided, background, players, pause };
    let prepared: Awaited<ReturnType<typeof prepare>> | undefined;
    for (let from = 0; from < members.length; from += BATCH_ROWS) {
      await pause();
      const batch = members.slice(from, from + BATCH_ROWS);
      const some = selectRows(rows, batch);
      const [game, own] = (terms && onTermsInUse(whole, some)) ?? [whole, some];
      if (!prepared || game !== whole) prepared = await prepare(game, signs, settings);
      const [{ base }, sums] = [prepared, await prepared.method(own)];
      for (const [at, row] of batch.entries()) {
        if (!Number.isFinite(mean(sums[at])))
          throw new SvmError(
            "numerical",
            `The effects of row ${row} overflow double precision. Check its units.`,
            { row },
          );
        explanations[row] = { base, effects: named(game.players.names, sums[at], row), ...sides };
      }
      done += batch.length;
      onProgress?.({ fraction: done / rows.rows });
    }
  }
  if (!done) onProgress?.({ fraction: 1 });
  return explanations;
}
