import { allocate } from "../common/limits.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { rowsWhere } from "../input/rows.ts";
import { evaluateRows } from "../prediction/evaluate.ts";
import { contests, type ModelData, pairNumber } from "../prediction/model-data.ts";
import type { Dataset } from "./dataset.ts";
import type { Spec } from "./estimator.ts";
import { dealFolds, ROWS_PER_TURN, shuffledClassesInTurns } from "./folds.ts";

const FOLDS = 5;
/** Decision values held at once. */
const BATCH_VALUES = 2 ** 20;

/**
 * Platt scaling: a sigmoid for each machine, fitted to decision values from models that did not see the row.
 * Rows count by `sampleWeight` alone, so that probabilities estimate true frequencies whatever the class weights.
 */
export class Calibration {
  private readonly targets: Float64Array;
  /** How many machines each row has a part in. */
  private readonly width: number;
  /** For each step of the path, the `"pairValues"` of every row. */
  private readonly values: Float64Array[];

  static async plan(dataset: Dataset, spec: Spec, seed: number): Promise<Calibration> {
    const { X, sampleWeight } = dataset;
    const targets = spec.targets as Float64Array;
    await nextTurn();
    const groups = await shuffledClassesInTurns(
      rowsWhere(X.rows, (row) => sampleWeight?.[row] !== 0),
      targets,
      seed,
    );
    await nextTurn();
    // Holding out a row of a tiny class takes so much of the class that f turns against it. Such rows stay in.
    const folds = dealFolds(
      groups.filter((group) => group.length >= FOLDS),
      FOLDS,
      X.rows,
    );
    return new Calibration(
      dataset,
      spec,
      folds,
      groups.sort(([a], [b]) => targets[a] - targets[b]),
    );
  }

  private constructor(
    private readonly dataset: Dataset,
    private readonly spec: Spec,
    readonly folds: readonly Int32Array[],
    /** The rows of each class that have weight. */
    private readonly members: readonly number[][],
  ) {
    this.targets = spec.targets as Float64Array;
    this.width = spec.oneVsRest ? spec.classCount : spec.classCount - 1;
    this.values = spec.path.map(() => allocate(dataset.X.rows * this.width).fill(NaN));
  }

  record(fold: number, step: number, heldOut: Float64Array | undefined): void {
    const [width, values] = [this.width, this.values[step]];
    if (!heldOut) return;
    this.folds[fold].forEach((row, i) => {
      for (let slot = 0; slot < width; slot++) values[row * width + slot] = heldOut[i * width + slot];
    });
  }

  private machineAt(own: number, slot: number): number {
    const { classCount, oneVsRest } = this.spec;
    if (oneVsRest) return slot;
    return slot < own ? pairNumber(slot, own, classCount) : pairNumber(own, slot + 1, classCount);
  }

  /** Where no fold gave a value, the final model's own stands in. Platt's softened targets keep that modest. */
  private async complete(values: Float64Array, model: ModelData, signal?: AbortSignal): Promise<void> {
    const { width, targets, dataset } = this;
    const lacking = rowsWhere(targets.length, (row) => {
      for (let slot = 0; slot < width; slot++)
        if (Number.isNaN(values[row * width + slot])) return dataset.sampleWeight?.[row] !== 0;
      return false;
    });
    const machines = model.machines.length;
    const batch = Math.ceil(BATCH_VALUES / machines);
    for (let from = 0; from < lacking.length; from += batch) {
      const rows = lacking.subarray(from, from + batch);
      const own = await evaluateRows(model, dataset.X, rows, "decisionValues", signal);
      rows.forEach((row, i) => {
        for (let slot = 0; slot < width; slot++)
          if (Number.isNaN(values[row * width + slot]))
            values[row * width + slot] = own[i * machines + this.machineAt(targets[row], slot)];
      });
    }
  }

  /** A and B for the machine that has class b on its positive side, and class a or the rest on the other. */
  private async sigmoid(values: Float64Array, a: number | undefined, b: number): Promise<Float64Array> {
    const { width, members, dataset } = this;
    const sides = a === undefined ? [...members.keys()] : [a, b];
    const size = sides.reduce((sum, side) => sum + members[side].length, 0);
    const [f, isPositive, weights] = [allocate(size), allocate(size), allocate(size)];
    let at = 0;
    for (const side of sides) {
      const slot = a === undefined ? b : side === b ? a : b - 1;
      for (const row of members[side]) {
        f[at] = values[row * width + slot];
        isPositive[at] = Number(side === b);
        weights[at++] = dataset.sampleWeight?.[row] ?? 1;
        if (at % ROWS_PER_TURN === 0) await nextTurn();
      }
    }
    return predictorsOf(dataset.estimator.kind).withNative((native) =>
      native.fitSigmoid(f, isPositive, weights),
    );
  }

  /** One machine at a time, so that the event loop keeps turning. */
  async sigmoids(step: number, model: ModelData, signal?: AbortSignal): Promise<Float64Array> {
    await nextTurn();
    await this.complete(this.values[step], model, signal);
    const sigmoids = new Float64Array(2 * model.machines.length);
    for (const [machine, [a, b]] of contests(this.spec.classCount, this.spec.oneVsRest).entries()) {
      await nextTurn();
      signal?.throwIfAborted();
      sigmoids.set(await this.sigmoid(this.values[step], a, b), 2 * machine);
    }
    return sigmoids;
  }
}
