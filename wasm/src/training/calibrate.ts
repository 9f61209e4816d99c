/** What a fit learns from rows that its folds did not see: probabilities, and where to decide. */
import { SvmError, show } from "../common/errors.ts";
import { allocate, checkLimit, limits } from "../common/limits.ts";
import type { CutGoal, HeldOutValues } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { invalidOption } from "../input/options.ts";
import { rowsWhere } from "../input/rows.ts";
import { evaluateRows, usePredictor } from "../prediction/evaluate.ts";
import { contests, type ModelData, pairNumber } from "../prediction/model-data.ts";
import { rowsOf } from "./dataset.ts";
import type { Dataset, Spec } from "./estimator.ts";
import { DEFAULT_FOLDS, type Fold, type Folding, makeFolds, ROWS_PER_TURN } from "./folds.ts";
import { inTurns } from "./in-turns.ts";
import type { Settings } from "./settings.ts";

/** Decision values held at once. */
const BATCH_VALUES = 2 ** 20;
/** Holding out a row of a smaller class takes so much of the class that f turns against it. */
const LEAST_CLASS_ROWS = 5;

/** Values of f, whether each is on the positive side, and their weights. */
type Sample = [values: Float64Array, isPositive: Float64Array, weights: Float64Array];

/** The option that asks for a cut-off, and the cut-off's goal. All but a threshold keep a share of some scores. */
function ruleOf({
  threshold,
  reject,
  falseAlarms,
  coverage,
}: Settings): [option: string, CutGoal, level: number] | undefined {
  if (threshold)
    return [
      "threshold",
      ...((threshold === "f1" ? [threshold, 1] : Object.entries(threshold)[0]) as [CutGoal, number]),
    ];
  if (coverage) return ["coverage", "recall", coverage];
  const missed = reject ?? falseAlarms;
  return missed ? [reject ? "reject" : "falseAlarms", "recall", 1 - missed] : undefined;
}

export const isCalibrated = (settings: Settings): boolean =>
  settings.probability || ruleOf(settings) !== undefined;

/** Rows count by `sampleWeight` alone, so that probabilities and rates are true frequencies whatever the class weights. */
export class Calibration {
  readonly want: HeldOutValues;
  /** Each machine's classes, and how many values a row has. */
  readonly #contests: ReturnType<typeof contests>;
  readonly #width: number;
  /** For each step of the path, the held-out values of every row. */
  readonly #values: Float64Array[];
  /** The rows of each class that count: those that a fold tests, or all of a class that none does. */
  readonly #members: number[][];

  static async plan(dataset: Dataset, spec: Spec, settings: Settings): Promise<Calibration> {
    const { sampleWeight, classes, tagSets, folding } = dataset;
    const leastRows = classes && !tagSets ? (settings.probability ? LEAST_CLASS_ROWS : 2) : 0;
    const counts = (row: number): boolean => sampleWeight?.[row] !== 0;
    const foldsBy = async (way: Folding): Promise<Fold[]> =>
      (await inTurns(makeFolds(rowsOf(dataset), way, settings.seed, leastRows)))
        .map((fold) => ({ ...fold, test: sampleWeight ? fold.test.filter(counts) : fold.test }))
        .filter(({ test, train }) => test.length && (!train || train.some(counts)));
    const given = await foldsBy(folding);
    // A search's own list of folds may leave none inside one of them.
    const folds = given.length || !Array.isArray(folding) ? given : await foldsBy(DEFAULT_FOLDS);
    await nextTurn();
    return new Calibration(dataset, spec, settings, folds);
  }

