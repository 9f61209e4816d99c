/** What a fit learns from rows that its folds did not see: their decision values, and from those its probabilities. */
import { allocate, checkLimit, limits } from "../common/limits.ts";
import type { HeldOutValues } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { rowsWhere } from "../input/rows.ts";
import { mean } from "../metrics/scores.ts";
import { evaluateRows } from "../prediction/evaluate.ts";
import { contests, type ModelData, pairNumber } from "../prediction/model-data.ts";
import { rowsOf } from "./dataset.ts";
import type { Dataset, Spec } from "./estimator.ts";
import { DEFAULT_FOLDS, type Fold, type Folding, makeFolds, ROWS_PER_TURN } from "./folds.ts";
import { inTurns } from "./in-turns.ts";
import type { Settings } from "./settings.ts";

/** Decision values held at once. */
const BATCH_VALUES = 2 ** 20;
/** Holding out a row of a smaller class takes so much of the class that f turns against it. */
export const LEAST_CLASS_ROWS = 5;

/** Values of f, whether each is on the positive side, and their weights. */
export type Sample = [values: Float64Array, isPositive: Float64Array, weights: Float64Array];

/** Rows count by `sampleWeight` alone, so that probabilities and rates are true frequencies whatever the class weights. */
export class Calibration {
  readonly want: HeldOutValues;
  /** Each machine's classes, and how many values a row has. */
  readonly contests: ReturnType<typeof contests>;
  readonly #width: number;
  /** For each step of the path, the held-out values of every row. */
  readonly values: Float64Array[];
  /** The rows of each class that count: those that a fold tests, or all of a class that none does. */
  readonly #members: number[][];

  static async plan(dataset: Dataset, spec: Spec, settings: Settings): Promise<Calibration> {
    const { sampleWeight, classes, tagSets, folding } = dataset;
    // A cut-off needs every row that can be held out.
    const leastRows =
      classes && !tagSets ? (settings.threshold || settings.reject ? 2 : LEAST_CLASS_ROWS) : 0;
    const counts = (row: number): boolean => sampleWeight?.[row] !== 0;
    const counted = sampleWeight?.filter(Boolean).length ?? dataset.X.rows;
    const foldsBy = async (way: Folding): Promise<Fold[]> =>
      (await inTurns(makeFolds(rowsOf(dataset), way, settings.seed, leastRows)))
        .map((fold) => ({ ...fold, test: sampleWeight ? fold.test.filter(counts) : fold.test }))
        .filter(({ test, train }) => test.length && (train ? train.some(counts) : test.length < counted));
    const given = await foldsBy(folding);
    // A search's own list of folds, or its two groups, may leave none inside one of them.
    const folds = given.length ? given : await foldsBy(DEFAULT_FOLDS);
    await nextTurn();
    return new Calibration(dataset, spec, settings, folds);
  }

