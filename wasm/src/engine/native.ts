/**
 * What the modules expose through `wasm/bindings.h`. Arrays are copied on the way in and on the way out.
 * C++ trusts what it is given: sizes, indices and ranges are validated before they reach it.
 */

export type Floats = Float32Array | Float64Array;

/** Dense and row by row, or CSR with ascending, unique indices in each row. Every value is finite. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  /** A precomputed kernel is always in double precision. Otherwise the type changes no result. */
  readonly values: Floats;
  readonly indptr?: Int32Array;
  readonly indices?: Int32Array;
}

export type Formulation = "SVC" | "NuSVC" | "SVR" | "NuSVR" | "OneClassSVM";
export type KernelName = "linear" | "poly" | "rbf" | "sigmoid" | "precomputed";

export interface Kernel {
  readonly name: KernelName;
  readonly gamma: number;
  readonly degree: number;
  readonly coef0: number;
}

/** scaled = (x − center) × factor, column by column. A column that was constant in training has factor 0. */
export interface Scaling {
  readonly center: Float64Array;
  readonly factor: Float64Array;
}

/** Each formulation reads the members that it has. `C` may be `Infinity` for `SVC`. */
export interface Penalty {
  readonly C: number;
  readonly nu: number;
  readonly epsilon: number;
}

/** f(x) = Σ coef[s] k(row support[s], x) + intercept, on scaled rows. */
export interface Expansion {
  readonly support: Int32Array;
  readonly coef: Float64Array;
  readonly intercept: number;
  /** Under the linear kernel the sum may be given as w. Then `support` and `coef` are only a record, and may be empty. */
  readonly weights?: Floats;
}

/**
 * Classes are numbered from 0. Class pairs are numbered in the order (0,1), (0,2) … (1,2) …, and a
 * positive decision value means the later class. Regression and one-class have the one "pair" 0.
 */
export interface TrainingSpec {
  /** For a precomputed kernel, the square, dense, symmetric kernel matrix. */
  readonly X: Matrix;
  /** A class number or a regression target for each row. Absent for one-class. */
  readonly targets?: Float64Array;
  /** 0 for regression and one-class. */
  readonly classCount: number;
  /** Whether "pair" c is class c against the rest. Never for two classes, which have one machine either way. */
  readonly oneVsRest?: boolean;
  /** Not negative. A row of weight 0 is left out. */
  readonly sampleWeight?: Float64Array;
  /** A factor for each class. */
  readonly classWeight?: Float64Array | "balanced";
  /** Whether X may hold NaN, which then stands for the mean of its column. A `Trainer` alone takes it. */
  readonly fillsGaps?: boolean;
  readonly formulation: Formulation;
  /** Turns `"SVC"` or `"SVR"` into `LinearSVC` or `LinearSVR`. Their machines are weights, and `tol` bounds a relative duality gap. */
  readonly linear?: {
    readonly squaredLoss: boolean;
    readonly l1: boolean;
    /** These three are as in C++'s `LinearOptions`. */
    readonly tags?: readonly Int32Array[];
    readonly maxWeights: number;
    readonly unitRows: boolean;
  };
  readonly kernel: Omit<Kernel, "gamma"> & { readonly gamma: number | "scale" | "auto" };
  readonly scaling?: "standard" | "range";
  /** One outcome each. They share kernel values, and each starts from the one before: let C ascend. */
  readonly path: readonly Penalty[];
  readonly tol: number;
  readonly cacheBytes: number;
  /** For each pair. May be `Infinity`. */
  readonly maxIterations: number;
  /** Over all pairs, of `SVC` or `SVR` with a finite C. May be `Infinity`. */
  readonly maxSupportVectors: number;
  /** Where each pair starts, by pair number. It need not be feasible. */
  readonly warmStart?: readonly Expansion[];
  /** The pairs to fit, ascending; all of them if absent. No pair's result depends on the others. */
  readonly pairs?: Int32Array;
  /** Rows to leave out of training, scaling, gamma and class weights, and then to evaluate. */
  readonly heldOut?: { readonly rows: Int32Array; readonly want: HeldOutValues };
}