  private constructor(
    private readonly dataset: Dataset,
    private readonly spec: Spec,
    private readonly settings: Settings,
    readonly folds: readonly Fold[],
  ) {
    const { X, classes, targets, sampleWeight } = dataset;
    const classCount = classes?.length ?? 2;
    this.#contests = contests(classCount, spec.oneVsRest);
    this.want = settings.reject ? (settings.probability ? "decisionValues" : "classScores") : "pairValues";
    const ownPairs = spec.oneVsRest ? classCount : classCount - 1;
    this.#width = { decisionValues: this.#contests.length, classScores: classCount, pairValues: ownPairs }[
      this.want
    ];
    checkLimit(X.rows * this.#width, limits.values, "held-out values to calibrate by", "Use fewer rows.");
    this.#values = spec.path.map(() => allocate(X.rows * this.#width).fill(NaN));

    const classOf = (row: number): number => (classes ? (targets as Float64Array)[row] : 0);
    const [isTested, hasTests] = [new Uint8Array(X.rows), new Uint8Array(spec.classCount || 1)];
    for (const { test } of folds) for (const row of test) isTested[row] = hasTests[classOf(row)] = 1;
    this.#members = Array.from(hasTests, () => []);
    for (let row = 0; row < X.rows; row++)
      if (sampleWeight?.[row] !== 0 && (isTested[row] || !hasTests[classOf(row)]))
        this.#members[classOf(row)].push(row);
  }

  record(fold: number, step: number, heldOut: Float64Array | undefined): void {
    const [width, values] = [this.#width, this.#values[step]];
    if (!heldOut) return;
    this.folds[fold].test.forEach((row, i) => {
      for (let slot = 0; slot < width; slot++) values[row * width + slot] = heldOut[i * width + slot];
    });
  }

  /** Whether a row has the values of its own class's pairs alone. */
  get #byOwnPairs(): boolean {
    return this.want === "pairValues" && this.#contests.length > 1 && !this.spec.oneVsRest;
  }

  /** Where no fold gave a value, the final model's own stands in. Platt's softened targets keep that modest. */
  async #completed(heldOut: Float64Array, model: ModelData): Promise<Float64Array> {
    const [width, machines, { X, texts, targets }] = [this.#width, model.machines.length, this.dataset];
    const counted = Int32Array.from(this.#members.flat());
    await nextTurn();
    const lacking = counted.filter((row) => {
      for (let slot = 0; slot < width; slot++) if (Number.isNaN(heldOut[row * width + slot])) return true;
      return false;
    });
    const [values, batch] = [lacking.length ? heldOut.slice() : heldOut, Math.ceil(BATCH_VALUES / machines)];
    const machineAt = (own: number, slot: number): number =>
      this.#byOwnPairs ? pairNumber(Math.min(own, slot), slot < own ? own : slot + 1, width + 1) : slot;
    for (let from = 0; from < lacking.length; from += batch) {
      const rows = lacking.subarray(from, from + batch);
      const own = await evaluateRows(
        model,
        texts?.strings ?? X,
        rows,
        "decisionValues",
        this.settings.signal,
      );
      rows.forEach((row, i) => {
        for (let slot = 0; slot < width; slot++)
          if (Number.isNaN(values[row * width + slot]))
            values[row * width + slot] = own[i * machines + machineAt((targets as Float64Array)[row], slot)];
      });
    }
    return values;
  }

  /** The finite values of some classes' rows. */
  async #sample(
    sides: Iterable<number>,
    valueAt: (row: number, side: number) => number,
    isPositive = (_: number) => true,
  ): Promise<Sample> {
    const size = [...sides].reduce((sum, side) => sum + this.#members[side].length, 0);
    const sample = [allocate(size), allocate(size), allocate(size)];
    let at = 0;
    await nextTurn();
    this.settings.signal?.throwIfAborted();
    for (const side of sides) {
      const sign = Number(isPositive(side));
      for (const row of this.#members[side]) {
        sample[0][at] = valueAt(row, side);
        sample[1][at] = sign;
        sample[2][at] = this.dataset.sampleWeight?.[row] ?? 1;
        if (Number.isFinite(sample[0][at]) && ++at % ROWS_PER_TURN === 0) await nextTurn();
      }
    }
    return sample.map((list) => list.subarray(0, at)) as Sample;
  }

  #sampleOf(machine: number, values: Float64Array): Promise<Sample> {
    const [[a, b], width, byOwnPairs, { tagSets }] = [
      this.#contests[machine],
      this.#width,
      this.#byOwnPairs,
      this.dataset,
    ];
    const slotOf = (side: number): number => (byOwnPairs ? (side === b ? (a as number) : b - 1) : machine);
    return this.#sample(
      a === undefined ? [...this.#members.keys()] : [a, b],
      (row, side) => values[row * width + slotOf(side)],
      (side) => (tagSets ? tagSets[side].includes(b) : side === b),
    );
  }

