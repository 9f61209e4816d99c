import { unsupported } from "../common/errors.ts";
import { isLinear } from "../common/kinds.ts";
import type { Schema } from "../common/schema.ts";
import type { EstimatorName, Label, Params, Summary } from "../common/types.ts";
import type { Expansion, Floats, Matrix, Scaling } from "../engine/native.ts";

/** A sum over the model's support vectors, whose numbers ascend in `support`, or a weight vector. */
export interface Machine extends Expansion {
  /** ‖w‖² in feature space. Worked out on demand if absent. */
  readonly normSquared?: number;
  /** The equivalent C of a `NuSVC` pair. */
  readonly C?: number;
  readonly summary?: Summary;
}

/** The w that a fit has already summed for a machine. It stays outside the model, and so out of its files. */
export const summedWeights = /* @__PURE__ */ new WeakMap<Machine, Floats>();

/** Everything that a model is, as plain data. Nothing changes it once a model holds it. */
export interface ModelData {
  readonly kind: EstimatorName;
  /** Sorted. Only classifiers have them. */
  readonly classes?: readonly Label[];
  readonly columns: number;
  /** Rows may be narrower than `columns` (the rest are zeros) or wider (there, the support vectors are zeros). */
  readonly anyWidth?: boolean;
  readonly params: Params;
  /** What a gap in each column stands for, in the caller's units. Without it, a gap is an error. */
  readonly fill?: Float64Array;
  /** `columns` long. It sends the further columns of a wider row to zero. */
  readonly scaling?: Scaling;
  readonly origin?: Float64Array;
  readonly needsDouble: boolean;
  /** In the caller's units, `columns` wide. It has no rows under a precomputed kernel, or if the machines are weights alone. */
  readonly supportVectors: Matrix;
  /** How many rows were given, and which of them each support vector is, ascending. Absent for an imported model. */
  readonly training?: { readonly rows: number; readonly support: Int32Array };
  /** One for each of the `contests` of a classifier, or else just one. */
  readonly machines: readonly Machine[];
  /** Only for more than two classes, or tags. */
  readonly oneVsRest?: boolean;
  /** Whether `classes` are tags, of which a row has any number. */
  readonly multilabel?: boolean;
  /** For each machine of two classes, of one or of tags: the least f on its positive side, in place of 0. */
  readonly cutoffs?: Float64Array;
  /** A row whose largest score is less than this has no class. */
  readonly rejectBelow?: number;
  /** Half the width of a regression's intervals. */
  readonly halfWidth?: number;
  /** A and B for each machine, in P(its positive class) = 1 / (1 + exp(A f + B)). */
  readonly sigmoids?: Float64Array;
  /** `sigmoids` are instead for each class's votes and tie-break, as scikit-learn calibrates pairs. */
  readonly sigmoidsByClass?: boolean;
  /** With `sigmoids`, the largest weight × probability decides. Absent means equal weights. */
  readonly classWeights?: Float64Array;
  /**
   * For an imported model of two classes or `oneVsRest`, which decides as its own program does: the largest f wins,
   * whatever the `sigmoids`, and of equals the first of these class numbers. Otherwise the smallest label wins a tie.
   */
  readonly tieOrder?: Int32Array;
  readonly schema?: Schema;
}

/** The class numbers of each pair, in the order of `machines`. */
export function classPairs(classCount: number): [number, number][] {
  const pairs: [number, number][] = [];
  for (let a = 0; a < classCount; a++) for (let b = a + 1; b < classCount; b++) pairs.push([a, b]);
  return pairs;
}

/** Where the pair of classes a < b stands among `machines`. */
export function pairNumber(a: number, b: number, classCount: number): number {
  return (a * (2 * classCount - a - 1)) / 2 + (b - a - 1);
}

/** The classes on the negative and the positive side of a machine. `undefined` is all of the rest. */
export type Contest = readonly [negative: number | undefined, positive: number];

/** In the order of `machines`: each class against the rest, or the pairs (0,1), (0,2) … (1,2) … */
export function contests(classCount: number, oneVsRest?: boolean): Contest[] {
  return oneVsRest ? Array.from({ length: classCount }, (_, b) => [undefined, b]) : classPairs(classCount);
}

/** Where a contest stands among `machines`; −1 if the model has none for it, or a class number is −1. */
export function machineNumber({ classes = [], oneVsRest }: ModelData, ...[a, b]: Contest): number {
  if (a === undefined) return oneVsRest ? b : -1;
  return oneVsRest || Math.min(a, b) < 0 ? -1 : pairNumber(a, b, classes.length);
}

/** For what needs support vectors. */
export function withRows(data: ModelData, member: string): ModelData {
  const needsNone = (): boolean =>
    !isLinear(data.kind) && !data.machines.some(({ weights }) => weights?.some(Boolean));
  if (supportCount(data) || needsNone()) return data;
  throw unsupported(`${member} needs support vectors, and this model keeps only its weights.`);
}

export function supportCount({ training, supportVectors }: ModelData): number {
  return training?.support.length ?? supportVectors.rows;
}

/** Remembers what `derive` makes of each model, for as long as the model lives. */
export function perModel<Value>(derive: (data: ModelData) => Value): (data: ModelData) => Value {
  const known = new WeakMap<ModelData, Value>();
  return (data) => {
    if (!known.has(data)) known.set(data, derive(data));
    return known.get(data) as Value;
  };
}