export type HeldOutValues = "predictions" | "classScores" | "pairValues" | "decisionValues";
export type CutGoal = "recall" | "precision" | "f1";

/** Some machines in flat arrays, which `batches.ts` unpacks. */
export interface MachineBatch {
  readonly records: Float64Array;
  readonly support: Int32Array;
  readonly coef: Float64Array;
  readonly weights: Floats;
}

/** Why the first pair that failed has no solution. */
export type Failure = { readonly pair: number } & (
  | { readonly code: "single-class" }
  | { readonly code: "infeasible-nu" /** Over all pairs. */; readonly limit: number }
  | {
      readonly code: "not-separable" /** A weight for each row of `X`. */;
      readonly witness: Float64Array;
      readonly distance: number;
      /** For `NuSVC`, about the least nu that gives this pair a margin; 0 if none is known. */
      readonly limit: number;
    }
  | { readonly code: "overflow" }
  /** Double precision cannot resolve the problem to `tol`. */
  | { readonly code: "unresolved" }
);

export interface Outcome {
  readonly failure?: Failure;
  /** One for each pair asked for. None after a failure, and with `heldOut`. */
  readonly machineCount: number;
  /**
   * `"predictions"`: a class number or a value for each held-out row; a class with no training row
   * is never predicted. `"classScores"`: a score for each class, as `Predictor` gives it without sigmoids.
   * `"pairValues"`: for each held-out row, `classCount − 1` decision values, those of its own class's pairs
   * in order of the other class, or with `oneVsRest` all `classCount`; NaN where a pair could not be fitted.
   * `"decisionValues"`: likewise, those of every machine. In these two, a one-class f is in units of ρ.
   */
  readonly heldOut?: Float64Array;
}

export interface TrainingResult {
  /** The mean of each column, under `fillsGaps`. */
  readonly fill?: Float64Array;
  /** The largest ν that the weights of every pair of classes allow. */
  readonly largestNu: number;
  readonly gamma: number;
  readonly scaling?: Scaling;
  /** The point, in the caller's units, that rows are measured from to keep rounding small. Absent if all zeros. */
  readonly origin?: Float64Array;
  /** The factor on each class's weights, as given or as balanced. */
  readonly classWeight: Float64Array;
  /** One for each entry of `path`. */
  readonly outcomes: readonly Outcome[];
}

export interface Progress {
  readonly fraction: number;
  readonly iterations: number;
  readonly violation: number;
}

interface Handle {
  delete(): void;
}

export interface Trainer extends Handle {
  /** Before any other call: adds the next entries to an X that was given in part, and has `total` of them. */
  append(part: Matrix, total: number): void;
  /** Does about `work` units, each very roughly a nanosecond, and says whether training has ended. */
  run(work: number): boolean;
  /** Asks for the best answer so far, with the status `"time-limit"`. Keep calling `run` until it ends. */
  expire(): void;
  progress(): Progress;
  result(): TrainingResult;
  /** The next few machines of an outcome, from number `first`. */
  machines(outcome: number, first: number): MachineBatch;

  // For `helper-link.ts`, in the kernel module. `core/include/widemargin/helper_link.h` describes them.
  setHelpers(helpers: number): void;
  offerNumber(): number;
  offer(): Float64Array;
  accept(number: number, piece: number, results: Float64Array): void;
  takeUp(offer: Float64Array): void;
  compute(piece: number): Float64Array;
}

export type PredictorOutput = "decisionValues" | "probabilities" | "classScores" | "classify";