  private constructor(
    readonly dataset: Dataset,
    private readonly spec: Spec,
    private readonly settings: Settings,
    readonly folds: readonly Fold[],
  ) {
    const { X, classes, targets, sampleWeight } = dataset;
    const classCount = classes?.length ?? 2;
    this.contests = contests(classCount, spec.oneVsRest);
    this.want = settings.reject ? (settings.probability ? "decisionValues" : "classScores") : "pairValues";
    const ownPairs = spec.oneVsRest ? classCount : classCount - 1;
    this.#width = { decisionValues: this.contests.length, classScores: classCount, pairValues: ownPairs }[
      this.want
    ];
    checkLimit(X.rows * this.#width, limits.values, "held-out values to calibrate by", "Use fewer rows.");
    this.values = spec.path.map(() => allocate(X.rows * this.#width).fill(NaN));

    const classOf = (row: number): number => (classes ? (targets as Float64Array)[row] : 0);
    const [isTested, hasTests] = [new Uint8Array(X.rows), new Uint8Array(spec.classCount || 1)];
    for (const { test } of folds) for (const row of test) isTested[row] = hasTests[classOf(row)] = 1;
    this.#members = Array.from(hasTests, () => []);
    for (let row = 0; row < X.rows; row++)
      if (sampleWeight?.[row] !== 0 && (isTested[row] || !hasTests[classOf(row)]))
        this.#members[classOf(row)].push(row);
  }

  record(fold: number, step: number, heldOut: Float64Array | undefined): void {
    const [width, values] = [this.#width, this.values[step]];
    if (!heldOut) return;
    this.folds[fold].test.forEach((row, i) => {
      for (let slot = 0; slot < width; slot++) values[row * width + slot] = heldOut[i * width + slot];
    });
  }

  /** Whether a row has the values of its own class's pairs alone. */
  get #byOwnPairs(): boolean {
    return this.want === "pairValues" && this.contests.length > 1 && !this.spec.oneVsRest;
  }

  /** Where no fold gave a value, the final model's own stands in. That changes `values`. */
  async complete(values: Float64Array, rows: Int32Array, model: ModelData): Promise<Float64Array> {
    const [width, machines, { X, texts, targets }] = [this.#width, model.machines.length, this.dataset];
    await nextTurn();
    const lacking = rows.filter((row) => {
      for (let slot = 0; slot < width; slot++) if (Number.isNaN(values[row * width + slot])) return true;
      return false;
    });
    const batch = Math.ceil(BATCH_VALUES / machines);
    const machineAt = (own: number, slot: number): number =>
      this.#byOwnPairs ? pairNumber(Math.min(own, slot), slot < own ? own : slot + 1, width + 1) : slot;
    for (let from = 0; from < lacking.length; from += batch) {
      const some = lacking.subarray(from, from + batch);
      const own = await evaluateRows(
        model,
        texts?.strings ?? X,
        some,
        "decisionValues",
        this.settings.signal,
      );
      some.forEach((row, i) => {
        for (let slot = 0; slot < width; slot++)
          if (Number.isNaN(values[row * width + slot]))
            values[row * width + slot] = own[i * machines + machineAt((targets as Float64Array)[row], slot)];
      });
    }
    return values;
  }

  /** The final model's own values, wherever a fold gave one. Only for machines that every row has a value of. */
  async ownValues(values: Float64Array, model: ModelData): Promise<Float64Array> {
    const [width, { X, texts }] = [this.#width, this.dataset];
    const rows = rowsWhere(X.rows, (row) =>
      values.subarray(row * width, (row + 1) * width).some(Number.isFinite),
    );
    const output = this.want === "classScores" ? this.want : "decisionValues";
    const found = await evaluateRows(model, texts?.strings ?? X, rows, output, this.settings.signal);
    const own = values.slice();
    found.forEach((value, at) => {
      const place = rows[Math.floor(at / width)] * width + (at % width);
      if (Number.isFinite(own[place])) own[place] = value;
    });
    return own;
  }

  /** The finite values of some classes' rows. */
  async sample(
    valueAt: (row: number, side: number) => number,
    sides = [...this.#members.keys()],
    isPositive = (_: number) => true,
  ): Promise<Sample> {
    const size = sides.reduce((sum, side) => sum + this.#members[side].length, 0);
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

  sampleOf(machine: number, values: Float64Array): Promise<Sample> {
    const [a, b] = this.contests[machine];
    const [width, byOwnPairs, { tagSets }] = [this.#width, this.#byOwnPairs, this.dataset];
    const slotOf = (side: number): number => (byOwnPairs ? (side === b ? (a as number) : b - 1) : machine);
    return this.sample(
      (row, side) => values[row * width + slotOf(side)],
      a === undefined ? undefined : [a, b],
      (side) => (tagSets ? tagSets[side].includes(b) : side === b),
    );
  }

  /** Platt scaling: A and B for each machine. Its softened targets keep the effect of rows that were not held out modest. */
  async sigmoids(step: number, model: ModelData): Promise<Float64Array> {
    const values = this.values[step].slice();
    for (const rows of this.#members)
      if (rows.length < LEAST_CLASS_ROWS && !this.dataset.tagSets)
        for (const row of rows) values.fill(NaN, row * this.#width, (row + 1) * this.#width);
    await this.complete(values, Int32Array.from(this.#members.flat()), model);
    const sigmoids = new Float64Array(2 * model.machines.length);
    for (const machine of model.machines.keys()) {
      const sample = await this.sampleOf(machine, values);
      // Platt's targets count rows, so weights that sum to 1 would flatten every probability.
      const unit = Math.min(1, mean(sample[2]));
      sample[2] = sample[2].map((weight) => weight / unit);
      sigmoids.set(
        predictorsOf(model.kind).withNative((native) => native.fitSigmoid(...sample)),
        2 * machine,
      );
    }
    return sigmoids;
  }
}
