import type { EstimatorName } from "./kinds.ts";
import type { Grams, Schema } from "./schema.ts";

/**
 * A class label. The labels of one problem are all of one type, and come back as they were given. A classifier refuses
 * more than 20 different numbers if some are fractions and most rows have their own: those call for regression.
 */
export type Label = number | string | boolean;

export type { EstimatorName };

/** One flat array, row by row. */
export interface FlatMatrix {
  readonly data: ArrayLike<number>;
  readonly columns: number;
}

/** Compressed sparse rows: row r has the entries from `indptr[r]` up to `indptr[r + 1]`, in any order. Repeats are summed. */
export interface SparseMatrix {
  readonly indptr: ArrayLike<number>;
  /** The column of each entry, from 0. */
  readonly indices: ArrayLike<number>;
  readonly data: ArrayLike<number>;
  readonly columns: number;
}

/** Rows of finite numbers, with NaN for a gap where gaps are filled. Every form gives the same model. */
export type MatrixInput = readonly ArrayLike<number>[] | FlatMatrix | SparseMatrix;

/** What a model answers for: rows; records, if it has a `schema`; or strings, if that is of one column of text. */
export type Input = MatrixInput | readonly object[] | readonly string[];

/** How texts become terms. By default they are single words; `chars` alone leaves words out. */
export interface TextOptions extends Grams {
  /** A term that fewer texts have is left out. @default 1 */
  readonly minCount?: number;
}

/** Rows, by their numbers from 0, to fit a model on and to try it on. */
export interface Split {
  readonly train: ArrayLike<number>;
  readonly test: ArrayLike<number>;
}

/** Which rows are held out together. */
export type Folds =
  /** So many, stratified by class and shuffled by `seed`. */
  | number
  /** The fold of each row. */
  | ArrayLike<number>
  /** A key for each row. Rows with one key stay together, in one of `count` folds: 5 by default. */
  | { readonly groups: ArrayLike<Label>; readonly count?: number | undefined }
  /** So many runs of rows, each tried by a model of those before it, less the last `gap`. */
  | { readonly forward: number; readonly gap?: number | undefined }
  | readonly Split[];

/** What the cut-off for `classes[1]`, or for each tag, is to reach on held-out rows. */
export type Threshold = { readonly recall: number } | { readonly precision: number } | "f1";

/**
 * A kernel of your own: a symmetric function of two rows, after `scaling`, that does not change them. It runs on the
 * calling thread, and its model cannot be saved.
 * @example
 * const laplacian = (a, b) => Math.exp(-a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0));
 * const model = await SVC.fit(X, y, { kernel: laplacian });
 */
export type KernelFunction = (a: Float64Array, b: Float64Array) => number;
export type KernelOption = "linear" | "poly" | "rbf" | "sigmoid" | "precomputed" | KernelFunction;

export type ClassWeight<L extends Label = Label> =
  "balanced" | ReadonlyMap<L, number> | Readonly<Record<string, number>>;

export interface Progress {
  /** An estimate from 0 to 1 that never falls. The last report is 1. */
  readonly fraction: number;
  readonly iterations: number;
  /** How far the fit is from optimal. Training brings it down to `tol`. */
  readonly violation: number;
}

/** The options of `predictAsync` and its like. */
export interface PredictOptions {
  /** Aborting rejects with `signal.reason`. */
  signal?: AbortSignal;
  /** Is told the share of the rows that are done. The last report is 1. */
  onProgress?: (progress: { readonly fraction: number }) => void;
  /** The most workers to use. 0 works on the calling thread, in slices. By default there is one per core. */
  workers?: number;
}