export interface PredictorSpec {
  readonly kernel: Kernel;
  readonly scaling?: Scaling;
  /** As training gave it. Absent means all zeros. */
  readonly origin?: Float64Array;
  /** In the caller's units. For a precomputed kernel it has no rows, and `support` names columns of the input. */
  readonly supportVectors: Matrix;
  readonly classCount: number;
  readonly needsDouble: boolean;
  /** Whether each machine's coefficients sum to zero, rounding apart, so that w may be measured from `origin`. */
  readonly coefSumToZero: boolean;
  /** `support` holds rows of `supportVectors`. Either all of them have `weights`, or none has. */
  readonly machines: readonly Expansion[];
  /** These five are as in `ModelData`. */
  readonly oneVsRest?: boolean;
  readonly sigmoids?: Float64Array;
  readonly classWeights?: Float64Array;
  readonly sigmoidsByClass?: boolean;
  readonly multilabel?: boolean;
}

/** `X` has as many columns as `supportVectors`. Results are row by row, and not finite after an overflow. */
export interface Predictor extends Handle {
  /** f for each machine. */
  decisionValues(X: Matrix): Float64Array;
  /** For each class. The model must have sigmoids. */
  probabilities(X: Matrix): Float64Array;
  /** For each class: its share of Σ weight × probability; or without sigmoids, its f against the rest, or its votes plus a tie-break below ⅓. */
  classScores(X: Matrix): Float64Array;
  /** The class number with the first largest score; NaN after an overflow. */
  classify(X: Matrix): Float64Array;
  /** `classScores`, from rows of `decisionValues`. */
  scoresOf(values: Float64Array): Float64Array;
  /** For the linear kernel: f = coef·x + intercept in the caller's units. */
  linearForm(machine: number): { coef: Float64Array; intercept: number };
  /** ‖w‖² in feature space, for a model that came without it. Not for a precomputed kernel. */
  normSquared(machine: number): number;
}

export interface PairStep {
  readonly i: number;
  readonly j: number;
  readonly alpha: Float64Array;
  readonly intercept: number;
  readonly dualObjective: number;
  readonly violation: number;
}

/** Pair steps from a = 0. It holds the whole kernel matrix. */
export interface Tracer extends Handle {
  /** `undefined` once the violation is within `tol`. A hard margin with no solution never gets there. */
  next(): PairStep | undefined;
}

export interface DualCheck {
  readonly feasible: boolean;
  readonly optimal: boolean;
  readonly balance: number;
  /** For the linear kernel; `coef` and `intercept` are then in the caller's units. */
  readonly coef?: Float64Array;
  readonly intercept: number;
  readonly dualObjective: number;
  readonly primalObjective: number;
  readonly violations: Float64Array;
  readonly interceptRange: Float64Array;
  /** An optimum within `allowance` of `wanted`. Empty if there is none. */
  readonly optimumNear: Float64Array;
}

/** Running out of heap, or a broken invariant, throws out of any call, and the instance must then be dropped. */
export interface NativeModule {
  readonly wasmMemory: WebAssembly.Memory;
  Trainer: new (spec: TrainingSpec) => Trainer;
  /** All that the module of `widemargin/predict` has, and there without `scoresOf`, `linearForm` and `normSquared`. */
  Predictor: new (
    spec: PredictorSpec,
  ) => Predictor;
  /** For the linear kernel: each machine's w on scaled rows, with which `Predictor` would predict. */
  weightsOf(spec: PredictorSpec): Float64Array[];
  /** In the kernel module, for a two-class `SVC` with a path of one. */
  Tracer: new (
    spec: TrainingSpec,
  ) => Tracer;
  /** In the kernel module, for a two-class `SVC` with a path of one. */
  checkDual(
    spec: TrainingSpec,
    alpha: Float64Array,
    wanted: Float64Array | undefined,
    allowance: number,
  ): DualCheck;
  /** Platt's A and B, from held-out values of f. `isPositive` holds 0 or 1 for each. */
  fitSigmoid(values: Float64Array, isPositive: Float64Array, weights: Float64Array): Float64Array;
  /** The cut-off that `choose_cut_off` finds among such values, and what it reaches. */
  chooseCutOff(
    values: Float64Array,
    isPositive: Float64Array,
    weights: Float64Array,
    goal: CutGoal,
    level: number,
  ): Float64Array;
}