  /** Platt scaling: A and B for each machine. */
  async sigmoids(step: number, model: ModelData): Promise<Float64Array> {
    const values = await this.#completed(this.#values[step], model);
    const sigmoids = new Float64Array(2 * model.machines.length);
    for (const machine of model.machines.keys()) {
      const sample = await this.#sampleOf(machine, values);
      sigmoids.set(
        predictorsOf(model.kind).withNative((native) => native.fitSigmoid(...sample)),
        2 * machine,
      );
    }
    return sigmoids;
  }

  /** Where to decide, given the model with any sigmoids. It throws if the rows allow no such rule. */
  async rule(step: number, model: ModelData): Promise<Partial<ModelData>> {
    const rule = ruleOf(this.settings);
    if (!rule) return {};
    const [values, { classes = [], targets }, all] = [
      this.#values[step],
      this.dataset,
      [...this.#members.keys()],
    ];
    const cut = (sample: Sample, label?: unknown): number => cutOff(model, sample, rule, label);
    if (rule[0] === "coverage")
      return {
        halfWidth: Math.abs(
          cut(await this.#sample(all, (row) => -Math.abs(values[row] - (targets as Float64Array)[row]))),
        ),
      };
    if (rule[0] === "falseAlarms")
      return {
        cutoffs: Float64Array.of(
          cut(await this.#sample(all, (row) => values[row])) * Math.abs(model.machines[0].intercept) + 0,
        ),
      };
    if (rule[0] === "reject") {
      const scores = model.sigmoids ? usePredictor(model, (predictor) => predictor.scoresOf(values)) : values;
      const top = (row: number): number =>
        Math.max(...scores.subarray(row * classes.length, (row + 1) * classes.length));
      return { rejectBelow: cut(await this.#sample(all, top)) };
    }
    const cutoffs = new Float64Array(model.machines.length);
    for (const [machine, [, positive]] of this.#contests.entries())
      cutoffs[machine] = cut(await this.#sampleOf(machine, values), classes[positive]);
    return { cutoffs };
  }
}

/** `label` is that of the positive rows, if not all are. */
function cutOff(
  { kind, multilabel }: ModelData,
  sample: Sample,
  [option, goal, level]: [string, CutGoal, number],
  label: unknown,
): number {
  const rows = rowsWhere(sample[1].length, (row) => sample[1][row] === 1).length;
  // The best F1 of a few rows is mostly chance, so a rare tag keeps the cut-off of its machine.
  if (goal === "f1" && multilabel && rows < LEAST_CLASS_ROWS) return 0;
  // A new row is the lowest of n + 1 by a chance of 1 / (n + 1).
  const needed = level < 1 ? Math.ceil(level / (1 - level) - 1e-6) : 1;
  const whose = label === undefined ? "" : ` of ${show(label)}`;
  if (rows < needed)
    throw new SvmError(
      "invalid-data",
      `This ${option} needs at least ${needed} held-out rows${whose}, and there are ${rows}.`,
      {
        remedy: "Add rows, or ask for a rate that is further from certainty.",
        option,
        limit: needed,
      },
    );
  const [value, reached] = predictorsOf(kind).withNative((native) =>
    native.chooseCutOff(...sample, goal, level),
  );
  if (goal !== "precision" || reached >= level) return value + 0;
  const limit = Math.floor(1e4 * reached) / 1e4;
  throw invalidOption(
    option,
    `No cut-off gives a precision of ${level}${whose.replace("of", "for")} on held-out rows. The best is ${limit}.`,
    { limit },
  );
}