/** Options for `fit`. `undefined` means the default. */
export interface CommonOptions {
  /**
   * How the likeness of two rows is measured. With `"precomputed"`, each row of X holds its kernel values against all
   * the training rows, in fitting and in prediction. Unlike a {@link KernelFunction}'s, that model can be saved.
   * @default "rbf"
   */
  kernel?: KernelOption | undefined;
  /**
   * The scale of the `"rbf"`, `"poly"` and `"sigmoid"` kernels. `"scale"` is 1 / (columns × the variance
   * of all cells, after `scaling`), and `"auto"` is 1 / columns.
   * @default "scale"
   */
  gamma?: number | "scale" | "auto" | undefined;
  /** The power in the `"poly"` kernel, (gamma x·z + coef0)^degree. @default 3 */
  degree?: number | undefined;
  /** The constant in the `"poly"` kernel, and in the `"sigmoid"` kernel, tanh(gamma x·z + coef0). @default 0 */
  coef0?: number | undefined;
  /** How closely training must meet the optimality (KKT) conditions, in units of the decision function. @default 0.001 */
  tol?: number | undefined;
  /**
   * Brings each column to mean 0 and variance 1, or to [-1, 1], by the training rows. The model applies it when it
   * predicts. A constant column is ignored, except by `OneClassSVM`, to which a change in it is a novelty: it is scaled
   * as if one row had been out by 1, or by the constant if that is smaller. Only a kernel of distances, such as RBF,
   * sees that change.
   */
  scaling?: "standard" | "range" | undefined;
  /**
   * Takes NaN as a gap, in training and in prediction, and fills it with the column's mean in training. Without it, NaN
   * is `invalid-data`.
   */
  missing?: "fill" | undefined;
  /** A weight for each row: 2 is the row given twice, and 0 the row left out, also in scaling, fills, `gamma`, `nu` and scores. */
  sampleWeight?: ArrayLike<number> | undefined;
  /** The rows that are held out: to score by, and for `probability`, `threshold`, `reject`, `falseAlarms` and `coverage`. @default 5 */
  folds?: Folds | undefined;
  /** Seeds the folds. Training itself is not random. @default 0 */
  seed?: number | undefined;
  /**
   * An earlier model of this estimator to start from. A close one saves time, and the result is as accurate. A kernel
   * model must come from these rows or the first of them, whose values may have changed. A linear one needs only the
   * same columns, or to be of texts too.
   */
  warmStart?: { readonly kind: EstimatorName; readonly columns: number } | undefined;
  /** Aborting rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  /** Is called from time to time while training runs. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops each pair of classes, or each class of a linear model, after this many steps, with the status `"iteration-limit"`. */
  maxIterations?: number | undefined;
  /** Stops this long after training starts, with the status `"time-limit"`. */
  timeLimitMs?: number | undefined;
  /** The most memory for kernel values in the whole call. It is taken only as needed, and never changes the model. @default 500 */
  cacheSizeMb?: number | undefined;
  /** The most workers to use; by default, one per core. 0 trains on the calling thread, in short slices. */
  workers?: number | undefined;
  /** From `readCsv` or `readRecords`. The model keeps it, and can then predict from records. It implies `missing: "fill"`. */
  schema?: Schema | undefined;
}

export interface ClassifierOptions<L extends Label = Label> extends CommonOptions {
  /**
   * A factor on the weight of each class's rows, as a `Map` or an object keyed by label. `"balanced"` gives every class
   * the same total. It multiplies `sampleWeight`. A class with no weight is left out of `classes`.
   */
  classWeight?: ClassWeight<L> | undefined;
  /**
   * Calibrates `predictProba` on held-out rows, at one more fit for each fold. The largest class weight × probability
   * then decides `predict`, so `classWeight` moves the decision and not the probabilities.
   * @default false
   */
  probability?: boolean | undefined;
  /** For two classes, or tags: moves the cut-off of `predict`. It implies `classWeight: "balanced"`. */
  threshold?: Threshold | undefined;
  /** "None of these": `predict` gives `null` where the best class scores low, as it does for this share of held-out rows. */
  reject?: number | undefined;
}

export interface RegressorOptions extends CommonOptions {
  /** The share of new rows whose y is to lie within `predictInterval`. */
  coverage?: number | undefined;
}

export interface SupportBudgetOptions {
  /**
   * The most support vectors in the model, over all classes: from 2. If the exact solution has more, the
   * status is `"approximate"`, and time and memory grow in proportion to the rows.
   * @default Infinity
   */
  maxSupportVectors?: number | undefined;
}

export interface SVCOptions<L extends Label = Label> extends ClassifierOptions<L>, SupportBudgetOptions {
  /**
   * The price of a row inside the margin: larger values fit the training rows more closely. `Infinity` is the hard
   * margin. @default 1
   */
  C?: number | undefined;
}

export interface NuSVCOptions<L extends Label = Label> extends ClassifierOptions<L> {
  /** In (0, 1]: at most this share of the rows is inside the margin, and at least this share are support vectors. @default 0.5 */
  nu?: number | undefined;
}

export interface SVROptions extends RegressorOptions, SupportBudgetOptions {
  /** The price of an error larger than `epsilon`: larger values fit the training rows more closely. @default 1 */
  C?: number | undefined;
  /**
   * Errors up to this size, in units of y, cost nothing. The default is refused where y varies so little that a
   * constant would fit it.
   * @default 0.1
   */
  epsilon?: number | undefined;
}

