/** Where a model decides: each rule is a cut-off among held-out scores. */
import { invalidData, show } from "../common/errors.ts";
import type { Params } from "../common/types.ts";
import type { CutGoal } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { invalidOption } from "../input/options.ts";
import { rowsWhere } from "../input/rows.ts";
import { usePredictor } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { type Calibration, LEAST_CLASS_ROWS, type Sample } from "./calibrate.ts";

const OPTIONS = ["threshold", "reject", "falseAlarms", "coverage"] as const;
type RuleOption = (typeof OPTIONS)[number];

/** A fit has at most one. */
export const ruleOption = (given: Pick<Params, RuleOption>) => OPTIONS.find((name) => given[name]);

/** All but a threshold keep a share of some scores. */
function goalOf({ threshold, reject, falseAlarms, coverage }: Params): [CutGoal, level: number] {
  if (threshold === "f1") return [threshold, 1];
  if (threshold) return Object.entries(threshold)[0] as [CutGoal, number];
  return ["recall", coverage ?? 1 - (reject ?? falseAlarms ?? 0)];
}

/** A tag that cannot be told reaches its best F1 by going to nearly every row, which would swamp the others. */
const LEAST_F1 = 0.2;

/** For such a tag, or one whose best F1 is mostly chance: above the held-out rows that lack it (Yang, 2001). */
const cautiousCutOff = ([values, isPositive]: Sample): number =>
  values.reduce((most, value, row) => (isPositive[row] ? most : Math.max(most, value)), 0);

const FOR_FEW_ROWS =
  "Add rows, or ask for a rate that is further from certainty. A fold holds none out if the other rows cannot be fitted, as when a class lies in one group.";

/**
 * Rows that the model scores alike pass or fail together, though each fold scored them a little differently. So they
 * take one value, which is no higher than the model's `own`: a cut-off that counts on them then keeps them all.
 */
function withTies([values, isPositive, weights]: Sample, [own]: Sample): Sample {
  const groups = new Map<number, number[]>();
  for (const [row, score] of own.entries())
    if (isPositive[row] && !groups.get(score)?.push(row)) groups.set(score, [row]);
  const tied = values.slice();
  for (const [score, rows] of groups) {
    const value = Math.min(score, rows.reduce((sum, row) => sum + values[row], 0) / rows.length);
    if (rows.length > 1) for (const row of rows) tied[row] = value;
  }
  return [tied, isPositive, weights];
}

/** `label` is that of the positive rows, if not all are. */
function cutOff({ kind, multilabel, params }: ModelData, sample: Sample, label?: unknown): number {
  const [option, [goal, level]] = [ruleOption(params) as string, goalOf(params)];
  const rows = rowsWhere(sample[1].length, (row) => sample[1][row] === 1).length;
  const isTagF1 = goal === "f1" && multilabel;
  if (isTagF1 && rows < LEAST_CLASS_ROWS) return cautiousCutOff(sample);
  // A new row is the lowest of n + 1 by a chance of 1 / (n + 1).
  const needed = level < 1 ? Math.ceil(level / (1 - level) - 1e-6) : 1;
  const whose = label === undefined ? "" : ` of ${show(label)}`;
  if (rows < needed)
    throw invalidData(
      `This ${option} needs at least ${needed} held-out rows${whose}, and there are ${rows}.`,
      {
        remedy: FOR_FEW_ROWS,
        option,
        limit: needed,
      },
    );
  const [value, reached] = predictorsOf(kind).withNative((native) =>
    native.chooseCutOff(...sample, goal, level),
  );
  if (isTagF1 && reached < LEAST_F1) return cautiousCutOff(sample);
  if (goal !== "precision" || reached >= level) return value + 0;
  const limit = Math.floor(1e4 * reached) / 1e4;
  throw invalidOption(
    option,
    `No cut-off gives a precision of ${level}${whose.replace("of", "for")} on held-out rows. The best is ${limit}.`,
    { limit },
  );
}

async function topScores(calibration: Calibration, values: Float64Array, model: ModelData): Promise<Sample> {
  const [machines, classCount] = [model.machines.length, model.classes?.length ?? 0];
  let scores = values;
  if (model.sigmoids) {
    // A fold has no machines for a class that it did not see.
    const isTested = (row: number) =>
      values.subarray(row * machines, (row + 1) * machines).some(Number.isFinite);
    await calibration.complete(values, rowsWhere(calibration.dataset.X.rows, isTested), model);
    scores = usePredictor(model, (predictor) => predictor.scoresOf(values));
  }
  return calibration.sample((row) => Math.max(...scores.subarray(row * classCount, (row + 1) * classCount)));
}

const TOO_TIGHT =
  "Under this gamma, ordinary held-out rows score as low as any row can, so nothing could be flagged.";

/** The members that hold a model's rule, once it has any sigmoids. It throws if the rows allow no such rule. */
export async function learnRule(
  calibration: Calibration,
  step: number,
  model: ModelData,
): Promise<Partial<ModelData>> {
  const [option, { classes = [], targets = [] }] = [ruleOption(model.params), calibration.dataset];
  const rho = Math.abs(model.machines[0].intercept);
  // A fold gives a one-class f in units of its ρ.
  const values =
    option === "falseAlarms" ? calibration.values[step].map((f) => f * rho) : calibration.values[step];
  let own: Float64Array | undefined;
  async function sample(of: (table: Float64Array) => Promise<Sample>): Promise<Sample> {
    const heldOut = await of(values);
    if (goalOf(model.params)[0] !== "recall") return heldOut;
    own ??= await calibration.ownValues(values, model);
    return withTies(heldOut, await of(own));
  }
  switch (option) {
    case "coverage": {
      const nearness = await sample((f) => calibration.sample((row) => -Math.abs(f[row] - targets[row])));
      return { halfWidth: Math.abs(cutOff(model, nearness)) };
    }
    case "falseAlarms": {
      const cutoff = cutOff(model, await sample((f) => calibration.sample((row) => f[row])));
      // Far from every training row, f is −ρ.
      if (model.params.kernel === "rbf" && cutoff + rho <= 4 * Number.EPSILON * rho)
        throw invalidOption("gamma", TOO_TIGHT, { remedy: "Lower gamma." });
      return { cutoffs: Float64Array.of(cutoff) };
    }
    case "reject":
      return { rejectBelow: cutOff(model, await sample((table) => topScores(calibration, table, model))) };
    case "threshold": {
      const cutoffs = new Float64Array(model.machines.length);
      for (const [machine, [, positive]] of calibration.contests.entries())
        cutoffs[machine] = cutOff(
          model,
          await sample((f) => calibration.sampleOf(machine, f)),
          classes[positive],
        );
      return { cutoffs };
    }
    default:
      return {};
  }
}
