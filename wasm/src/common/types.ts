import type { EstimatorName } from "./kinds.ts";
import type { Grams, Schema } from "./schema.ts";

/** A class label. The labels of one problem are all of one type. */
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

/** A symmetric function of two rows. It must not change them. */
export type KernelFunction = (a: Float64Array, b: Float64Array) => number;
export type KernelOption = "linear" | "poly" | "rbf" | "sigmoid" | "precomputed" | KernelFunction;

export type ClassWeight<L extends Label = Label> =
  "balanced" | ReadonlyMap<L, number> | Readonly<Record<string, number>>;

export interface Progress {
  /** An estimate from 0 to 1 that never falls. The last report is 1. */
  readonly fraction: number;
  readonly iterations: number;
  /** The KKT violation, which training brings down to `tol`. */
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

/** The options that every estimator takes. `undefined` means the default. */
export interface CommonOptions {
  /**
   * With `"precomputed"`, X holds kernel values against the training rows. A model whose kernel is a
   * function cannot be saved.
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
  /** The constant in the `"poly"` and `"sigmoid"` kernels. @default 0 */
  coef0?: number | undefined;
  /** The bound on the KKT violation, in units of f. @default 0.001 */
  tol?: number | undefined;
  /** Brings each column to mean 0 and variance 1, or to [-1, 1]. The model applies it when it predicts. */
  scaling?: "standard" | "range" | undefined;
  /** Takes NaN as a gap, in training and in prediction, and fills it with the column's mean in training. A `schema` implies it. */
  missing?: "fill" | undefined;
  /** A weight for each row: 2 is the row given twice, and 0 the row left out. */
  sampleWeight?: ArrayLike<number> | undefined;
  /** The rows that are held out: to score by, and for `probability`, `threshold`, `reject`, `falseAlarms` and `coverage`. @default 5 */
  folds?: Folds | undefined;
  /** Seeds the folds. Training itself is not random. @default 0 */
  seed?: number | undefined;
  /** An earlier model of this estimator, fitted on these rows or on the first of them, which may have moved. A close one saves time. */
  warmStart?: { readonly kind: EstimatorName; readonly columns: number } | undefined;
  /** Aborting rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops each pair of classes after this many steps, with the status `"iteration-limit"`. */
  maxIterations?: number | undefined;
  /** Stops this long after training starts, with the status `"time-limit"`. */
  timeLimitMs?: number | undefined;
  /** The most memory for kernel values in the whole call. It is taken only as needed. @default 500 */
  cacheSizeMb?: number | undefined;
  /** The most workers to use; by default, one per core. 0 trains on the calling thread, in short slices. */
  workers?: number | undefined;
  /** From `readCsv`. It is kept in the model and in its file. */
  schema?: Schema | undefined;
}

export interface ClassifierOptions<L extends Label = Label> extends CommonOptions {
  /** A factor on the weight of each class's rows. `"balanced"` gives every class the same total. */
  classWeight?: ClassWeight<L> | undefined;
  /** Calibrates `predictProba` on held-out rows. The largest class weight × probability then decides `predict`. @default false */
  probability?: boolean | undefined;
  /** For two classes, or tags: moves the cut-off of `predict`. It implies `classWeight: "balanced"`. */
  threshold?: Threshold | undefined;
  /** `predict` gives `null` where the top score is as low as it is for this share of held-out rows. */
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
  /** The price of slack: larger values fit the training rows more closely. `Infinity` is the hard margin. @default 1 */
  C?: number | undefined;
}

export interface NuSVCOptions<L extends Label = Label> extends ClassifierOptions<L> {
  /** In (0, 1]: at most this share of rows is inside the margin, and at least this share supports it. @default 0.5 */
  nu?: number | undefined;
}

export interface SVROptions extends RegressorOptions, SupportBudgetOptions {
  /** The price of an error beyond the tube. @default 1 */
  C?: number | undefined;
  /** Half the width of the tube in which errors are free, in units of y. @default 0.1 */
  epsilon?: number | undefined;
}

export interface NuSVROptions extends RegressorOptions {
  /** The price of an error beyond the tube. @default 1 */
  C?: number | undefined;
  /** In (0, 1]: at most this share of rows is outside the tube, and at least this share supports it. @default 0.5 */
  nu?: number | undefined;
}

export interface OneClassSVMOptions extends CommonOptions {
  /** In (0, 1]: at most this share of the training rows is left outside. @default 0.5 */
  nu?: number | undefined;
  /** Moves the boundary of `predict`, so that this share of new, ordinary rows lies outside it. */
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
  /** For an X of strings. */
  text?: TextOptions | undefined;
  /** The bound on the duality gap, as a share of the objective. @default 0.001 */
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
  /** Half the width of the tube in which errors are free, in units of y. @default 0 */
  epsilon?: number | undefined;
}

/** The options as resolved. A model read from a LIBSVM file has no `C`, `nu` or `epsilon`. */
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
   * `"optimal"` promises that no training row violates its KKT condition by more than 2·`tol`;
   * or, for `LinearSVC` and `LinearSVR`, that `primalObjective` − `dualObjective` ≤ `tol` × `primalObjective`.
   * `"approximate"` promises the same of the best model on its own support vectors, or its own weights.
   */
  readonly status: "optimal" | "approximate" | "iteration-limit" | "time-limit";
  readonly iterations: number;
  readonly violation: number;
  /** The maximised dual: Σa − ½ΣΣaᵢaⱼtᵢtⱼk for `SVC`. */
  readonly dualObjective: number;
  readonly primalObjective: number;
}