export interface NuSVROptions extends RegressorOptions {
  /** The price of an error larger than the `epsilon` that the fit finds. @default 1 */
  C?: number | undefined;
  /** In (0, 1]: at most this share of the rows has such an error, and at least this share are support vectors. @default 0.5 */
  nu?: number | undefined;
}

export interface OneClassSVMOptions extends CommonOptions {
  /** In (0, 1]: at most this share of the training rows is left outside. @default 0.5 */
  nu?: number | undefined;
  /** Moves the boundary of `predict`, so that this share of new, ordinary rows lies outside it. `nu` is then this share by default, or 0.05 if that is more. */
  falseAlarms?: number | undefined;
}

/** What the linear estimators do without: they have no kernel, and `tol` bounds the duality gap. */
type KernelOnly = "kernel" | "gamma" | "degree" | "coef0" | "cacheSizeMb" | "maxSupportVectors";

interface LinearOptions {
  /** The price of the loss: larger values fit the training rows more closely. @default 1 */
  C?: number | undefined;
  /** ½‖w‖², or ‖w‖₁, which leaves many weights at exactly zero. Either includes the intercept. @default "l2" */
  penalty?: "l2" | "l1" | undefined;
  /** The most weights that are not zero, over all classes. Those that matter most are kept, and fitted again. @default Infinity */
  maxWeights?: number | undefined;
  /** How an X of strings becomes terms. */
  text?: TextOptions | undefined;
  /** How far the objective may be above its least possible value, as a share of itself. @default 0.001 */
  tol?: number | undefined;
}

export interface LinearSVCOptions<L extends Label = Label>
  extends Omit<ClassifierOptions<L>, KernelOnly | "tol">,
    LinearOptions {
  /** max(0, 1 − y f)², or the same without the square. @default "squared-hinge" */
  loss?: "squared-hinge" | "hinge" | undefined;
}

export interface LinearSVROptions extends Omit<RegressorOptions, KernelOnly | "tol">, LinearOptions {
  /** max(0, |y − f| − `epsilon`), or its square. @default "epsilon-insensitive" */
  loss?: "epsilon-insensitive" | "squared-epsilon-insensitive" | undefined;
  /** Errors up to this size, in units of y, cost nothing. @default 0 */
  epsilon?: number | undefined;
}

/** The options that a model was fitted with, with defaults filled in. One from a LIBSVM file has no `C`, `nu` or `epsilon`. */
export interface Params {
  readonly kernel: KernelOption;
  readonly gamma: number;
  readonly degree: number;
  readonly coef0: number;
  readonly tol: number;
  /** For a two-class `NuSVC`, the C with which `SVC` gives the same f. */
  readonly C?: number;
  readonly nu?: number;
  /** For `NuSVR`, the value that was fitted. */
  readonly epsilon?: number;
  readonly loss?: Exclude<(LinearSVCOptions | LinearSVROptions)["loss"], undefined>;
  readonly penalty?: "l2" | "l1";
  readonly maxSupportVectors?: number;
  readonly maxWeights?: number;
  readonly scaling?: "standard" | "range";
  readonly missing?: "fill";
  readonly classWeight?: "balanced" | Readonly<Record<string, number>>;
  readonly probability?: boolean;
  readonly threshold?: Threshold;
  readonly reject?: number;
  readonly falseAlarms?: number;
  readonly coverage?: number;
  readonly seed?: number;
}

/** How training ended. Over several pairs of classes: the worst status and violation, and the sums of the rest. */
export interface Summary {
  /**
   * - `"optimal"`: no training row misses its optimality (KKT) condition by more than 2·`tol`. For `LinearSVC` and
   *   `LinearSVR`, `primalObjective` − `dualObjective` ≤ `tol` × `primalObjective`.
   * - `"approximate"`: `maxSupportVectors` or `maxWeights` made the model smaller. Its objective is within a share
   *   `tol` of the best on the vectors or weights that it kept.
   * - `"iteration-limit"`, `"time-limit"`: it was stopped early. The model works but may be poor, so score it. From
   *   1,000 rows up it may be the model of a sample. Its multipliers are within their bounds, and this summary is an
   *   estimate.
   */
  readonly status: "optimal" | "approximate" | "iteration-limit" | "time-limit";
  readonly iterations: number;
  /** How far the fit ended from optimal, in the units of `tol`. */
  readonly violation: number;
  /** The maximised dual: Σa − ½ΣΣaᵢaⱼtᵢtⱼk for `SVC`. */
  readonly dualObjective: number;
  /**
   * The minimised penalty plus loss. For a kernel estimator, both objectives are right to within 2·`tol` × the sum of C
   * × weight over the rows on or inside the margin.
   */
  readonly primalObjective: number;
}
